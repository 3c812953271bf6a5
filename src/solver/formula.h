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

/* Input bytes that say how long a source is, as a little-endian number. */
struct length {
    uint32_t offset, size;
    uint32_t value;
};

enum { MAX_LENGTHS = 32 };

/* A path's constraints in order. Every node is valid, and the values of the INPUT nodes are the
 * input, which satisfies the constraints. Their offsets are below `input_size`. */
struct formula {
    const struct node *nodes;
    const uint8_t *tables;
    const struct constraint *constraints;
    size_t node_count, constraint_count, input_size;
    struct length lengths[MAX_LENGTHS]; /* Models make them little longer. */
    size_t length_count;
};

enum verdict {
    VERDICT_SAT,
    VERDICT_UNSAT,
    VERDICT_UNKNOWN, /* The solver gave up. */
};

struct query {
    size_t negated;    /* The index of the constraint to break. Those before it must hold. */
    bool relaxed;      /* Leave the soft constraints out. */
    bool important;    /* Worth Z3's time even when its budget is spent. */
    uint64_t salt;     /* Picks among the models: equal queries with equal salts get equal ones. */
    int64_t most_work; /* If not 0, what Z3 may have at most. */
    bool is_quick;     /* It draws nothing from the budget, and so never has Z3. */
};
