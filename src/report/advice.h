/* The few blockers that hide the most code, each with a step to take. */
#pragma once

#include "report/blockers.h"
#include "report/listing.h"
#include "report/reasons.h"

/* The list `blockers` of docs/report.md. */
json_t *advice_json(const struct report_model *report, const struct listing *listing,
                    const struct reasons *reasons, const struct blockers *blockers);
