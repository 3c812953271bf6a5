/* What the solver is asked, and what it may answer. */
#pragma once

#include "protocol/expression.h"

#include <stddef.h>

/* `expr == value` or `expr != value`, where `expr` has at most 64 bits. */
struct constraint {
    uint64_t value;
    expr_id expr;
    bool equal;
    bool soft; /* A relaxed query may break it. */
};

/* A path's constraints in order, which `input` satisfies. Every node is valid. */
struct formula {
    const struct node *nodes;
    const uint8_t *tables;
    const struct constraint *constraints;
    const uint8_t *input;
    size_t node_count, constraint_count, input_size;
};

enum verdict {
    VERDICT_SAT,
    VERDICT_UNSAT,
    VERDICT_UNKNOWN, /* The solver gave up. */
};

struct query {
    size_t negated; /* The index of the constraint to break. Those before it must hold. */
    bool relaxed;   /* Leave the soft constraints out. */
    bool important; /* Worth Z3's time even when its budget is spent. */
    uint64_t salt;  /* Picks among the models: equal queries with equal salts get equal ones. */
};
