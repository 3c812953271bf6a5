/* Marks variables as input for Pathsmith, and as results for it to compare between builds.
 *
 *     int depth;
 *     PATHSMITH_SYMBOLIC(depth);
 *     pathsmith_assume(depth >= 0);
 *     int height = measure(depth);
 *     PATHSMITH_OBSERVE(height);
 *
 * This header works with any compiler. Outside Pathsmith, variables take their bytes in turn from
 * the file that the environment variable PATHSMITH_VARIABLES names, and are zero past its end:
 *
 *     PATHSMITH_VARIABLES=pathsmith-out/tests/000012/variables ./program
 */
#ifndef PATHSMITH_H
#define PATHSMITH_H

#include <stddef.h>

#ifndef __PATHSMITH__
#include <stdio.h>
#include <stdlib.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __PATHSMITH__

void __pathsmith_symbolic(void *address, size_t size);
void __pathsmith_assume(int holds);
void __pathsmith_observe(const char *name, const void *address, size_t size, int is_variable);

#else

/* Weak, so that all files of a program share one. */
__attribute__((weak)) void __pathsmith_symbolic(void *address, size_t size);
__attribute__((weak)) void __pathsmith_assume(int holds);
__attribute__((weak)) void __pathsmith_observe(const char *name, const void *address, size_t size,
                                               int is_variable);

void __pathsmith_symbolic(void *address, size_t size)
{
    static FILE *file;
    const char *path = getenv("PATHSMITH_VARIABLES");
    size_t got;
    if (!file && path)
        file = fopen(path, "rb");
    for (got = file ? fread(address, 1, size, file) : 0; got < size; got++)
        ((unsigned char *)address)[got] = 0;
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
    if (is_variable && size && size <= sizeof(long)) {
        long value = ((const signed char *)address)[--size];
        while (size)
            value = value * 256 + ((const unsigned char *)address)[--size];
        printf("observed %s: %ld\n", name, value);
        return;
    }
    printf("observed %s: ", name);
    if (size)
        fwrite(address, 1, size, stdout);
    putchar('\n');
}

#endif

#ifdef __cplusplus
}
#endif

/* Fills `size` bytes at `address` with input. */
#define pathsmith_symbolic(address, size) __pathsmith_symbolic(address, size)
#define PATHSMITH_SYMBOLIC(variable) __pathsmith_symbolic(&(variable), sizeof(variable))

/* Ends the run, and keeps no test for it, unless `condition` holds. */
#define pathsmith_assume(condition) __pathsmith_assume(!!(condition))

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
