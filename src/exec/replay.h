/* One confined run of any build of a program, ours or not, as a user would start it. */
#pragma once

#include "exec/command.h"
#include "exec/trace.h"
#include "protocol/failures.h"

#include <signal.h>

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

/* For a test that has failures. Only a campaign can tell an abort that answers one from a crash. */
static inline void replay_allow_giving_up(struct replay_result *result)
{
    if (result->outcome == OUTCOME_CRASH && result->status == SIGABRT)
        *result = (struct replay_result){OUTCOME_EXIT, GAVE_UP_STATUS, result->is_output_cut};
}

/* Marked variables are read from the file that PATHSMITH_VARIABLES names. A signal that we catch
 * ends the run, as a failure. A program that never starts is one too. */
bool replay_run(const struct command *command, const struct input *input,
                struct replay_setting setting, struct replay_result *result, struct error *err);
