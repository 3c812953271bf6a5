/* The campaign in figures, what kept the other branches uncovered, and where data was lost. */
#pragma once

#include "report/page/section.h"

void section_overview(const struct page *page);
void section_losses(const struct page *page);
