/* The record of a campaign's trials. A finished trial is recalled, never run again. */
#pragma once

#include "search/trial.h"
#include "store/store.h"

#define PHASES(X) X(run) X(compare) X(pilot) X(find) X(check) X(model) X(gain)

enum phase {
#define X(name) PHASE_##name,
    PHASES(X)
#undef X
};

const char *phase_name(enum phase phase);

struct curve_point {
    uint64_t executions;
    double seconds;
    uint32_t covered;
};

struct trial_record {
    /* These say which trial it is. The time limit is no part of that. */
    struct trial trial;
    uint64_t premises; /* A hash of what steers it, and may differ in a resumed campaign. */
    enum phase phase;
    uint32_t round, position;

    bool finished;       /* It used its budget. */
    bool has_loose_ends; /* An input that went wrong had to be set aside. */
    struct trial_totals totals;
    ARRAY(uint64_t) branches; /* A bitset. */
    ARRAY(uint32_t) findings; /* Their ids, each once. */
    ARRAY(struct curve_point) curve;
    ARRAY(struct notice) notices;
    struct saved_model model; /* If the trial tells it, and was not recalled. */
};

/* Frees and clears all but what says which trial it is. */
void trial_record_clear(struct trial_record *record);

/* Replaces any earlier record of the same trial. */
void trial_log_put(struct store *store, const struct trial_record *record);
/* True if the trial has finished before. The record then has its branches and findings, and of its
 * totals the executions, coverage and seconds. */
bool trial_log_recall(struct store *store, struct trial_record *record);

/* True if a trial of the phase has finished, or has had no budget but time. */
bool trial_log_has_had(struct store *store, enum phase phase);

/* The size of a round of learning. */
struct round_size {
    uint32_t samples, top, checks;
    uint64_t executions; /* Of each trial. */
};

void trial_log_put_round(struct store *store, uint32_t round, const struct round_size *size);
bool trial_log_recall_round(struct store *store, uint32_t round, struct round_size *size);

/* How far a campaign had come before this command. */
struct trial_log_past {
    uint64_t executions, fast_executions;
    uint32_t trials; /* Above every position, even if some trials were never recorded. */
    double seconds;
};

/* Enters this command. trial_log_put_times then says what it has used so far. */
struct trial_log_past trial_log_begin(struct store *store);
void trial_log_put_times(struct store *store, double seconds, double cpu_seconds);
