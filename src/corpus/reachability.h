/* How much uncovered code lies behind the other outcomes of each covered branch's decision. An
 * input that is one turn away from a whole function deserves more work than one that is next to
 * nothing. */
#pragma once

#include "corpus/corpus.h"

struct reachability {
    const struct state *state;
    struct cfg_walk walk;
    index_array frontier; /* The covered branches that have any such code. */
    float *weights;       /* For each of those. */
    size_t listed;        /* How many of the corpus's branches have been considered. */
    uint64_t surveyed_at; /* The execution after which all weights were last worked out. */
};

void reachability_init(struct reachability *reachability, const struct state *state);
void reachability_free(struct reachability *reachability);

/* Brings the frontier and its weights up to date, as far as that is due. */
void reachability_update(struct reachability *reachability, const struct corpus *corpus);
