/* Runs batches on a fast server. A libFuzzer harness takes a whole batch at once, in a child that
 * restores nothing. Any other program is handed one input at a time, as for a traced run. */
#pragma once

#include "base/map.h"
#include "exec/batch.h"
#include "exec/mode.h"
#include "exec/server.h"
#include "exec/thrift.h"

/* All zeros is ready for use. */
struct batcher {
    struct mode mode; /* For single runs. */
    bool is_harness;  /* As far as traced runs have shown. */
    bool has_variables, has_mutator;
    uint64_t child_runs;           /* Of the child for batches; 0 if there is none. */
    uint64_t runs, stale_failures; /* The latter went away in a new child. */
    struct thrift thrift;          /* Of single runs... */
    uint64_t single_runs;          /* ...and how many there have been. */
    struct map confirmed;          /* The symptoms of the failures that did not. */
    bool has_failed;         /* Until a run crashes, none is worth the checks for abandoning it. */
    bool has_abandoned;      /* The child has, and so may be in a state that no run leaves. */
    bool is_fragile;         /* That has once made a later run fail. */
    uint64_t skipped_runs;   /* At a request for a large block. */
    bool needs_large_blocks; /* So none is skipped any more. */
};

/* Hears of a traced run, whose tally is still in the channel. */
void batcher_note_traced(struct batcher *batcher, const struct server *traced);

bool batcher_run(struct batcher *batcher, struct server *server, struct limits limits,
                 struct fast_batch *batch, struct error *err);

/* `has_failed` says whether the mutator crashed or hung. */
bool batcher_mutate(struct batcher *batcher, struct server *server, struct limits limits,
                    struct custom_mutation *mutation, bool *has_failed, struct error *err);

/* Makes later results independent of earlier runs. `server` is NULL if there is none yet. */
void batcher_forget(struct batcher *batcher, struct server *server);
void batcher_free(struct batcher *batcher);

/* Moves the counters of a single run to the channel's `batch_hits`, and holds it to its limit. */
struct collected batcher_collect(struct server *server, uint64_t branch_limit,
                                 struct ending *ending);
