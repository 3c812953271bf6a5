/* Marks variables as input for Pathsmith.
 *
 *     int depth;
 *     PATHSMITH_SYMBOLIC(depth);
 *     pathsmith_assume(depth >= 0);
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

#else

/* Weak, so that all files of a program share one. */
__attribute__((weak)) void __pathsmith_symbolic(void *address, size_t size);
__attribute__((weak)) void __pathsmith_assume(int holds);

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

#endif

#ifdef __cplusplus
}
#endif

/* Fills `size` bytes at `address` with input. */
#define pathsmith_symbolic(address, size) __pathsmith_symbolic(address, size)
#define PATHSMITH_SYMBOLIC(variable) __pathsmith_symbolic(&(variable), sizeof(variable))

/* Ends the run, and keeps no test for it, unless `condition` holds. */
#define pathsmith_assume(condition) __pathsmith_assume(!!(condition))

/* Leaves a function uninstrumented, and its branches uncounted. */
#ifdef __PATHSMITH__
#define PATHSMITH_SKIP __attribute__((annotate("pathsmith_skip")))
#else
#define PATHSMITH_SKIP
#endif

#endif
