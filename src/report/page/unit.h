#pragma once

#include "report/page/section.h"

/* What `pathsmith unit` has written, and what it has left out. */
void section_unit(const struct page *page);
