/* Real programs, built by pathsmith-cc from the files of samples/. */
#pragma once

#include "search/subject.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#define SAMPLES SOURCE_DIR "/tests/unit/support/samples/"

struct sample {
    char folder[32];
    const char *argv[2];
    struct subject subject; /* It reads standard input. */
    struct error err;
};

void sample_build(struct sample *sample, const char *source);
void sample_free(struct sample *sample);
