/* The things that `pathsmith` can be told to do. */
#pragma once

#include "base/error.h"

/* X(name, what follows it, what it does) */
#define VERBS(X)                                                                                 \
    X(run, "[options] -- PROGRAM ARGS", "Generate tests")                                        \
    X(unit, "[options] HEADER... -- COMPILER-WORDS",                                             \
      "Write unit tests for a library, from its headers")                                        \
    X(learn, "[options] -- PROGRAM ARGS", "Learn how to search a program, and measure the gain") \
    X(compare, "[options] -- PROGRAM ARGS", "Set strategies side by side, with statistics")      \
    X(replay, "[options] OUT|TEST [-- PROGRAM ARGS]", "Run tests again, on any build")           \
    X(report, "[options] OUT...", "Write OUT/report.html: source, findings and plots")           \
    X(export, "[options] OUT... --format FORMAT DEST",                                           \
      "Make a regression suite, or files for other tools")                                       \
    X(show, "[options] OUT|TEST|HEURISTIC|PROGRAM", "Describe what Pathsmith made or works on")  \
    X(doctor, "[options]", "Check the compiler, confinement and MPI on this machine")

enum verb {
#define X(name, usage, help) VERB_##name,
    VERBS(X)
#undef X
        VERB_COUNT
};

enum status { STATUS_DONE, STATUS_FINDINGS, STATUS_ERROR };

struct options;

/* Each returns the exit status. With STATUS_ERROR, `err` has the message. */
#define X(name, usage, help) enum status verb_##name(struct options *options, struct error *err);
VERBS(X)
#undef X
