/* The verb `run`, for one that builds on it. */
#pragma once

#include "cli/invocation.h"

/* Does all but print the result, which goes into `report`. */
bool run_campaign(struct options *options, json_t *report, struct error *err);
