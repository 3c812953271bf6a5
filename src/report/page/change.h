/* What --diff and --against have found. */
#pragma once

#include "report/page/section.h"

void section_change(const struct page *page);
