/* Keeps an export from taking the place of what the user would miss. */
#pragma once

#include "report/model.h"

/* False if `path`, which is from the root, belongs to a campaign, or is a source file, a program or
 * a file that the campaign's command names. */
bool destination_check(struct report_model *report, const char *path, struct error *err);
