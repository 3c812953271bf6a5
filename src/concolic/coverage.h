/* The branches that executions have taken, and the functions that they have reached.
 *
 * Hidden branches are tracked too, so that they can steer, but they are never counted. */
#pragma once

#include "base/bitset.h"
#include "concolic/path.h"

enum { NO_FUNCTION = INT32_MAX };

struct function_coverage {
    uint32_t covered;    /* How many of its branches. */
    uint64_t reached_at; /* The execution that first covered one, from 1; 0 if none has. */
};

struct coverage {
    const struct program *program;
    uint64_t *branches;   /* A bitset. */
    uint64_t *covered_at; /* For each covered branch, the execution that first took it. */
    struct function_coverage *functions;
    uint32_t newest_function; /* The last to be reached for the first time, or NO_FUNCTION. */
    uint32_t count;           /* Of the program's own branches. */
    uint64_t executions;      /* How many were added. */
    index_array gained; /* The program's own branches that the latest one was first to take. */
    bool gained_hidden; /* It was the first to take a hidden branch that is no concretisation. */

    const uint64_t *scope;    /* A bitset of the branches that steer the search, or NULL for all. */
    bool is_roaming;          /* For now the others do too, since they may lead into the scope. */
    uint32_t gained_in_scope; /* How many of `gained`. */
};

void coverage_init(struct coverage *coverage, const struct program *program);
void coverage_free(struct coverage *coverage);

/* Adds the next execution. A rejected one covers nothing. */
void coverage_add(struct coverage *coverage, const struct path *path);
/* Hears that a candidate has been negated. That is what covers a concretisation's opposite. */
void coverage_add_negation(struct coverage *coverage, const struct path *path, uint32_t candidate);

/* True if one run took a branch of the program's own, if only on the way through a switch. */
bool coverage_trace_takes(const struct program *program, const struct trace *trace,
                          uint32_t branch);

static inline bool coverage_has(const struct coverage *coverage, uint32_t branch)
{
    return bitset_has(coverage->branches, branch);
}

/* A hidden branch is in any. */
static inline bool coverage_is_in_scope(const struct coverage *coverage, uint32_t branch)
{
    return !coverage->scope || branch >= coverage->program->branch_count ||
           bitset_has(coverage->scope, branch);
}

/* Whether a candidate may steer. A hidden one lies where the branch before it does. */
static inline bool coverage_heeds(const struct coverage *coverage, const struct path *path,
                                  uint32_t candidate)
{
    if (!coverage->scope || coverage->is_roaming)
        return true;
    const uint32_t branch = path_branch(path, candidate),
                   position = path_condition(path, candidate)->position;
    const bool has_before = position && position <= path->trace.path.count;
    return coverage_is_in_scope(coverage, branch < coverage->program->branch_count || !has_before
                                              ? branch
                                              : path->trace.path.items[position - 1]);
}

/* True if the other side of `branch` is uncovered, and steers. */
static inline bool coverage_is_open(const struct coverage *coverage, uint32_t branch)
{
    return !coverage_has(coverage, branch_opposite(branch)) &&
           (coverage->is_roaming || coverage_is_in_scope(coverage, branch));
}

/* The same for a candidate that is a test. A concretisation always has more values. */
static inline bool coverage_is_flip(const struct coverage *coverage, const struct path *path,
                                    uint32_t candidate)
{
    return coverage_is_open(coverage, path_branch(path, candidate)) &&
           !path_is_concretisation(path, candidate) && coverage_heeds(coverage, path, candidate);
}
