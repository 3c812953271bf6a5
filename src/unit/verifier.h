/* Compiles and runs what is written, with ordinary compilers, and takes out what does not hold. */
#pragma once

#include "exec/command.h"
#include "unit/source.h"

enum { VERIFIER_BUILDS = 2 };

struct verifier {
    const struct library *library;
    struct command command;
    struct toolchain toolchains[VERIFIER_BUILDS];
    char *own_compiler;
    char *prefixes[VERIFIER_BUILDS];
    bool is_usable[VERIFIER_BUILDS];
    string_array gaps; /* What could not be tried, and why. */
};

/* Compiles the library. `command` says how to confine what is run. */
void verifier_open(struct verifier *verifier, const struct library *library,
                   const struct command *command);
void verifier_close(struct verifier *verifier);

/* Writes the tests into `folder`, without those tests and assertions that fail. */
bool verifier_write_tests(struct verifier *verifier, const test_array *tests, const char *folder,
                          struct error *err);
/* True if the program of this source is seen to fail, under the sanitizers. */
bool verifier_sees_failure(struct verifier *verifier, const char *source);
