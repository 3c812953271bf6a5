/* Coverage over executions and over time, and the table of a comparison. A comparison has a curve
 * for each strategy; any other campaign has one for all its trials together. */
#pragma once

#include "report/page/section.h"

void section_progress(const struct page *page);
void section_comparison(const struct page *page);
