/* Decides which stage proposes next, and from what it starts. */
#pragma once

#include "search/planner.h"

enum episode_phase {
    EPISODE_NONE,
    EPISODE_OPENING, /* The random input that it is to start from is being run. */
    EPISODE_RUNNING,
};

/* One stage's turn, from one start. */
struct episode {
    enum episode_phase phase;
    enum stage_kind stage;
    struct plan plan;
    double patience;
    double fruitless;    /* Its own executions since a gain, each counted by its cost. */
    double work_at_gain; /* The state's, at that gain or at the start. */
    double reward;
    double work_before; /* The state's. */
    bool has_traced;    /* Without that, it was idle. */
};

/* The negation of this turn, if the model has passed one. */
struct screened {
    bool is_open, has_run;
    struct attempt attempt;
    double reward, work_before;
};

struct scheduler {
    struct search search;
    void *stages[STAGE_COUNT]; /* Of those in the preset. */
    struct planner planner;
    struct episode episode;
    struct screened screened;
    double work_at_gain; /* The state's, at the latest new branch. */
    double stalled;      /* Executions since any gain, each counted by its cost. */
    uint32_t idle_episodes, runaway_starts;
    bool has_failed_calls; /* That stage goes first once, so that the shortest trial has it. */
    struct input random_input;
    struct path start;      /* Room for a seed's path. */
    bool has_initial_start; /* It holds that of the best initial input, which has yet to be used. */
};

void scheduler_init(struct scheduler *scheduler, struct state *state, const struct subject *subject,
                    const struct trial *trial);
void scheduler_free(struct scheduler *scheduler);

/* There is always something: if no stage has anything, a random input. */
void scheduler_propose(struct scheduler *scheduler, struct proposal *proposal);

/* Once the state has the work of what was last proposed. */
void scheduler_end_turn(struct scheduler *scheduler);

/* Hears of every run, which the coverage has taken in, and of every negation without a solution. */
void scheduler_observe(struct scheduler *scheduler, struct result *result);
/* Hears of a fast run that showed something new, and was not traced. */
void scheduler_observe_fast(struct scheduler *scheduler, const struct proposal *proposal,
                            const struct input *input, bool has_gained);
void scheduler_observe_batch(struct scheduler *scheduler, enum stage_kind author,
                             const struct fast_batch *batch);
void scheduler_observe_failure(struct scheduler *scheduler, const struct proposal *proposal,
                               enum verdict verdict);
