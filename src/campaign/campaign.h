/* A campaign runs batches of trials on the pool, and keeps all that they find in the store. */
#pragma once

#include "campaign/backlog.h"
#include "campaign/triage_job.h"
#include "pool/pool.h"
#include "store/trial_log.h"

struct campaign;

struct campaign_settings {
    uint32_t jobs;
    double started; /* By clock_now. */
    double seconds; /* From then; 0 for no limit, which makes the results repeat. */
    /* Called many times a second. False interrupts the campaign. */
    bool (*watch)(void *context, struct campaign *campaign);
    void *context;
    const struct cluster *cluster; /* The ranks that share the jobs, or NULL. */
};

enum { MOST_MODELS = 8 }; /* No later trial of a batch tells its own. */

/* Trials of one phase and round. */
struct batch {
    struct trial_record *records;
    size_t count;
    /* After `start_within` seconds, unless that is 0, only the first `essential` trials start. */
    double start_within;
    size_t essential;
    bool scores_only; /* The caller needs each record's totals, and nothing else. */
    /* The trials work together: each is given the others' tests, and all end when one concludes. */
    bool cooperative;
    /* Given the mean of the trials' models, when that changes. It must be set if any tells one. */
    bool (*keep_model)(void *context, const struct saved_model *model, struct error *err);
    void *context;

    size_t started, ended; /* The campaign keeps these. */
};

/* Frees the records, with all that they hold. */
void batch_free(struct batch *batch);

struct campaign {
    const struct subject *subject;
    struct store *store;
    struct campaign_settings settings;
    struct results results;
    struct triage_job triage;
    struct trial_record *triaged_trial; /* The trial that the open triage job is for, or NULL. */
    struct backlog backlog;
    struct pool *pool;
    struct trial_log_past past;
    const struct batch *batch;  /* The one that is running, or NULL. */
    uint64_t executions;        /* Those whose events have been handled. */
    double trial_cpu_seconds;   /* Of this command's trials, as far as they have reported. */
    double deadline;            /* INFINITY if there is none. */
    double cutoff;              /* For triage jobs; INFINITY until the campaign is ending. */
    enum conclusion conclusion; /* Of a cooperative batch. */
    bool interrupted;
};

/* `subject` and `store` must outlive the campaign. */
void campaign_open(struct campaign *campaign, const struct subject *subject, struct store *store,
                   const struct campaign_settings *settings);
void campaign_close(struct campaign *campaign);

/* INFINITY without a time limit; 0 once the time is up or the campaign is interrupted. */
double campaign_seconds_left(const struct campaign *campaign);
/* Lets the settings' `watch` see the campaign. False once there is no time left. */
bool campaign_may_go_on(struct campaign *campaign);

/* Fills the records, from the store if their trials finished before. Running out of time is no
 * failure: it leaves records that are not `finished`. The caller frees the batch. */
bool campaign_run(struct campaign *campaign, struct batch *batch, struct error *err);
