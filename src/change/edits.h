/* Compares a file with what it was, by its tokens. So comments and layout are no edit, while a
 * comment that is opened above some code is. */
#pragma once

#include "change/impact.h"

/* Adds the impact of each edit, and to `tokens` the constants that only one side has. Gives how
 * many edited lines bear on no code. The sheet must have been read. */
uint32_t edits_find(struct impact *impact, uint32_t file, const revision *before,
                    struct dictionary *tokens);
