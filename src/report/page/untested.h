#pragma once

#include "report/page/section.h"

void section_advice(const struct page *page);
/* The uncovered branches by reason, by function and by file. */
void section_untested(const struct page *page);
