/* An execution as the search sees it: a formula, and the candidates that can be negated in it. */
#pragma once

#include "exec/trace.h"
#include "program/program.h"
#include "solver/solver.h"

enum { NO_CANDIDATE = INT32_MAX };

/* An occurrence of a branch whose condition depends on input. */
struct candidate {
    uint32_t branch;
    uint32_t constraint; /* An index into the path's constraints. */
    uint32_t condition;  /* One into the trace's conditions. The tests of a switch share theirs. */
};

/* All zeros is an empty path; building another reuses its room. */
struct path {
    struct trace trace;
    uint64_t random_seed; /* What the run was given. */
    uint64_t serial;      /* No other path of the trial has it. */
    const struct layout *layout;
    ARRAY(struct constraint) constraints;
    ARRAY(struct candidate) candidates;
    size_t first_soft; /* The index of the first soft constraint, or SIZE_MAX. */
};

/* Derives the rest from path->trace. */
void path_build(struct path *path, const struct program *program, const struct layout *layout);
void path_swap(struct path *a, struct path *b);
/* Frees a path that has room for far more than it holds, as one rare long run leaves it. */
void path_free_if_roomy(struct path *path);
void path_free(struct path *path);

struct formula path_formula(const struct path *path);
/* Makes `input` the path's own, with the changes of a model. */
void path_solution(const struct path *path, const patch *model, struct input *input);

static inline uint32_t path_length(const struct path *path)
{
    return (uint32_t)path->candidates.count;
}

static inline uint32_t path_branch(const struct path *path, uint32_t candidate)
{
    return path->candidates.items[candidate].branch;
}

static inline const struct condition *path_condition(const struct path *path, uint32_t candidate)
{
    return &path->trace.conditions.items[path->candidates.items[candidate].condition];
}

static inline bool path_is_concretisation(const struct path *path, uint32_t candidate)
{
    return path_condition(path, candidate)->kind == CONDITION_CONCRETISATION;
}

/* The hidden branches from this one on are checks of memory. */
static inline uint32_t path_first_check(const struct program *program)
{
    return program->branch_count + FIRST_CHECK;
}

/* The size of a table that has an entry for every branch, hidden ones too. */
static inline size_t path_branch_limit(const struct program *program)
{
    return (size_t)program->branch_count + HIDDEN_BRANCHES;
}
