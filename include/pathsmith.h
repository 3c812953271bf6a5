/* Marks variables as input for Pathsmith, states properties, and names results for it to compare
 * between builds.
 *
 *     int depth;
 *     PATHSMITH_SYMBOLIC(depth);
 *     pathsmith_assume(depth >= 0);
 *     int height = measure(depth);
 *     PATHSMITH_CHECK_GE(height, depth);
 *     PATHSMITH_OBSERVE(height);
 *
 * This header works with any compiler. Outside Pathsmith, variables take their bytes in turn from
 * the file that the environment variable PATHSMITH_VARIABLES names, and are zero past its end:
 *
 *     PATHSMITH_VARIABLES=pathsmith-out/tests/000012/variables ./program
 *
 * For the tests of --variables N, set PATHSMITH_VARIABLES_LIMIT=N too.
 */
#ifndef PATHSMITH_H
#define PATHSMITH_H

#include <stddef.h>

#ifndef __PATHSMITH__
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __PATHSMITH__

void __pathsmith_symbolic(volatile void *address, size_t size);
void __pathsmith_mark(const char *name, const volatile void *address, size_t size);
void __pathsmith_assume(int holds);
void __pathsmith_observe(const char *name, const void *address, size_t size, int is_variable);
__attribute__((noreturn)) void __pathsmith_fail(const char *file, int line, const char *check,
                                                const char *format, ...);

/* The local gives the variable's type a place in the debug information. */
#ifndef __PATHSMITH_MARK
#define __PATHSMITH_MARK(variable)                                         \
    __extension__({                                                        \
        __typeof__(variable) *__pathsmith_marked = &(variable);            \
        __pathsmith_mark(#variable, __pathsmith_marked, sizeof(variable)); \
    })
#endif

#else

/* A register that is only read may be const. */
#define __PATHSMITH_MARK(variable) \
    __pathsmith_symbolic((void *)(size_t) & (variable), sizeof(variable))

/* Weak, so that all files of a program share one. */
__attribute__((weak)) void __pathsmith_symbolic(volatile void *address, size_t size);
__attribute__((weak)) void __pathsmith_assume(int holds);
__attribute__((weak)) void __pathsmith_observe(const char *name, const void *address, size_t size,
                                               int is_variable);
__attribute__((weak, noreturn, format(printf, 4, 5))) void
__pathsmith_fail(const char *file, int line, const char *check, const char *format, ...);
/* It is there if calls are being made to fail. Those of this header must not be among them. */
__attribute__((weak)) void pathsmith_spare_calls(int change);

static __inline__ void __pathsmith_spare(int change)
{
    if (pathsmith_spare_calls)
        pathsmith_spare_calls(change);
}

void __pathsmith_symbolic(volatile void *address, size_t size)
{
    static FILE *file;
    static unsigned long taken;
    const char *path = getenv("PATHSMITH_VARIABLES"), *limit = getenv("PATHSMITH_VARIABLES_LIMIT");
    volatile unsigned char *bytes = (volatile unsigned char *)address;
    if (limit && *limit && (taken += size) > strtoul(limit, NULL, 10))
        exit(0);
    __pathsmith_spare(1);
    if (!file && path)
        file = fopen(path, "rb");
    for (; size; size--) {
        const int byte = file ? getc(file) : 0;
        *bytes++ = (unsigned char)(byte == EOF ? 0 : byte);
    }
    __pathsmith_spare(-1);
}

void __pathsmith_fail(const char *file, int line, const char *check, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fprintf(stderr, "%s:%d: Check `%s' failed", file, line, check);
    vfprintf(stderr, format, values);
    va_end(values);
    fputc('\n', stderr);
    abort();
}

void __pathsmith_assume(int holds)
{
    if (!holds)
        exit(0);
}

void __pathsmith_observe(const char *name, const void *address, size_t size, int is_variable)
{
    if (!getenv("PATHSMITH_OBSERVE"))
        return;
    __pathsmith_spare(1);
    printf("observed %s: ", name);
    if (is_variable && size && size <= sizeof(long)) {
        long value = ((const signed char *)address)[--size];
        while (size)
            value = value * 256 + ((const unsigned char *)address)[--size];
        printf("%ld", value);
    } else if (size) {
        fwrite(address, 1, size, stdout);
    }
    putchar('\n');
    __pathsmith_spare(-1);
}

#endif

#ifdef __cplusplus
}
#endif

/* Fills `size` bytes at `address` with input. */
#define pathsmith_symbolic(address, size) __pathsmith_symbolic(address, size)
#define PATHSMITH_SYMBOLIC(variable) __PATHSMITH_MARK(variable)

/* Ends the run, and keeps no test for it, unless `condition` holds. */
#define pathsmith_assume(condition) __pathsmith_assume(!!(condition))

/* Each says what has failed, and aborts, whether or not NDEBUG is defined. An operand is evaluated
 * once. Those of two numbers or two strings print both. */
#define PATHSMITH_CHECK(condition) \
    ((condition) ? (void)0 : __pathsmith_fail(__FILE__, __LINE__, #condition, "%s", ""))
#define PATHSMITH_CHECK_EQ(a, b) __PATHSMITH_COMPARE(a, ==, b, #a " == " #b)
#define PATHSMITH_CHECK_NE(a, b) __PATHSMITH_COMPARE(a, !=, b, #a " != " #b)
#define PATHSMITH_CHECK_LT(a, b) __PATHSMITH_COMPARE(a, <, b, #a " < " #b)
#define PATHSMITH_CHECK_LE(a, b) __PATHSMITH_COMPARE(a, <=, b, #a " <= " #b)
#define PATHSMITH_CHECK_GT(a, b) __PATHSMITH_COMPARE(a, >, b, #a " > " #b)
#define PATHSMITH_CHECK_GE(a, b) __PATHSMITH_COMPARE(a, >=, b, #a " >= " #b)
#define PATHSMITH_CHECK_STREQ(a, b)                                                   \
    __extension__({                                                                   \
        const char *__pathsmith_a = (a), *__pathsmith_b = (b);                        \
        if (__builtin_strcmp(__pathsmith_a, __pathsmith_b) != 0)                      \
            __pathsmith_fail(__FILE__, __LINE__, #a " is " #b, ": \"%s\" and \"%s\"", \
                             __pathsmith_a, __pathsmith_b);                           \
    })

/* Both take the type that C would compare them in. */
#define __PATHSMITH_COMPARE(a, relation, b, text)                                     \
    __extension__({                                                                   \
        const __typeof__((a) + (b)) __pathsmith_a = (__typeof__((a) + (b)))(a),       \
                                    __pathsmith_b = (__typeof__((a) + (b)))(b);       \
        if (!(__pathsmith_a relation __pathsmith_b))                                  \
            __pathsmith_fail(__FILE__, __LINE__, text,                                \
                             (__typeof__((a) + (b)))1 / 2 > 0 ? ": %.17Lg and %.17Lg" \
                                                              : ": %.0Lf and %.0Lf",  \
                             (long double)__pathsmith_a, (long double)__pathsmith_b); \
    })

/* Makes `size` bytes at `address` a part of the program's behaviour. They are printed where
 * Pathsmith compares that, or if the environment has PATHSMITH_OBSERVE. */
#define pathsmith_observe(address, size) __pathsmith_observe(#address, address, size, 0)
#define PATHSMITH_OBSERVE(variable) __pathsmith_observe(#variable, &(variable), sizeof(variable), 1)

/* Leaves a function uninstrumented, and its branches uncounted. */
#ifdef __PATHSMITH__
#define PATHSMITH_SKIP __attribute__((annotate("pathsmith_skip")))
#else
#define PATHSMITH_SKIP
#endif

#endif
