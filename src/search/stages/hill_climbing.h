/* What a search does once its coverage has stalled on the form of a text.
 *
 * A target may need a number with more digits, a longer word or a second option. The branches that
 * decide those are all covered by then, so no feature points at them, and to negate one overwrites
 * the text that follows. A siege climbs instead. It aims at one uncovered branch beside a path, and
 * changes the path at random near the bytes which that branch reads: it repeats, removes or inserts
 * bytes, or it negates a branch and mends what that broke further on. It keeps a result that
 * still comes to its aim. On every path it first tries the branches whose other side is uncovered.
 */
#pragma once

#include "search/strategy.h"

struct siege {
    struct state *state;
    struct path base;
    struct path trial; /* A poorer descendant, which is being mended. */
    uint32_t aim;      /* A branch of `base` whose opposite is uncovered. */
    uint32_t aimed_at; /* The last candidate of `base` with that branch, or NO_CANDIDATE. */
    index_array bytes; /* The offsets that this candidate reads. */
    uint32_t mends;    /* How many runs `trial` is from `base`; 0 if there is none. */
    uint32_t turn;     /* The candidate of `trial` that was changed last. */
    uint32_t leads;    /* The candidates of the latest path below this one are still to be seen. */
    uint32_t misses;   /* Choices since the last run. */
    uint32_t edits, kept_edits; /* Runs of inputs that were no solutions, in this siege. */
    byte_array input;           /* The latest edit. */
};

/* Swaps `path` in. False if there is nothing to aim at, or no text whose form could matter. */
bool siege_begin(struct siege *siege, struct path *path);
/* False once it has run out of choices. */
bool siege_choose(struct siege *siege, struct choice *choice);
void siege_observe(struct siege *siege, const struct attempt *attempt);
void siege_free(struct siege *siege);
