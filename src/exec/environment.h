/* The program's environment. It gets few of the user's variables: the solver would copy a secret
 * that is compared with the input into the tests, and any variable may change what a random seed
 * gives. */
#pragma once

#include "exec/command.h"

/* The names of those that it always gets. Ends with NULL. */
extern const char *const environment_inherited[];

/* Takes over `entry`, NAME=VALUE, unless NAME is set already. */
void environment_set(string_array *environment, char *entry);
/* Adds the sanitizers' options, and those of the user's variables that the program is to see. */
void environment_inherit(string_array *environment, const struct command *command, bool is_traced);
/* Adds the variable `name`, with a value of such a length that the program's stack starts at one
 * address, whatever else is there. `argv` ends with NULL. */
void environment_pad(string_array *environment, const char *name, const char *executable,
                     char *const *argv);

/* Makes the relative paths in our own variables of the loader absolute, so that they hold in any
 * folder. */
void environment_anchor(void);

/* True if the user's options for any sanitizer have this text. */
bool environment_asks_sanitizers(const char *option);
