/* The verbs that start from a campaign's report model. */
#pragma once

#include "cli/options.h"

/* `pathsmith replay --check` */
enum status report_check(struct options *options, struct error *err);
