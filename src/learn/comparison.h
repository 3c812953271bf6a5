/* Strategies side by side: the same trials for each, and statistics on their coverage. */
#pragma once

#include "campaign/campaign.h"
#include "learn/statistics.h"

struct strategy_list {
    enum strategy_kind items[STRATEGY_COUNT]; /* No two are equal. */
    size_t count;
};

struct comparison_settings {
    struct strategy_list strategies;
    struct heuristic heuristic;
    uint32_t trials;
    uint64_t random_seed;
    uint64_t executions;             /* Of each trial; 0 shares the campaign's time out instead. */
    const struct saved_model *model; /* That of the heuristic, or NULL. */
};

struct standing {
    enum strategy_kind strategy;
    double *coverage; /* Of each trial. */
    struct distribution distribution;
    uint32_t united;              /* The branches that any of its trials covered... */
    uint32_t exclusive;           /* ...and those of them that no other strategy did. */
    uint32_t *hits;               /* For each finding, by its id less 1: the trials that met it. */
    bool tested;                  /* False for `learned` itself, and if that did not take part. */
    struct signed_rank_test test; /* Of `learned` against this strategy. */
};

struct comparison {
    struct standing standings[STRATEGY_COUNT];
    size_t count;
    uint32_t trials; /* Those that every strategy finished. No other counts. */
    uint32_t finding_count;
    double trial_seconds; /* The time that each had, or 0. */
};

/* Free the comparison even after a failure. */
bool comparison_run(struct campaign *campaign, const struct comparison_settings *settings,
                    struct comparison *comparison, struct error *err);
/* Works out the standings. `records` has the first trial of each strategy, then the second... */
void comparison_tally(struct comparison *comparison, const struct comparison_settings *settings,
                      const struct trial_record *records, uint32_t branch_count,
                      uint32_t finding_count);
void comparison_free(struct comparison *comparison);
