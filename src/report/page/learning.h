/* The rounds of learning as box plots, and the strongest features of the heuristic. */
#pragma once

#include "report/page/section.h"

void section_learning(const struct page *page);
void section_heuristic(const struct page *page);
