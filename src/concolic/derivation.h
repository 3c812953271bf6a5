/* A derived path is no run's own. It has the input and the expressions of one, and constraints that
 * this input satisfies, so that to negate one of them asks the solver a question. The `branch` of
 * its candidates only tells the questions apart. */
#pragma once

#include "concolic/state.h"

/* Starts one that has no constraints yet. */
void derivation_begin(struct state *state, struct path *derived, const struct path *path);

/* Adds the node `a op b`, for an operator whose result is as wide as its operands. */
expr_id derivation_add_node(struct path *derived, enum op op, expr_id a, expr_id b);

static inline void derivation_keep(struct path *derived, struct constraint constraint)
{
    ARRAY_PUSH(derived->constraints, constraint);
}

static inline void derivation_ask(struct path *derived, struct constraint constraint, uint32_t key)
{
    ARRAY_PUSH(derived->candidates,
               (struct candidate){key, .constraint = (uint32_t)derived->constraints.count});
    derivation_keep(derived, constraint);
}
