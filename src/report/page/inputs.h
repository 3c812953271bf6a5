/* Kept inputs as text and hex, and what went wrong on those that are findings. */
#pragma once

#include "report/page/section.h"

/* Inert templates of the kept inputs, which the script shows when asked. */
void section_inputs(const struct page *page);
void section_findings(const struct page *page);
