/* report.html: one page that needs nothing else. */
#pragma once

#include "report/model.h"

#define PAGE_FILE "report.html"

/* Writes it into the output folder, after about `seconds` at most of looking for reasons.
 * `figures` is an object that gets those of docs/report.md. */
bool page_write(struct report_model *report, double seconds, json_t *figures, struct error *err);
