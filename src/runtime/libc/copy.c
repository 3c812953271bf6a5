/* Copying strings. The source is measured, with a branch on each byte, and its shadows go along. */
#include "runtime/failures.h"
#include "runtime/libc/fortified.h"
#include "runtime/libc/text.h"

#include "runtime/libc/heap.h"
#include "runtime/memory/overruns.h"
#include <string.h>

// NOLINTBEGIN(clang-analyzer-security.insecureAPI.strcpy): the program chose these functions.

enum manner {
    TERMINATED = 0, /* One NUL follows the bytes that were copied. */
    PADDED = 1,     /* NULs follow up to the limit. */
    APPENDED = 2,
};

/* What a call is about to do. */
struct copy {
    const char *from;
    size_t offset; /* In the destination. */
    size_t length, padding;
};

/* `to` is NULL for a function that allocates, whose arguments then begin with `from`. */
static struct copy plan(const struct call *call, const char *to, const char *from, size_t limit,
                        enum manner manner)
{
    if (!runtime.tracing)
        return (struct copy){0};
    const uint32_t from_index = to != NULL;
    CONCRETISE_ADDRESS(*call, 0, to);
    CONCRETISE_ADDRESS(*call, from_index, from);
    if (manner & PADDED)
        overruns_test(call->site, term_constant(64, (uintptr_t)to), ARGUMENT(*call, 2, limit));
    CONCRETISE(*call, from_index + 1, limit);
    const size_t offset =
        manner & APPENDED ? text_measure(path_site(call->site, 1), to, SIZE_MAX) : 0;
    const size_t length = text_measure(call->site, from, limit);
    return (struct copy){from, offset, length, manner & PADDED ? limit - length : 1};
}

/* Passes on `result`. */
static char *copied(const struct copy *copy, const char *to, char *result)
{
    if (runtime.tracing && result) {
        const uint64_t size = copy->offset + copy->length + copy->padding;
        checks_call(to, size, WRITING);
        overruns_test_concrete((uint32_t)__pathsmith_call.last_call, (uintptr_t)to, size);
        shadow_copy((uintptr_t)to + copy->offset, (uintptr_t)copy->from, copy->length);
        shadow_clear((uintptr_t)to + copy->offset + copy->length, copy->padding);
    }
    return result;
}

#define COPY(name, parameters, arguments, limit, manner)               \
    MODEL(char *, name, parameters)                                    \
    {                                                                  \
        const struct call call = ENTER(name);                          \
        const struct copy copy = plan(&call, to, from, limit, manner); \
        return copied(&copy, to, name arguments);                      \
    }

#define COPY_WHOLE(name, manner)                                                                \
    COPY(name, (char *to, const char *from), (to, from), SIZE_MAX, manner)                      \
    COPY(__##name##_chk, (char *to, const char *from, size_t room), (to, from, room), SIZE_MAX, \
         manner)

#define COPY_UP_TO(name, manner)                                                             \
    COPY(name, (char *to, const char *from, size_t limit), (to, from, limit), limit, manner) \
    COPY(__##name##_chk, (char *to, const char *from, size_t limit, size_t room),            \
         (to, from, limit, room), limit, manner)

COPY_WHOLE(strcpy, TERMINATED)
COPY_WHOLE(stpcpy, TERMINATED)
COPY_WHOLE(strcat, TERMINATED | APPENDED)
COPY_UP_TO(strncpy, PADDED)
COPY_UP_TO(stpncpy, PADDED)
COPY_UP_TO(strncat, TERMINATED | APPENDED)

// NOLINTEND(clang-analyzer-security.insecureAPI.strcpy)

/* These two do the work themselves: before 2.38 glibc has neither, and a program gets them from
 * libbsd. Both measure all of their source, and return the length that they tried to make. */
static size_t copy_what_fits(const struct call *call, char *to, size_t offset, const char *from,
                             size_t room)
{
    const size_t length = strlen(from);
    const struct copy copy = {from, offset, MIN(length, room - offset - 1), .padding = 1};
    if (runtime.tracing) {
        CONCRETISE_ADDRESS(*call, 0, to);
        CONCRETISE_ADDRESS(*call, 1, from);
        CONCRETISE(*call, 2, room);
        text_test_ends(call->site, from, length + 1);
    }
    if (offset < room) {
        *(char *)mempcpy(to + offset, from, copy.length) = '\0';
        copied(&copy, to, to);
    }
    return offset + length;
}

MODEL(size_t, strlcpy, (char *to, const char *from, size_t room))
{
    const struct call call = ENTER(strlcpy);
    return copy_what_fits(&call, to, 0, from, room);
}

MODEL(size_t, strlcat, (char *to, const char *from, size_t room))
{
    const struct call call = ENTER(strlcat);
    return copy_what_fits(&call, to, text_measure(path_site(call.site, 1), to, room), from, room);
}

static char *duplicated(const struct call *call, const struct copy *copy, char *to)
{
    heap_adopt(to, term_constant(64, copy->length + 1), call->frame);
    return copied(copy, to, to);
}

MODEL(char *, strdup, (const char *from))
{
    const struct call call = ENTER(strdup);
    if (failures_refuse(FALLIBLE_strdup, true, call.frame))
        return NULL;
    if (!__pathsmith_is_traced)
        return strdup(from);
    const struct copy copy = plan(&call, NULL, from, SIZE_MAX, TERMINATED);
    return duplicated(&call, &copy, strdup(from));
}

MODEL(char *, strndup, (const char *from, size_t limit))
{
    const struct call call = ENTER(strndup);
    if (failures_refuse(FALLIBLE_strndup, true, call.frame))
        return NULL;
    if (!__pathsmith_is_traced)
        return strndup(from, limit);
    const struct copy copy = plan(&call, NULL, from, limit, TERMINATED);
    return duplicated(&call, &copy, strndup(from, limit));
}

MODEL(void *, memccpy, (void *to, const void *from, int last, size_t limit))
{
    const struct call call = ENTER(memccpy);
    CONCRETISE_ADDRESS(call, 0, to);
    CONCRETISE_ADDRESS(call, 1, from);
    CONCRETISE(call, 2, last);
    CONCRETISE(call, 3, limit);
    char *end = memccpy(to, from, last, limit);
    const size_t size = end ? (size_t)(end - (char *)to) : limit;
    EACH_SYMBOLIC(i, from, size)
        text_decide(call.site, i, text_is(from, i, (char)last));
    model_copy((uintptr_t)to, (uintptr_t)from, size);
    return end;
}
