/* What the harnesses share. Each is built against its library's source, which only the benchmark
 * fetches. So each tests for the library's header, and is empty to a linter that lacks it. */
#ifndef BENCH_HARNESS_H
#define BENCH_HARNESS_H

#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Larger images take longer, and run the same code. */
enum { MAX_PIXELS = 256 * 256 };

/* Where two builds are compared, a harness shows what the library has made. */
#ifdef COMPARED
#include <pathsmith.h>
#include <string.h>

#define SHOW(bytes, size) pathsmith_observe(bytes, size)

static inline char *shown(const char *text)
{
    SHOW(text, text ? strlen(text) : 0);
    return (char *)text;
}
#else
#define SHOW(bytes, size) ((void)0)
#define shown(text) (text)
#endif

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
