/* Compiles C that gcc takes and an older clang does not, by repairing its preprocessed text. */
#pragma once

#include "compiler/job.h"

/* For a source that the front end has refused. True if it has now made `bitcode`. */
bool repair_and_retry(struct job *job, const struct argument *source, const char *bitcode);
