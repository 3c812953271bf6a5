/* A trial is one run of concolic testing: (strategy, weights, seed, budget) -> result. */
#pragma once

#include "exec/target.h"
#include "program/program.h"
#include "rank/heuristic.h"
#include "solver/solver.h"

/* X(identifier, name, what it negates) */
#define STRATEGIES(X)                                                                              \
    X(automatic, "auto", "what learned would, from many rare inputs in turn; and it mutates them") \
    X(learned, "learned", "the branch that scores highest under a heuristic's weights")            \
    X(cfds, "cfds", "the branch nearest to uncovered code in the control-flow graph")              \
    X(cgs, "cgs", "branches in new contexts, breadth first")                                       \
    X(random_branch, "random-branch", "a random branch of the latest path")                        \
    X(generational, "generational", "every branch of the path that newly covered most")            \
    X(dfs, "dfs", "branches depth first")

enum strategy_kind {
#define X(identifier, name, help) STRATEGY_##identifier,
    STRATEGIES(X)
#undef X
        STRATEGY_COUNT
};

const char *strategy_name(enum strategy_kind kind);

/* What `auto` can be made to do without, to see what it adds. X(identifier, name) */
#define PARTS(X) X(learning, "learning") X(seed_choice, "seed-choice") X(mutation, "mutation")

enum part {
#define X(identifier, name) PART_##identifier,
    PARTS(X)
#undef X
        PART_COUNT
};

/* Why a trial ended with budget to spare. */
enum conclusion {
    CONCLUSION_none,
    CONCLUSION_exhausted, /* Every feasible path has been run. */
    CONCLUSION_reached,   /* Every goal has been. */
};

/* A goal is reached when any one of its branches is covered. */
typedef ARRAY(index_array) goal_array;

/* What all trials on one program share. */
struct subject {
    struct command command;
    struct program program;
    ARRAY(byte_array) initial; /* Each trial runs these first. If none, it starts at random. */
    bool has_exact_budget; /* The user has chosen one, which holds if it has room for them. */
    goal_array goals;          /* What `auto` steers towards. */
};

/* Plain data, so that it can be sent to a worker. */
struct trial {
    enum strategy_kind strategy;
    struct heuristic heuristic; /* For `learned` and `auto`. */
    uint64_t seed;
    uint64_t executions; /* 0 for no limit. */
    double seconds;      /* Of wall-clock time; 0 for no limit. */
    uint32_t omitted;    /* A bit for each enum part. */
};

/* Plain data, too. */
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
};

/* An execution worth telling of. What it points to lasts for the call only. */
struct discovery {
    const struct trial_totals *totals; /* With this execution counted; CPU times may lag. */
    const struct trace *trace;         /* Its input, outcome, status and last branch. */
    const uint32_t *gained; /* The program's branches that are new to this trial, or to its runs
                               that ended well. */
    size_t gained_count;
};

struct trial_observer {
    void *context;
    /* Hears of the first execution, of each that covers a branch new to the trial, and of the first
     * finding with each symptom. */
    void (*discovered)(void *context, const struct discovery *discovery);
    /* Called about twenty times a second. False ends the trial early. */
    bool (*progressed)(void *context, const struct trial_totals *totals);
    /* Called in a recap, for each place that runs have given notice of, with the trial's count. */
    void (*noticed)(void *context, const struct notice *notice);
    /* Gives the next input that has come from elsewhere, if there is one. */
    bool (*offer)(void *context, byte_array *input);
    /* Opens a recap, which replaces the one before. There is one at the end, and one each second in
     * case the process is killed. */
    void (*recapping)(void *context);
};

/* A running program, a solver and room to search in, for one trial after another. A trial that no
 * clock cuts short gives the same result whatever ran before it. */
struct engine;

/* `subject` must outlive the engine. NULL on failure. */
struct engine *engine_open(const struct subject *subject, struct error *err);
void engine_close(struct engine *engine);

/* False only if the program can no longer be run. */
bool engine_run_trial(struct engine *engine, const struct trial *trial,
                      const struct trial_observer *observer, struct trial_totals *totals,
                      struct error *err);
