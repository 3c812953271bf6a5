/* The table of formats. Each has a writer, export_NAME. */
#pragma once

#include <stdbool.h>

/* X(name, whether it is a folder, what it counts, what it is) */
#define EXPORT_FORMATS(X)                                                                        \
    X(suite, true, "test", "a minimal regression suite for sh and CTest, in a folder")           \
    X(lcov, false, "source file", "line, function and branch coverage, in a file")               \
    X(sarif, false, "finding", "the findings as SARIF 2.1.0, in a file")                         \
    X(markdown, false, "finding", "a short summary for a pull request, in a file")               \
    X(seeds, true, "input", "the fewest tests that keep the coverage, and the findings, for -i") \
    X(corpus, true, "input", "a flat folder of inputs for AFL++ and libFuzzer")                  \
    X(ktest, true, "input", "a folder of KLEE's .ktest files")                                   \
    X(testcomp, true, "input", "a Test-Comp test suite, in a folder")                            \
    X(crest, true, "input", "a folder of CREST's .input lists")

struct export_job;

#define X(name, is_folder, unit, help) bool export_##name(struct export_job *job);
EXPORT_FORMATS(X)
#undef X
