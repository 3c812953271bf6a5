/* The parts of a summary that --diff and --against add. They read the JSON, as the rest does. */
#pragma once

#include "store/json.h"

/* Of a difference: what the two builds do, side by side. */
void change_summary_print_sides(const json_t *sides);
void change_summary_print(const json_t *report);
