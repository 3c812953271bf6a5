/* How far a campaign's result can be trusted, from its JSON. */
#pragma once

#include "base/error.h"
#include "store/json.h"

/* Prints what the campaign claims and assumes, and what kept it from seeing more. */
void caveats_print(const json_t *report);

/* Fails if the campaign has tested nothing, so that "no findings" would mean nothing. */
bool caveats_check(const json_t *report, struct error *err);
