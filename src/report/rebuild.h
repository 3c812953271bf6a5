/* Whether the program that a campaign's command starts now is still the campaign's. */
#pragma once

#include "report/model.h"

/* True if it has the same code, wherever it was built. `maps`, which may be NULL, then gets those
 * to open it with, so that its branches have the campaign's numbers. */
bool rebuild_check(const struct report_model *report, byte_array *maps, struct error *err);
