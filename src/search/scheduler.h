/* Decides which stage proposes next, and from what it starts. */
#pragma once

#include "search/selection.h"

enum episode_phase {
    EPISODE_NONE,
    EPISODE_OPENING, /* The random input that it is to start from is being run. */
    EPISODE_RUNNING,
};

/* One stage's turn, from one start. */
struct episode {
    enum episode_phase phase;
    enum stage_kind stage;
    struct draw draw;
    double patience;
    double fruitless;    /* Its own executions since a gain, each counted by its cost. */
    double work_at_gain; /* The state's, at that gain or at the start. */
    double reward;
    double work_before; /* The state's. */
    bool has_traced;    /* Without that, it was idle. */
};

struct scheduler {
    struct search search;
    void *stages[STAGE_COUNT]; /* Of those in the preset. */
    struct bandit bandit;      /* An arm for each. */
    struct selection selection;
    struct episode episode;
    double stalled; /* Executions since any gain, each counted by its cost. */
    uint32_t idle_episodes, runaway_starts;
    struct input random_input;
    struct path start;      /* Room for a seed's path. */
    bool has_initial_start; /* It holds that of the best initial input, which has yet to be used. */
};

void scheduler_init(struct scheduler *scheduler, struct state *state, const struct subject *subject,
                    const struct trial *trial);
void scheduler_free(struct scheduler *scheduler);

/* There is always something: if no stage has anything, a random input. */
void scheduler_propose(struct scheduler *scheduler, struct proposal *proposal);

/* Hears of every run, which the coverage has taken in, and of every negation without a solution. */
void scheduler_observe(struct scheduler *scheduler, struct result *result);
/* Hears of a fast run that showed something new, and was not traced. */
void scheduler_observe_fast(struct scheduler *scheduler, enum stage_kind author,
                            const struct input *input, bool has_gained);
void scheduler_observe_probe(struct scheduler *scheduler, enum stage_kind author,
                             const struct fast_batch *batch);
void scheduler_observe_failure(struct scheduler *scheduler, const struct proposal *proposal,
                               enum verdict verdict);
