/* Instruments one translation unit. */
#pragma once

#include "base/error.h"

#include <stdint.h>

/* A function with this annotation is left alone. */
#define SKIP_ANNOTATION "pathsmith_skip"

/* Rewrites the bitcode at `path`, which must come straight from the front end, with value names.
 * `identity` goes into its branch map. */
bool module_instrument(const char *path, uint64_t identity, struct error *err);
