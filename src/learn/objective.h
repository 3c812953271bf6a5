/* What a learner maximises. It knows nothing else of programs, workers or the store. */
#pragma once

#include "store/trial_log.h"

/* One noisy measurement of one heuristic. */
struct experiment {
    struct heuristic heuristic;
    uint64_t random_seed;

    bool scored; /* If so, the objective has set the rest. */
    double score;
    double seconds; /* What the whole budget took, or would have taken. */
};

/* Experiments that may run side by side. */
struct series {
    enum phase phase;
    uint32_t round;
    struct experiment *experiments;
    size_t count;
    uint64_t executions; /* The budget of each... */
    double seconds;      /* ...which is scored as it stands after this long, unless this is 0. */
    /* After `start_within` seconds, unless that is 0, only the first `essential` ones start. */
    double start_within;
    size_t essential;
};

struct learning;

struct objective {
    void *context;
    uint32_t width; /* How many experiments run at once. */
    bool (*evaluate)(void *context, struct series *series, struct error *err);
    /* INFINITY without a time limit; 0 when learning must end. */
    double (*seconds_left)(void *context);
    /* The size that a round had is kept, so that a resumed learner asks the same questions. */
    void (*keep_size)(void *context, uint32_t round, const struct round_size *size);
    bool (*recall_size)(void *context, uint32_t round, struct round_size *size);
    bool (*round_ended)(void *context, const struct learning *learning, struct error *err);
};
