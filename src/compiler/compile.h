/* Turns one input file into an object, or into assembly. Each function gives an exit status. */
#pragma once

#include "compiler/job.h"

/* A C source, which is instrumented. */
int compile_source(struct job *job, const struct argument *source, const char *output);
/* Any other file, which is not. */
int compile_other(struct job *job, const struct argument *input);
