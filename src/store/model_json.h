/* The "model" of a heuristic's file: {"rows": {NAME: [NUMBER...]...}, "tokens": [HEX...]}. */
#pragma once

#include "rank/saved_model.h"
#include "store/json.h"

json_t *model_json(const struct saved_model *model);
/* Adds to `model`. A message names the part at fault, but not the file. */
bool model_from_json(struct saved_model *model, const json_t *json, struct error *err);
