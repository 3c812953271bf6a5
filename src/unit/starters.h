/* The first inputs: plain calls of each function, so that even a short campaign has tried all. */
#pragma once

#include "unit/rig.h"

void starters_make(sequence_array *starters, const struct api *api);
/* A call with plain arguments, which takes the latest objects. */
struct unit_call starters_call(const struct api_function *function);
