/* Writes commands in which users' text stays text. */
#pragma once

#include <stdio.h>

/* One word for sh. */
void shell_put_word(FILE *out, const char *word);
