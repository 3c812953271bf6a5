/* Kept inputs as text and hex, and what went wrong on those that are findings. */
#pragma once

#include "report/page/section.h"

/* Inert templates of the kept inputs, which the script shows when asked. */
void section_inputs(const struct page *page);
void section_findings(const struct page *page);

/* For other sections. This is a link, if the program has such a file. */
void section_put_location(const struct page *page, const char *location);
/* The input in the folder `name` of the store, and how to replay it. */
void section_put_folder(const struct page *page, const char *name);
