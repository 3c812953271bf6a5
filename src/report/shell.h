/* Writes commands in which users' text stays text. */
#pragma once

#include <stdio.h>

/* One word for sh. */
void shell_put_word(FILE *out, const char *word);
/* A command for sh, of words that end with NULL. The caller frees it. */
char *shell_join(const char *const *words);
/* One word for a terminal. Control characters are escaped, as bash and zsh read them. */
void shell_show_word(FILE *out, const char *word);
