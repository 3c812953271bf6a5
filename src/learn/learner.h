/* What every algorithm of learning works with: its settings, its objective and its results. */
#pragma once

#include "learn/objective.h"
#include "learn/pace.h"
#include "learn/space.h"
#include "learn/statistics.h"

/* X(name, what it does) */
#define ALGORITHMS(X)                                                                \
    X(evolve, "an evolution strategy over weights and habits, in many small rounds") \
    X(paper, "Find, Check and Refine, until a round is worse than the one before")   \
    X(random, "Find and Check in every round, with no refinement")

enum algorithm {
#define X(name, help) ALGORITHM_##name,
    ALGORITHMS(X)
#undef X
        ALGORITHM_COUNT
};

const char *learner_algorithm_name(enum algorithm algorithm);

/* Rounds that tie never converge, so without a time limit there is a limit on rounds. */
#define PAPER_DEFAULT_ROUNDS 10
#define PAPER_DEFAULT_SAMPLES 1000
#define EVOLVE_DEFAULT_ROUNDS 40
#define EVOLVE_DEFAULT_SAMPLES 24

struct learner_settings {
    enum algorithm algorithm;
    struct round_size size; /* A time limit may scale it down. 0 samples means the default. */
    uint32_t rounds;        /* The most; 0 leaves it to the learner. */
    uint64_t random_seed;
    struct feature_set features;
    const struct heuristic *start; /* To start from, or NULL. */
};

struct round_report {
    struct round_size size;
    struct distribution samples; /* The scores in Find. */
    double best_mean;            /* In Check, if the round had one. */
};

struct learning {
    /* If no round was completed, the best that has been seen, or else the one to start from. */
    struct heuristic best;
    uint32_t best_round; /* From 1; 0 if `best` has not been checked. */
    double best_mean;
    bool converged;
    ARRAY(struct round_report) rounds;
};

struct learner {
    const struct learner_settings *settings;
    const struct objective *objective;
    struct learning *learning;
    bool timed;
    struct pace pace;
};

double learner_seconds_left(const struct learner *learner);
/* The round's size in an earlier command of this campaign, if it got that far. */
bool learner_recall_size(const struct learner *learner, uint32_t round, struct round_size *size);
void learner_keep_size(const struct learner *learner, uint32_t round,
                       const struct round_size *size);
/* Also tells the pace how long it took. */
bool learner_evaluate(struct learner *learner, struct series *series, struct error *err);
