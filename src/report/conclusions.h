/* What learning and a comparison have shown, in sentences. The caller frees each. */
#pragma once

#include "store/json.h"

/* Of the JSON's `gain`, which is an object. */
char *conclusion_of_gain(const json_t *gain);
/* Of its `strategies`, of which this needs each one's `coverage`. NULL for fewer than two. */
char *conclusion_of_comparison(json_t *strategies);
