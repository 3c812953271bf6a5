/* Kept inputs on the page. */
#pragma once

#include "report/page/section.h"

/* Its files, whole, and the command that replays it. */
void section_put_input(const struct page *page, const struct kept_input *kept);
/* The same for a folder of the campaign that is no kept input. */
void section_put_folder(const struct page *page, const char *name);

/* A template of each kept input, for the script to show. */
void section_inputs(const struct page *page);
