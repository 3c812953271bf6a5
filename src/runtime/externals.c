/* The hooks around calls of the functions of libc that need no model: see compiler/externals.c. */
#include "runtime/choice.h"
#include "runtime/kernel.h"
#include "runtime/objects.h"
#include "runtime/path.h"
#include "runtime/shadow.h"
#include "runtime/sources.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

void __pathsmith_pass_address(expr_id expr, uint64_t address)
{
    if (notices_all_followed())
        choice_fix(GATE_SITE(), term_checked(expr, 64, address));
}

void __pathsmith_pass_text(uint32_t on, const char *text, const char *place, uint32_t line)
{
    (void)on;
    for (const char *at = text; at && kernel_can_read((uintptr_t)at); at++) {
        if (shadow_byte(at).expr)
            notices_unfollowed(place, line);
        if (!*at || !notices_all_followed())
            return;
    }
}

/* To print a string that has no end is a fault only under AddressSanitizer. */
void __pathsmith_pass_string(uint32_t on, uint64_t address)
{
    (void)on;
    struct extent extent;
    if (!__asan_init || !objects_find(address, &extent))
        return;
    struct term ends = term_constant(1, false);
    for (uint64_t at = address; at < extent.end && (ends.expr || !ends.value); at++)
        ends = term_binary(OP_OR, ends, term_with(OP_EQ, shadow_byte((const char *)at), 0));
    path_decide(GATE_SITE(), ends);
}

void __pathsmith_pass_size(expr_id expr, uint64_t size, uint64_t address)
{
    objects_test_size(GATE_SITE(), address, term_checked(expr, 64, size));
    objects_check(address, size);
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
