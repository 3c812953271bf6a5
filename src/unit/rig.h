/* Runs single sequences on the harness, confined, for their branches and their scripts. */
#pragma once

#include "driver/sequence.h"
#include "exec/target.h"
#include "input/failures.h"
#include "program/program.h"
#include "unit/script.h"

enum rig_manner {
    RIG_QUICK, /* It may see what earlier runs have left in the library. */
    RIG_CLEAN,
    RIG_MANNERS,
};

struct rig {
    const struct api *api;
    struct command commands[RIG_MANNERS];
    struct target *targets[RIG_MANNERS];
    struct program program;
    struct input input;
    struct failure_plan failures; /* Set it for the runs that follow. */
    double deadline;              /* By clock_now. After it, nothing is done that can be left. */
    bool is_broken;               /* `err` then says why, and each run is rejected. */
    struct error *err;

    struct fast_batch batch; /* These are of the latest run. */
    enum rig_manner manner;
    struct fast_run run;
    struct script script;
};

/* An input of the harness. */
struct sequence {
    byte_array bytes;
    struct failure_plan failures;
};

typedef ARRAY(struct sequence) sequence_array;

/* Close it even after a failure. */
bool rig_open(struct rig *rig, const struct api *api, const struct command *command,
              struct error *err);
void rig_close(struct rig *rig);

void rig_run(struct rig *rig, const byte_array *bytes, enum rig_manner manner);
bool rig_has_time(const struct rig *rig);

/* True if the latest run could be a test. */
static inline bool rig_has_passed(const struct rig *rig)
{
    return rig->run.outcome == OUTCOME_EXIT && rig->script.has_ended && !rig->script.leaks;
}

static inline struct hit_list rig_hits(const struct rig *rig)
{
    return (struct hit_list){rig->batch.hits.items + rig->run.first_hit, rig->run.hit_count};
}

/* The sequence must not point into `bytes`. */
void sequence_encode(const struct unit_sequence *sequence, byte_array *bytes);
/* Appends one without failures. */
void sequences_add(sequence_array *sequences, const struct unit_sequence *calls);
/* Appends the input of each test, and each plain file, that `folder` has. */
void sequences_load(sequence_array *sequences, const char *folder);
/* Writes each as a file of `folder`. */
bool sequences_save(const sequence_array *sequences, const char *folder, struct error *err);
/* False if `folder` is no test's. */
bool sequence_load(struct sequence *sequence, const char *folder);
void sequences_free(sequence_array *sequences);
