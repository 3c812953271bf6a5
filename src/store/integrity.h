/* Whether an output folder's database still accounts for the results beside it. */
#pragma once

#include "base/error.h"

/* True also if there are no results yet. It changes none. */
bool integrity_check(const char *path, struct error *err);
