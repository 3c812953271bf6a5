/* Hears of the calls that `pathsmith unit --fail` makes fail in the library. */
#pragma once

#include <stdbool.h>

void unit_failures_begin_run(void);
/* Before each of the driver's calls. The transcript counts from there. */
void unit_failures_begin_call(void);
bool unit_failures_have_struck(void);
