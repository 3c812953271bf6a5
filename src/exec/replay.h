/* One confined run of any build of a program, ours or not, as a user would start it. */
#pragma once

#include "exec/command.h"
#include "exec/trace.h"

struct replay_setting {
    int32_t out, errors; /* Where the program's two streams are copied to; -1 discards. */
    enum speed speed;    /* If the build is ours. */
    bool under_gdb;      /* The run lasts until gdb is left, and has no outcome of its own. */
};

struct replay_result {
    enum outcome outcome; /* Exit; crash; hang by the clock; memory for processes or files; leak. */
    int32_t status;       /* The exit status, or the signal of a crash. */
    bool is_output_cut;
};

/* Marked variables are read from the file that PATHSMITH_VARIABLES names. A signal that we catch
 * ends the run, as a failure. A program that never starts is one too. */
bool replay_run(const struct command *command, const struct input *input,
                struct replay_setting setting, struct replay_result *result, struct error *err);
