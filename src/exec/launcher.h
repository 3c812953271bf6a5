/* The engine's side of the launcher: the server of a command that `is_launched`. */
#pragma once

#include "exec/sandbox.h"

/* Makes the sandbox start the launcher, in place of the program. */
bool launcher_install(struct sandbox *sandbox, struct error *err);
/* Tells it how to start the program on `input`. */
bool launcher_brief(struct sandbox *sandbox, const struct input *input, struct command_words *words,
                    struct error *err);
