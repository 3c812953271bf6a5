/* Runs every feasible path once, depth first, for as long as it can prove that it misses none. */
#pragma once

#include "corpus/trace_cache.h"
#include "search/strategy.h"

enum census_stage {
    CENSUS_UNBEGUN,
    CENSUS_COUNTING,
    CENSUS_CONFIRMING, /* No path is left, unless other runs now show something new. */
    CENSUS_COMPLETE,
    CENSUS_ABANDONED, /* Something depends on the input in a way that paths do not show. */
};

/* A path whose candidates from `first` up to `end` have yet to be negated. */
struct census_frame {
    struct cached_trace *item;
    uint32_t first, end;
};

struct census {
    struct state *state;
    enum census_stage stage;
    struct trace_cache trace_cache;
    ARRAY(struct census_frame) frames;
    byte_array input;
    uint32_t confirmations;
};

void census_init(struct census *census, struct state *state);
void census_free(struct census *census);

/* Hears of every run, whoever chose it. */
void census_witness(struct census *census, const struct path *path, bool is_novel);
/* False unless it is still counting afterwards. */
bool census_choose(struct census *census, struct choice *choice);
void census_observe(struct census *census, const struct attempt *attempt);
