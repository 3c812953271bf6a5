#pragma once

#include "report/page/section.h"

/* A row for each likely bug, and then a card for each finding. */
void section_bugs(const struct page *page);
void section_findings(const struct page *page);
