/* A model to and from its saved form, whose names survive a rebuild:
 *
 *   STAGE/ATTEMPT/PREDICTOR           a weight for each level
 *   STAGE/ATTEMPT/function/FILE:NAME  the function's weight; for negations, then its branches'
 *   odds/CHOICE/OPTION                the option's rewards and tries
 */
#pragma once

#include "rank/saved_model.h"
#include "search/model.h"

/* Takes the built-in rows, and then those of `saved` that fit this program. That may be NULL. */
void model_load(struct model *model, const struct saved_model *saved);
/* Replaces `saved`. */
void model_save(const struct model *model, struct saved_model *saved);
