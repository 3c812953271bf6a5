/* Heuristics on disk: our JSON, with weights by name, or the paper's list of 40 numbers. */
#pragma once

#include "rank/heuristic.h"
#include "store/model_json.h"

/* A file with no model is still written in the first. */
enum { FIRST_HEURISTIC_FORMAT = 1, HEURISTIC_FORMAT = 2 };

/* Reads either form. `name` is for messages. `model` is replaced, by an empty one if there is none.
 */
bool heuristic_parse(struct heuristic *heuristic, struct saved_model *model, const char *name,
                     const uint8_t *bytes, size_t size, struct error *err);
bool heuristic_load(struct heuristic *heuristic, struct saved_model *model, const char *path,
                    struct error *err);

/* `learned` says how it was made; it is borrowed. It may be NULL, and so may `model`. */
bool heuristic_save(const struct heuristic *heuristic, const struct saved_model *model,
                    json_t *learned, const char *path, struct error *err);

json_t *heuristic_json(const struct heuristic *heuristic, const struct saved_model *model);
json_t *heuristic_weights_json(const struct heuristic *heuristic);
uint64_t heuristic_hash(const struct heuristic *heuristic);

/* The index of a feature, or FEATURE_COUNT if there is none of that name. */
size_t heuristic_find_feature(const char *name);
