/* A trial is one run of concolic testing: (strategy, heuristic, random seed, budget) -> totals. But
 * for the model, all this is plain data, so that it can be sent between processes. */
#pragma once

#include "exec/target.h"
#include "rank/heuristic.h"
#include "rank/saved_model.h"
#include "search/stages.h"
#include "solver/solver.h"

/* X(identifier, name, what it negates). A stored trial is known by these numbers, and by those of
 * the parts, so add at the end. */
#define STRATEGIES(X)                                                                              \
    X(automatic, "auto", "what learned would, from many rare inputs in turn; and it mutates them") \
    X(learned, "learned", "the branch that scores highest under a heuristic's weights")            \
    BASELINES(X)

enum strategy_kind {
#define X(identifier, name, help) STRATEGY_##identifier,
    STRATEGIES(X)
#undef X
        STRATEGY_COUNT
};

const char *strategy_name(enum strategy_kind kind);

static inline bool strategy_has_heuristic(enum strategy_kind kind)
{
    return kind == STRATEGY_automatic || kind == STRATEGY_learned;
}

/* What `auto` can be made to do without, beside a stage, to see what it adds. X(identifier, name)
 */
#define PARTS(X)                  \
    X(learning, "learning")       \
    X(seed_choice, "seed-choice") \
    X(mutation, "mutation") X(checksums, "checksums") X(adaptation, "adaptation")

enum part {
#define X(identifier, name) PART_##identifier,
    PARTS(X)
#undef X
        PART_COUNT
};

struct omissions {
    uint32_t parts; /* A bit for each enum part. */
    stage_set stages;
};

struct trial {
    enum strategy_kind strategy;
    struct heuristic heuristic; /* For `learned` and `auto`. */
    uint64_t random_seed;
    uint64_t executions; /* Traced ones; 0 for no limit. */
    double seconds;      /* Of wall-clock time; 0 for no limit. */
    struct omissions omitted;
    const struct saved_model *model; /* The heuristic's, or NULL. It outlives the trial. */
    bool tells_model;                /* Its observer is to hear what that has become. */
};

/* Why a trial ended with budget to spare. */
enum conclusion {
    CONCLUSION_none,
    CONCLUSION_exhausted, /* Every feasible path has been run. */
    CONCLUSION_reached,   /* Every goal has been. */
};

struct stage_totals {
    uint64_t executions, fast_executions;
    double seconds; /* Of wall-clock time, choosing and solving included. */
};

struct trial_totals {
    uint64_t executions, divergences, restarts, truncations;
    uint32_t covered; /* The program's own branches. */
    enum conclusion conclusion;
    struct doubts doubts;
    uint64_t peak_memory; /* Of this process so far, in bytes. */
    double seconds;
    double cpu_seconds;         /* Ours and the program's. */
    double program_cpu_seconds; /* The program's alone. */
    double solver_cpu_seconds;  /* The solver's part of ours. */
    struct solver_stats solver;
    struct stage_totals stages[STAGE_COUNT];
};
