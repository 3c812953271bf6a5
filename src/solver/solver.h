/* Finds an input that follows a path up to one constraint and then breaks it.
 *
 * Answers depend only on the calls made since solver_reset: what is remembered from before saves
 * time and changes nothing. Every model is checked by evaluation before it is returned. */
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
    bool important; /* Worth Z3's time even when its allowance is spent. */
    uint64_t salt;  /* Picks among the models: equal queries with equal salts get equal ones. */
};

/* X(name, what it does) */
#define SOLVER_TIERS(X)                                                  \
    X(byte_sets, "exact sets of values for conditions on one byte")       \
    X(intervals, "exact intervals for wider variables against constants") \
    X(cache, "an earlier answer to the same slice")                       \
    X(guesses, "cheap checked guesses and bounds")                        \
    X(z3, "Z3, over bit-vectors")                                         \
    X(gave_up, "no answer within the allowance")

enum solver_tier {
#define X(name, help) TIER_##name,
    SOLVER_TIERS(X)
#undef X
        TIER_COUNT
};

struct solver_stats {
    uint64_t answered[TIER_COUNT]; /* Queries, by the stage that settled them. */
};

struct solver;

struct solver *solver_create(void);
void solver_destroy(struct solver *solver);

/* Starts a trial: clears the statistics, and forgets all that could change an answer. */
void solver_reset(struct solver *solver);
/* Cuts the allowance that a trial opens with to 1 / `divisor` of it. Call it after a reset. */
void solver_economise(struct solver *solver, uint32_t divisor);
/* Adds one execution's share to the allowance of the costly stages. */
void solver_earn(struct solver *solver);

/* Makes `formula` the subject of queries. What it points to must last until the next load. */
void solver_load(struct solver *solver, const struct formula *formula);
/* In constant time: true if it is already known that no input answers the query. It does not count
 * as a query. */
bool solver_rules_out(const struct solver *solver, size_t negated, bool relaxed);
/* On VERDICT_SAT, fills `model` with input_size bytes. Bytes that need not change do not. */
enum verdict solver_solve(struct solver *solver, const struct query *query, uint8_t *model);
/* True if `input` answers the relaxed query for `negated`. It does not count as a query. */
bool solver_accepts(struct solver *solver, size_t negated, const uint8_t *input);

const struct solver_stats *solver_stats(const struct solver *solver);
