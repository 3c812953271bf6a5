/* A closer look at inputs that went wrong in a trial. It has a running program of its own. */
#pragma once

#include "exec/command.h"
#include "program/program.h"
#include "triage/diagnosis.h"

struct triage;

#define ANY_SUSPICION UINT32_MAX
#define SUSPECTED_DIFFERENCE (ANY_SUSPICION - 1) /* Only for differential.h. */

/* Minimising holds up a campaign, so the first effort is short. After the last, no more is made. */
struct effort {
    bool is_last;
    double seconds; /* INFINITY, unless the result need not repeat. */
};

/* The arguments must outlive it. NULL on failure. */
struct triage *triage_open(const struct command *command, const struct program *program,
                           struct error *err);
void triage_close(struct triage *triage);

/* In these, false means that the program can no longer be run. */

/* Runs the input again, under the command's full limits, and a new hang under longer ones. With a
 * suspicion, only that violation is looked for; with ANY_SUSPICION, one is if nothing else fails.
 */
bool triage_examine(struct triage *triage, const struct input *input, suspicion suspected,
                    struct diagnosis *diagnosis, struct error *err);
/* Fills `listed`, which has room for MAX_SUSPICIONS, with those of the input, the latest first. */
bool triage_list_suspicions(struct triage *triage, const struct input *input, suspicion *listed,
                            uint32_t *count, struct error *err);
/* Follows triage_examine. Replaces the input and its diagnosis with a smaller one of the same
 * cause, if it finds one. */
bool triage_minimise(struct triage *triage, struct input *input, struct diagnosis *diagnosis,
                     struct effort effort, struct error *err);
