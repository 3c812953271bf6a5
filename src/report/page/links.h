/* What leads the reader on: links within the page, and commands to copy. */
#pragma once

#include "report/page/section.h"

/* A link to the source, if the program has that file. */
void section_put_location(const struct page *page, const char *location);

/* The address of a finding's card, without its '#'. The caller frees it. */
char *section_address(const struct page *page, const struct kept_input *finding);
void section_put_finding_link(const struct page *page, const struct kept_input *finding);

/* The command, under "LEAD in FOLDER". Its words end with NULL. */
void section_put_command(const struct page *page, const char *lead, const char *folder,
                         const char *const *words);
