/* CREST's command for compiling, in Pathsmith's terms. */
#pragma once

#include "cli/help.h"

/* `words` follow the command's name, and end with NULL. With STATUS_ERROR, `err` has a message or
 * is empty. */
enum status crestc(const char *const *words, struct error *err);
void crestc_help(const struct help_style *style);
