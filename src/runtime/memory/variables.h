/* Makes objects of the program's locals, through hooks, and of its globals. */
#pragma once

#include "runtime/runtime.h"

__attribute__((visibility("hidden"))) void
variables_add_globals(const struct global_record *records, uint32_t count);
