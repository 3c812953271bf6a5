/* The sources that join the driver to one library. */
#pragma once

#include "unit/library.h"

#define HARNESS_CALLS "calls.c" /* A function for each of the library's. No rule bears on it. */
#define HARNESS_TABLE "table.c"

bool harness_write_calls(const struct library *library, const char *folder, struct error *err);
bool harness_write_table(const struct library *library, const char *folder, struct error *err);
