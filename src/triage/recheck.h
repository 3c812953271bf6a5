/* A program that runs alone checks no memory. This lets a replay say what a campaign would see. */
#pragma once

#include "exec/command.h"

/* The heading of a violation on `input`. NULL if there is none, or the build is not ours. */
const char *recheck_memory(const struct command *command, const struct input *input);
/* The same for the crash of a child: its signal, or 0. */
int32_t recheck_child(const struct command *command, const struct input *input);
