/* An instrumented program, started once and then run on one input after another, confined. */
#pragma once

#include "exec/batch.h"
#include "exec/command.h"
#include "protocol/crash_context.h"

struct target;

struct doubts {
    /* What repeating a sample of the runs has shown. Either turns snapshots off. */
    bool varies;         /* Two forks ran differently on one input. */
    bool needs_forks;    /* Forks agree with each other, but not with a snapshot. */
    bool mutator_failed; /* The harness's own has crashed or hung. */
};

struct examination {
    struct limits limits; /* Its memory is not above the command's. */
    uint8_t garbage;      /* What the unused stack and heap hold; ordinary runs have 0. */
    bool notes_refusals; /* Fill the crash context's `refusal`. That may change how the run ends. */
    bool is_patient;     /* Threads sleep in real time, for a part of the limit. */
    enum speed speed;
    suspicion suspected; /* The violation to end at, or 0. */
    bool stays_symbolic;
};

/* Starts the program; NULL if it is missing or not instrumented. `command` must outlive the target.
 *
 * With `maps` NULL the target is a probe: it gathers the branch maps of the modules that it meets,
 * at the start or through dlopen, and the numbers of hidden branches move as it does. Other targets
 * are given a probe's maps, and so all number branches alike.
 *
 * A command that `is_launched` has no maps, and its target can only run batches. */
struct target *target_open(const struct command *command, const byte_array *maps,
                           struct error *err);
void target_close(struct target *target);

/* Replaces `maps` with the branch maps met so far, end to end. */
void target_maps(const struct target *target, byte_array *maps);

/* Runs one input, which must not be trace->input. Marked variables past its end get bytes that
 * depend only on `random_seed` and on their offset. Whatever the program does is a result; false
 * means that it can no longer be run. */
bool target_run(struct target *target, const struct input *input, uint64_t random_seed,
                struct trace *trace, struct error *err);

/* Like target_run, but the n-th marked variable takes numbers[n], as in a CREST .input list.
 * trace->input is then the same input as plain bytes. */
bool target_run_numbers(struct target *target, const struct input *input, const int64_t *numbers,
                        size_t count, uint64_t random_seed, struct trace *trace, struct error *err);

/* Runs the first of the inputs, and perhaps more of them, untraced. Such a run may see what earlier
 * ones left behind, so what it covers is only a hint; but a crash has happened from a clean state.
 */
bool target_run_batch(struct target *target, struct fast_batch *batch, struct error *err);

/* True once a run has shown that the program is a harness with a mutator of its own. */
bool target_has_mutator(const struct target *target);
bool target_mutate(struct target *target, struct custom_mutation *mutation, struct error *err);

/* Says whether later runs check that their paths describe all that they do, which costs time, and
 * so set `saw_end`. At first they do not. */
void target_check_completeness(struct target *target, bool is_on);

/* Says which bytes are symbolic in later runs. At first all are. */
void target_restrict(struct target *target, struct window window);

/* Where one of these holds, later runs leave it out of their paths. */
void target_know_checksums(struct target *target, const struct checksum_list *checksums);

/* The target learns to tell hangs early (adaptive_limits.h). This forgets that and the checksums,
 * so that later results do not depend on earlier runs. */
void target_forget(struct target *target);

/* Runs an input in a new process, as a rule with nothing symbolic, and gives the crash context of
 * what went wrong. That may hold anything, and lasts until the next run. NULL if the program can no
 * longer be run. */
const struct crash_context *target_examine(struct target *target, const struct input *input,
                                           const struct examination *examination,
                                           struct trace *trace, struct error *err);

/* The variables that the examined run marked, in turn. They may hold anything, too. */
const struct mark *target_marks(const struct target *target, size_t *count);

struct doubts target_doubts(const struct target *target);
/* How many runs have ended well without a fork of their own. */
uint64_t target_snapshot_runs(const struct target *target);

/* The CPU time that the program has used since target_open. */
double target_cpu_seconds(const struct target *target);
