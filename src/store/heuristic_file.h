/* Heuristics on disk: our JSON, with weights by name, or the paper's list of 40 numbers. */
#pragma once

#include "rank/heuristic.h"
#include "store/json.h"

enum { HEURISTIC_FORMAT = 1 };

/* Reads either form. `name` is for messages. */
bool heuristic_parse(struct heuristic *heuristic, const char *name, const uint8_t *bytes,
                     size_t size, struct error *err);
bool heuristic_load(struct heuristic *heuristic, const char *path, struct error *err);

/* `learned` says how it was made; it is borrowed, and may be NULL. */
bool heuristic_save(const struct heuristic *heuristic, json_t *learned, const char *path,
                    struct error *err);

json_t *heuristic_json(const struct heuristic *heuristic);
json_t *heuristic_weights_json(const struct heuristic *heuristic);
uint64_t heuristic_hash(const struct heuristic *heuristic);

/* The index of a feature, or FEATURE_COUNT if there is none of that name. */
size_t heuristic_find_feature(const char *name);
