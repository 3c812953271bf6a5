/* A strategy is a preset of the scheduler. */
#pragma once

#include "corpus/feedback.h"
#include "search/trial.h"

struct preset {
    stage_set stages;
    struct heuristic heuristic;
    bool has_two_speeds;
    bool repairs_checksums;
    bool has_model;       /* It chooses stages, seeds, negations and mutations. */
    bool is_model_frozen; /* It stays as it was given. */

    /* The corpus, and where an episode starts */
    bool has_corpus;
    enum feedback_level feedback;
    double revisit;       /* The chance of a seed, for a stage that could take a random input. */
    bool draws_any_seed;  /* And not a rare one. */
    bool climbs_by_edits; /* Hill climbing makes random edits, too. */
    bool fades_records;

    /* Which stage, and for how long. These count executions without a gain, each by its cost. */
    double thrift;
    bool counts_work;  /* Patience is spent by all work instead, solving and reacting too. */
    stage_set in_turn; /* Stages that would react, but have episodes like the others. */
    double ranked_patience;
    double waits[STAGE_COUNT]; /* Until so many, a stage has no turn. */
    double shares[STAGE_COUNT];
};

struct preset preset_of(const struct trial *trial, const struct program *program);
