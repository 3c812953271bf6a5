/* What `unit` adds to the summary of a campaign. */
#pragma once

#include "store/json.h"

/* Prints nothing for another verb's. */
void unit_summary_print(const json_t *report);
