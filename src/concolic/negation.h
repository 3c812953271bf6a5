/* One negation: down from a choice to a query to an input, and back from the run to the records. */
#pragma once

#include "concolic/state.h"

enum solving {
    SOLVING_USUAL,      /* With the effort that the branch deserves. */
    SOLVING_OPTIMISTIC, /* With no regard for the conditions before it. */
    SOLVING_QUICK,      /* One strict query, which is soon given up. */
    SOLVING_FIRM,       /* One that is worth Z3's time. */
    SOLVING_EXACT,      /* One strict query, with all the effort that there is. */
};

struct negation {
    const struct path *path;
    uint32_t candidate;
    enum solving solving;
    uint32_t alterations; /* A set of enum alteration. */
};

/* In constant time, once the solver holds the path: true if usual solving is sure to fail. */
bool negation_is_hopeless(struct state *state, const struct path *path, uint32_t candidate);

/* The same for a strict query, also on a derived path. */
bool negation_is_ruled_out(struct state *state, const struct path *path, uint32_t candidate);

/* On VERDICT_SAT, `input` takes the other side of the candidate. */
enum verdict negation_solve(struct state *state, const struct negation *negation,
                            struct input *input);

/* Records the run of that input, which the coverage has taken in. Gives the candidate of `child`
 * that took the other side, or NO_CANDIDATE. */
uint32_t negation_conclude(struct state *state, const struct negation *negation,
                           const struct path *child);

/* False if the input was never meant to keep to the path, so that to leave it is no divergence. */
static inline bool negation_keeps_to_path(const struct negation *negation)
{
    return negation->solving != SOLVING_OPTIMISTIC && !(negation->alterations & ALTER_INSERT);
}

/* True of the outcomes that cost a thousand ordinary runs. The search keeps away from them. */
static inline bool outcome_ran_away(enum outcome outcome)
{
    return outcome == OUTCOME_HANG || outcome == OUTCOME_MEMORY;
}
