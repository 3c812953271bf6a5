/* Who hears of a trial while it runs. */
#pragma once

#include "search/trial.h"

/* An execution worth telling of. What it points to lasts for the call only. */
struct discovery {
    const struct trial_totals *totals; /* With this execution counted; CPU times may lag. */
    const struct trace *trace;         /* Its input, outcome, status and last branch. */
    enum stage_kind stage;
    /* The program's branches that are new to this trial, or to its runs that ended well. */
    const uint32_t *gained;
    size_t gained_count;
    suspicion suspected; /* If not 0, it is told of for this one of its trace's. */
    uint64_t symptom;    /* If it went wrong. */
};

/* True if it is for triage to say what it is. */
static inline bool discovery_went_wrong(const struct discovery *discovery)
{
    return discovery->suspected || outcome_is_finding(discovery->trace->outcome);
}

/* Any of the functions may be NULL. */
struct trial_observer {
    void *context;
    /* Hears of the first execution, of each that covers a branch new to the trial, and of the first
     * finding with each symptom, and now and then of a suspicion or a difference. */
    void (*discovered)(void *context, const struct discovery *discovery);
    /* Called about twenty times a second. False ends the trial early. */
    bool (*progressed)(void *context, const struct trial_totals *totals);
    /* Called in a recap, for each place that runs have given notice of, with the trial's count. */
    void (*noticed)(void *context, const struct notice *notice);
    /* Gives the next input that has come from elsewhere, if there is one. */
    bool (*offer)(void *context, struct input *input);
    /* Opens a recap, which replaces the one before. There is one at the end, and one each second in
     * case the process is killed. */
    void (*recapping)(void *context);
    /* Hears what the model has become, if the trial tells that: at the end, and now and then. */
    void (*learned)(void *context, const struct saved_model *model);
};
