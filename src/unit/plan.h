/* What follows from the rules: which functions can be called, and which tidy up after which. */
#pragma once

#include "unit/api.h"

/* Of a destructor: it may have to be called more than once. */
bool plan_drops_reference(const struct api_function *function);

/* With any `patterns`, only the functions that match one are targets. It may be done again after
 * the rules change. */
bool plan_calls(struct api *api, const char *const *patterns, size_t count, struct error *err);
