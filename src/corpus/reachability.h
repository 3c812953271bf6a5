/* How much uncovered code lies behind the other outcomes of each covered branch's decision. An
 * input that is one turn away from a whole function deserves more work than one that is next to
 * nothing. */
#pragma once

#include "corpus/corpus.h"

struct reachability {
    const struct state *state;
    struct cfg_walk walk;
    index_array open;     /* The stock's branches that have any such code. */
    float *worths;        /* For each of those. */
    size_t listed;        /* How many of the stock's branches have been considered. */
    uint64_t surveyed_at; /* The execution after which all worths were last worked out. */
};

void reachability_init(struct reachability *reachability, const struct state *state);
void reachability_free(struct reachability *reachability);

/* As stock_draw_rare, with each branch's wear divided by its worth. */
struct seed *reachability_draw(struct reachability *reachability, struct corpus *corpus);
