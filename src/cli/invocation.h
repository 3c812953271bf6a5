/* What run, learn and compare share: all that comes before their trials, and after. */
#pragma once

#include "cli/diff_option.h"
#include "cli/earlier.h"
#include "cli/progress.h"
#include "cli/sync.h"
#include "store/json.h"

struct invocation {
    const struct options *options;
    const struct cluster *cluster; /* NULL without --mpi. */
    struct heuristic heuristic;    /* That of --heuristic, or the built-in one. */
    struct saved_model model;      /* That came with it. */
    struct subject subject;
    size_t given_inputs; /* How many initial ones the subject had before the folder was opened. */
    struct diff_option diff;
    struct earlier earlier;
    struct store store;
    struct campaign campaign;
    struct progress progress;
    struct sync sync; /* Open only with --sync. */
};

/* A verb's own part. It runs trials, and adds its results to `report`. */
typedef bool invocation_work(struct invocation *invocation, json_t *report, struct error *err);

enum status invocation_conduct(struct options *options, invocation_work *work, struct error *err);
/* Its two halves, without MPI. The second prints the report. */
bool invocation_perform(struct options *options, invocation_work *work, json_t *report,
                        struct error *err);
enum status invocation_conclude(const struct options *options, const json_t *report,
                                struct error *err);

/* With -t and without -n, time alone limits each trial. */
void invocation_prefer_time(struct options *options);
