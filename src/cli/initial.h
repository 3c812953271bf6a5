/* The inputs that -i names. */
#pragma once

#include "exec/target.h"
#include "search/subject.h"

/* Appends the inputs at `path` to the subject's. Sources that they leave open get bytes that follow
 * from `random_seed`. The probe turns a list of numbers into bytes; with NULL such a file is a raw
 * one. Of a campaign these are the tests: earlier.h has its findings. */
bool initial_load(struct subject *subject, struct target *probe, const char *path,
                  uint64_t random_seed, struct error *err);
/* Puts a test's sources into `input`. `is_whole` is cleared if one had to be cut to fit. */
bool initial_read_test(struct input *input, const struct layout *layout, const char *path,
                       bool *is_whole, struct error *err);
