/* The calls that --fail can make fail, and the plans that say which do.
 *
 * A plan is text, such as "alloc 3" or "write 2+ ENOSPC". Calls are counted by their kind, not by
 * their function, since a compiler turns malloc into calloc, and printf into puts.
 *
 * This is copied to users with the injector, so it includes nothing else of Pathsmith's. */
#ifndef PATHSMITH_FAILURES_H
#define PATHSMITH_FAILURES_H

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define FAILURES_NAME "failures"
#define FAILURES_VARIABLE "PATHSMITH_FAILURES" /* Names such a file, when no engine is there. */
#define INJECTOR_LIBRARY "libpathsmith-failures.so"
#define INJECTOR_SOURCE "pathsmith-failures.c"

/* What a run counts as exiting with if it aborts for no other reason than a failed call. */
enum { GAVE_UP_STATUS = 134 };

/* The ways to fail: an errno, or by doing half of what is asked. */
#define FAILURE_MANNERS(X) \
    X(ENOMEM) X(EACCES) X(EMFILE) X(ENOENT) X(EIO) X(ENOSPC) X(EPIPE) X(EINTR)

enum failure_manner {
    MANNER_NONE,
#define X(name) MANNER_##name,
    FAILURE_MANNERS(X)
#undef X
        MANNER_SHORT,
    MANNER_COUNT,
};

enum { MOST_MANNERS = 5 };

/* X(name, its manners). The first is the usual one, and the only one that can last. */
#define FAILURE_KINDS(X)                                                          \
    X(alloc, MANNER_ENOMEM)                                                       \
    X(open, MANNER_EACCES, MANNER_ENOENT, MANNER_EMFILE, MANNER_EINTR)            \
    X(read, MANNER_EIO, MANNER_EINTR, MANNER_SHORT)                               \
    X(write, MANNER_ENOSPC, MANNER_EIO, MANNER_EPIPE, MANNER_EINTR, MANNER_SHORT) \
    X(close, MANNER_EIO, MANNER_EINTR)

enum failure_kind {
#define X(name, ...) FAILURE_##name,
    FAILURE_KINDS(X)
#undef X
        FAILURE_KIND_COUNT
};

/* What a call works on: a stream that is one of its arguments, or one of these. */
enum { ON_STDOUT = 6, ON_STDIN, ON_DESCRIPTOR, ON_NOTHING };

/* X(function, kind, its result when it fails, what it works on, a bit for each size that it takes)
 */
// clang-format off
#define FALLIBLE_ALLOCATORS(X)                                                                     \
    X(malloc, alloc, 0, ON_NOTHING, 1)              X(calloc, alloc, 0, ON_NOTHING, 3)             \
    X(realloc, alloc, 0, ON_NOTHING, 2)             X(reallocarray, alloc, 0, ON_NOTHING, 6)       \
    X(aligned_alloc, alloc, 0, ON_NOTHING, 2)       X(posix_memalign, alloc, ENOMEM, ON_NOTHING, 4) \
    X(strdup, alloc, 0, ON_NOTHING, 0)              X(strndup, alloc, 0, ON_NOTHING, 0)            \
    X(mmap, alloc, -1, ON_NOTHING, 2)               X(mmap64, alloc, -1, ON_NOTHING, 2)            \
    X(_Znwm, alloc, 0, ON_NOTHING, 1)               X(_Znam, alloc, 0, ON_NOTHING, 1)

#define FALLIBLE_TRANSFERS(X)                                                                      \
    X(open, open, -1, ON_NOTHING, 0)                X(open64, open, -1, ON_NOTHING, 0)             \
    X(openat, open, -1, ON_NOTHING, 0)              X(openat64, open, -1, ON_NOTHING, 0)           \
    X(__open_2, open, -1, ON_NOTHING, 0)            X(__open64_2, open, -1, ON_NOTHING, 0)         \
    X(__openat_2, open, -1, ON_NOTHING, 0)          X(__openat64_2, open, -1, ON_NOTHING, 0)       \
    X(creat, open, -1, ON_NOTHING, 0)               X(creat64, open, -1, ON_NOTHING, 0)            \
    X(fopen, open, 0, ON_NOTHING, 0)                X(fopen64, open, 0, ON_NOTHING, 0)             \
    X(fdopen, open, 0, ON_NOTHING, 0)               X(opendir, open, 0, ON_NOTHING, 0)             \
    X(read, read, -1, ON_DESCRIPTOR, 4)             X(__read_chk, read, -1, ON_DESCRIPTOR, 4)      \
    X(pread, read, -1, ON_DESCRIPTOR, 4)            X(__pread_chk, read, -1, ON_DESCRIPTOR, 4)     \
    X(pread64, read, -1, ON_DESCRIPTOR, 4)          X(__pread64_chk, read, -1, ON_DESCRIPTOR, 4)   \
    X(readv, read, -1, ON_DESCRIPTOR, 0)                                                           \
    X(fread, read, 0, 3, 6)                         X(__fread_chk, read, 0, 4, 12)                 \
    X(fgets, read, 0, 2, 0)                         X(__fgets_chk, read, 0, 3, 0)                  \
    X(getline, read, -1, 2, 0)                      X(getdelim, read, -1, 3, 0)                    \
    X(__getdelim, read, -1, 3, 0)                   X(getchar, read, EOF, ON_STDIN, 0)             \
    X(fgetc, read, EOF, 0, 0)                       X(getc, read, EOF, 0, 0)                       \
    X(write, write, -1, ON_DESCRIPTOR, 4)           X(writev, write, -1, ON_DESCRIPTOR, 0)         \
    X(pwrite, write, -1, ON_DESCRIPTOR, 4)          X(pwrite64, write, -1, ON_DESCRIPTOR, 4)       \
    X(fsync, write, -1, ON_DESCRIPTOR, 0)           X(fflush, write, EOF, 0, 0)                    \
    X(fwrite, write, 0, 3, 6)                       X(fputs, write, EOF, 1, 0)                     \
    X(fputc, write, EOF, 1, 0)                      X(putc, write, EOF, 1, 0)                      \
    X(putchar, write, EOF, ON_STDOUT, 0)            X(puts, write, EOF, ON_STDOUT, 0)              \
    X(vprintf, write, -1, ON_STDOUT, 0)             X(__vprintf_chk, write, -1, ON_STDOUT, 0)      \
    X(vfprintf, write, -1, 0, 0)                    X(__vfprintf_chk, write, -1, 0, 0)             \
    X(close, close, -1, ON_DESCRIPTOR, 0)           X(fclose, close, EOF, 0, 0)

#define FALLIBLE_VARIADICS(X)                                                                      \
    X(printf, write, -1, ON_STDOUT, 0)              X(__printf_chk, write, -1, ON_STDOUT, 0)       \
    X(fprintf, write, -1, 0, 0)                     X(__fprintf_chk, write, -1, 0, 0)
// clang-format on

#define FALLIBLES(X) FALLIBLE_ALLOCATORS(X) FALLIBLE_TRANSFERS(X) FALLIBLE_VARIADICS(X)

enum fallible {
#define X(name, ...) FALLIBLE_##name,
    FALLIBLES(X)
#undef X
        FALLIBLE_COUNT
};

struct fallible_info {
    const char *name;
    enum failure_kind kind;
    int8_t result;
    uint8_t handle, sizes;
};

static inline const struct fallible_info *fallible_info(enum fallible function)
{
#define X(name, kind, result, handle, sizes) {#name, FAILURE_##kind, result, handle, sizes},
    static const struct fallible_info infos[] = {FALLIBLES(X)};
#undef X
    return &infos[function];
}

static inline const char *failure_kind_name(enum failure_kind kind)
{
#define X(name, ...) #name,
    static const char *const names[] = {FAILURE_KINDS(X)};
#undef X
    return names[kind];
}

static inline const char *failure_manner_name(enum failure_manner manner)
{
#define X(name) #name,
    static const char *const names[] = {"", FAILURE_MANNERS(X) "short"};
#undef X
    return names[manner];
}

/* They end with MANNER_NONE. */
static inline const uint8_t *failure_manners(enum failure_kind kind)
{
#define X(name, ...) {__VA_ARGS__},
    static const uint8_t manners[][MOST_MANNERS + 1] = {FAILURE_KINDS(X)};
#undef X
    return manners[kind];
}

/* Plans */

enum { MOST_FAILURES = 8, FAILURES_SIZE = 256 /* Of the text. */ };

struct failure {
    enum failure_kind kind;
    uint32_t ordinal; /* Among the calls of its kind, from 1. */
    enum failure_manner manner;
    bool lasts; /* All later calls of the kind fail too. */
};

struct failure_plan {
    struct failure items[MOST_FAILURES];
    uint32_t count;
};

/* What a run has counted. */
struct failure_counts {
    uint32_t of[FAILURE_KIND_COUNT];
};

struct failure_reader {
    const uint8_t *at, *end;
};

/* Anything but printable ASCII parts words, so line ends and a byte order mark do not matter. */
static inline bool failure_text_goes_on(struct failure_reader *reader)
{
    while (reader->at < reader->end && (*reader->at <= ' ' || *reader->at > '~'))
        reader->at++;
    return reader->at < reader->end;
}

static inline bool failure_take_word(struct failure_reader *reader, const char *word)
{
    const uint8_t *at = failure_text_goes_on(reader) ? reader->at : reader->end;
    for (; *word; word++)
        if (at == reader->end || *at++ != (uint8_t)*word)
            return false;
    reader->at = at;
    return true;
}

static inline bool failure_read(struct failure_reader *reader, struct failure *failure)
{
    uint32_t kind = 0;
    while (kind < FAILURE_KIND_COUNT && !failure_take_word(reader, failure_kind_name(kind)))
        kind++;
    if (kind == FAILURE_KIND_COUNT || !failure_text_goes_on(reader))
        return false;
    *failure = (struct failure){kind, 0, *failure_manners(kind), false};
    for (; reader->at < reader->end && *reader->at >= '0' && *reader->at <= '9' &&
           failure->ordinal < UINT32_MAX / 10;
         reader->at++)
        failure->ordinal = 10 * failure->ordinal + (uint32_t)(*reader->at - '0');
    failure->lasts = failure_take_word(reader, "+");
    for (const uint8_t *manner = failure_manners(kind); *manner; manner++)
        if (failure_take_word(reader, failure_manner_name(*manner)))
            failure->manner = *manner;
    return failure->ordinal > 0;
}

/* False if the text has a mistake, or too many failures. The plan then has those before it. */
static inline bool failure_plan_read(struct failure_plan *plan, const void *text, size_t size)
{
    struct failure_reader reader = {text, size ? (const uint8_t *)text + size : text};
    for (plan->count = 0; failure_text_goes_on(&reader); plan->count++)
        if (plan->count == MOST_FAILURES || !failure_read(&reader, &plan->items[plan->count]))
            return false;
    return true;
}

/* How the call of this kind and ordinal is to fail, if at all. */
static inline enum failure_manner failure_plan_manner(const struct failure_plan *plan,
                                                      enum failure_kind kind, uint32_t ordinal)
{
    for (const struct failure *each = plan->items; each < plan->items + plan->count; each++)
        if (each->kind == kind &&
            (each->ordinal == ordinal || (each->lasts && each->ordinal < ordinal)))
            return each->manner;
    return MANNER_NONE;
}

/* Calls. Each of these functions takes its arguments, and gives its result, in whole registers. */

enum { FALLIBLE_ARGUMENTS = 6 };

typedef intptr_t fallible_function(intptr_t, intptr_t, intptr_t, intptr_t, intptr_t, intptr_t);

/* NULL if it works on none. */
static inline FILE *fallible_stream(enum fallible function, const intptr_t *arguments)
{
    const uint8_t handle = fallible_info(function)->handle;
    return handle < FALLIBLE_ARGUMENTS ? (FILE *)arguments[handle]
           : handle == ON_STDOUT       ? stdout
           : handle == ON_STDIN        ? stdin
                                       : NULL;
}

/* A call for no bytes cannot fail, and a program has nowhere to report that stderr does. */
static inline bool fallible_counts(enum fallible function, const intptr_t *arguments)
{
    const struct fallible_info *info = fallible_info(function);
    for (uint32_t i = 0; i < FALLIBLE_ARGUMENTS; i++)
        if (info->sizes >> i & 1 && !arguments[i])
            return false;
    return info->handle == ON_DESCRIPTOR ? (int)arguments[0] != 2
                                         : fallible_stream(function, arguments) != stderr;
}

/* A compiler may drop a call that prints an empty text, so that is one for no bytes too. This gives
 * the argument that has the text or the format, or -1. */
static inline int fallible_text_argument(enum fallible function)
{
    return function == FALLIBLE_fputs || function == FALLIBLE_printf           ? 0
           : function == FALLIBLE_fprintf || function == FALLIBLE___printf_chk ? 1
           : function == FALLIBLE___fprintf_chk                                ? 2
                                                                               : -1;
}

static inline int failure_errno(enum failure_kind kind, enum failure_manner manner)
{
#define X(name) name,
    static const int numbers[] = {0, FAILURE_MANNERS(X)};
#undef X
    return numbers[manner == MANNER_SHORT ? *failure_manners(kind) : manner];
}

/* Does what the function does when it fails. What is closed is gone even then, and a short count is
 * an error only for a stream. */
static inline intptr_t fallible_fail(enum fallible function, enum failure_manner manner,
                                     fallible_function *real, intptr_t *a)
{
    const struct fallible_info *info = fallible_info(function);
    FILE *stream = info->kind == FAILURE_close ? NULL : fallible_stream(function, a);
    intptr_t result = (intptr_t)info->result;
    if (info->kind == FAILURE_close)
        real(a[0], a[1], a[2], a[3], a[4], a[5]);
    if (manner == MANNER_SHORT && info->sizes) {
        intptr_t *count = &a[31 - __builtin_clz(info->sizes)];
        *count = (*count + !stream) / 2;
        result = real(a[0], a[1], a[2], a[3], a[4], a[5]);
        if (!stream)
            return result;
    }
    if (stream)
        stream->_flags |= _IO_ERR_SEEN;
    errno = failure_errno(info->kind, manner);
    return result;
}

#endif
