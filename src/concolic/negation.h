/* Asks the solver for an input that takes the other side of a candidate. */
#pragma once

#include "concolic/state.h"

/* In constant time, once the solver holds the path: true if negation_solve is sure to fail. */
bool negation_is_hopeless(struct state *state, const struct path *path, uint32_t candidate);

/* False if no such input was found. */
bool negation_solve(struct state *state, const struct path *path, uint32_t candidate,
                    byte_array *input);

/* The same, with no regard for the conditions before it. */
bool negation_solve_alone(struct state *state, const struct path *path, uint32_t candidate,
                          byte_array *input);
/* One strict query, with all the effort that there is. */
enum verdict negation_decide(struct state *state, const struct path *path, uint32_t candidate,
                             byte_array *input);

/* Records that the input for a candidate has been run, and how that ended. */
void negation_record(struct state *state, const struct path *path, uint32_t candidate,
                     enum outcome outcome);

/* True of the outcomes that cost a thousand ordinary runs. The search keeps away from them. */
static inline bool outcome_ran_away(enum outcome outcome)
{
    return outcome == OUTCOME_HANG || outcome == OUTCOME_MEMORY;
}
