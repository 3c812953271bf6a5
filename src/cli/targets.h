/* The lines that --target names: finding them in the program, and telling what reached them. */
#pragma once

#include "cli/options.h"
#include "store/json.h"

/* Gives the subject a goal for each target, in order. */
bool targets_locate(struct subject *subject, const word_list *targets, struct error *err);
json_t *targets_json(const word_list *targets, const struct subject *subject, struct store *store);

/* Gives the subject the scope of --focus. */
bool targets_focus(struct subject *subject, const word_list *paths, struct error *err);
