/* The command of CREST and ParaDySE for searching, in Pathsmith's terms. */
#pragma once

#include "cli/help.h"

/* `words` follow the command's name, and end with NULL. With STATUS_ERROR, `err` has a message or
 * is empty. */
enum status run_crest(const char *const *words, struct error *err);
