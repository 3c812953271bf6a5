/* The hooks around calls of the functions of libc that need no model: see compiler/externals.c. */
#include "runtime/choice.h"
#include "runtime/kernel.h"
#include "runtime/path.h"
#include "runtime/shadow.h"
#include "runtime/sources.h"

#include "runtime/memory/objects.h"
#include "runtime/notices.h"
#include "runtime/sanitizers.h"
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

/* Given that all from `start` up to it is. */
static bool is_readable(const char *start, const char *at)
{
    return (at != start && (uintptr_t)at % PAGE_BYTES) || kernel_can_read((uintptr_t)at);
}

void __pathsmith_pass_address(expr_id expr, uint64_t address)
{
    if (notices_all_followed())
        choice_fix(GATE_SITE(), term_checked(expr, 64, address));
}

void __pathsmith_pass_text(uint32_t on, const char *text, const char *place, uint32_t line)
{
    (void)on;
    for (const char *at = text; is_readable(text, at); at++) {
        if (shadow_byte(at).expr)
            notices_unfollowed(place, line);
        if (!*at || !notices_all_followed())
            return;
    }
}

static bool is_one_of(char byte, const char *set)
{
    while (*set && *set != byte)
        set++;
    return *set;
}

/* False if an argument may do more than be printed: be written to, fail to convert, or under
 * AddressSanitizer say how much of a string is read. */
static bool only_prints(const char *directive)
{
    bool is_long = false;
    for (; is_one_of(*directive, "0123456789.-+ #'*hlLqjzt"); directive++) {
        if (*directive == '*' && __asan_init)
            return false;
        is_long |= *directive == 'l';
    }
    return is_one_of(*directive, is_long ? "diouxXeEfFgGaA" : "diouxXeEfFgGaAcspm%");
}

void __pathsmith_pass_format(uint32_t on, const char *text, const char *place, uint32_t line)
{
    __pathsmith_pass_text(on, text, place, line);
    if (!kernel_can_read((uintptr_t)text))
        return;
    for (const char *at = text; notices_all_followed() && *at; at++) {
        if (*at == '%' && !only_prints(at + 1))
            notices_unfollowed(place, line);
        at += at[0] == '%' && at[1] == '%';
    }
}

/* True if it ends, whatever the input is, before memory does. */
static bool surely_ends(const char *text)
{
    for (const char *at = text; is_readable(text, at); at++)
        if (!*at && !shadow_peek((uintptr_t)at, 8, 0).expr)
            return true;
    return false;
}

/* To print on past a string's object is a violation, which another input may commit. */
void __pathsmith_pass_string(uint32_t on, uint64_t address)
{
    (void)on;
    if (!address)
        return;
    if (!surely_ends((const char *)address))
        notices_unfollowed("the end of a string that is printed", 0);
    const struct object *object = objects_find(address);
    if (!object)
        return;
    struct term ends = term_constant(1, false);
    for (uint64_t at = address; at < object->start + object->size && (ends.expr || !ends.value);
         at++)
        ends = term_binary(OP_OR, ends, term_with(OP_EQ, shadow_byte((const char *)at), 0));
    path_decide(GATE_SITE(), ends);
}

/* To write nothing succeeds even on a stream that cannot be written. */
void __pathsmith_pass_size(expr_id expr, uint64_t size)
{
    if (notices_all_followed())
        path_decide(path_site(GATE_SITE(), 1), term_with(OP_EQ, term_checked(expr, 64, size), 0));
}

/* The program may fare otherwise where it is not confined, or with its input rewritten. */
void __pathsmith_opened(uint32_t on, uint64_t result, uint32_t is_stream, const char *place,
                        uint32_t line)
{
    (void)on;
    const int32_t fd = !is_stream ? (int32_t)result : result ? ((FILE *)result)->_fileno : -1;
    struct stat status = {0};
    if (KERNEL(fstat, fd, &status) != 0 || (sources_identify(status.st_dev, status.st_ino) &&
                                            (KERNEL(fcntl, fd, F_GETFL) & O_ACCMODE) != O_RDONLY))
        notices_unfollowed(place, line);
}
