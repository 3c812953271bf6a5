/* The table of files, and the data from which page.js lays out their text and branches. */
#pragma once

#include "report/page/section.h"

void section_source(const struct page *page);
