/* Joins the pool to the store.
 *
 * Without a time limit the pool is ordered, so the store sees what one worker would have shown it,
 * and numbers tests alike for any number of workers. A trial that is rerun, after a dead worker or
 * a resume, repeats discoveries that then add nothing.
 *
 * While a triage job is open, later events wait in the pool, and the trials go on. So the order
 * holds for findings too. But trials that share their tests against the clock have no order to
 * keep, and must not wait for each other's. Then only further findings and results wait, in a
 * backlog. */
#include "campaign/campaign.h"

#include "base/bitset.h"
#include "base/clock.h"
#include "store/overview.h"

#include <assert.h>
#include <math.h>
#include <sys/resource.h>

static const double WAIT_SECONDS = 0.05;
static const double CHECKPOINT_SECONDS = 2; /* A long trial is recorded this often... */
static const double MOST_CHECKPOINTS = 10;  /* ...or, if there are many, so many a second. */
static const double CLOSING_SECONDS = 0.2;  /* Kept back from the time limit. */
static const double TRIAGE_SECONDS = 0.6;   /* What is left for them once it is ending. */
static const double CURVE_STEP = 1.1;       /* About the ratio of a curve's executions. */
enum { LARGEST_BACKLOG = 64 << 20 };        /* In bytes. */

void batch_free(struct batch *batch)
{
    for (size_t i = 0; i < batch->count; i++)
        trial_record_clear(&batch->records[i]);
    free(batch->records);
}

void campaign_open(struct campaign *campaign, const struct subject *subject, struct store *store,
                   const struct campaign_settings *settings)
{
    const bool timed = settings->seconds > 0;
    const double closing = MIN(CLOSING_SECONDS, settings->seconds / 10);
    *campaign = (struct campaign){
        .subject = subject,
        .store = store,
        .settings = *settings,
        .pool = pool_open(subject, settings->jobs, !timed, settings->cluster),
        .past = trial_log_begin(store),
        .deadline = timed ? settings->started + settings->seconds - closing : INFINITY,
        .cutoff = INFINITY,
    };
    results_open(&campaign->results, store, subject);
    triage_job_init(&campaign->triage, &campaign->results, settings->seconds);
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

/* The kernel counts children only once they have ended, and trials count nothing between them. Each
 * figure is thus a lower bound, and the larger one is the better. */
static void record_times(struct campaign *campaign)
{
    struct rusage children = {0};
    getrusage(RUSAGE_CHILDREN, &children);
    const double reaped = seconds_of(children.ru_utime) + seconds_of(children.ru_stime);
    trial_log_put_times(campaign->store, clock_now() - campaign->settings.started,
                        clock_cpu() + MAX(reaped, campaign->trial_cpu_seconds));
}

void campaign_close(struct campaign *campaign)
{
    triage_job_free(&campaign->triage);
    backlog_free(&campaign->backlog);
    pool_close(campaign->pool);
    record_times(campaign);
    results_close(&campaign->results);
}

double campaign_seconds_left(const struct campaign *campaign)
{
    return campaign->interrupted || campaign->conclusion
               ? 0
               : fmax(campaign->deadline - clock_now(), 0);
}

bool campaign_may_go_on(struct campaign *campaign)
{
    if (!campaign->settings.watch(campaign->settings.context, campaign))
        campaign->interrupted = true;
    return campaign_seconds_left(campaign) > 0;
}

static void begin_trial(struct campaign *campaign, struct trial_record *record)
{
    assert(campaign->executions >= record->totals.executions);
    const size_t words = bitset_words(campaign->subject->program.branch_count);
    campaign->executions -= record->totals.executions; /* Those of a worker that died. */
    trial_record_clear(record);
    ARRAY_RESIZE(record->branches, words);
    memset(record->branches.items, 0, words * sizeof *record->branches.items);
}

static void advance(struct campaign *campaign, struct trial_record *record, uint64_t executions)
{
    if (executions > record->totals.executions) {
        campaign->executions += executions - record->totals.executions;
        record->totals.executions = executions;
    }
}

/* Adds a point, in place of the last one if that is close to the one before. */
static void extend_curve(struct trial_record *record, double seconds)
{
    const size_t count = record->curve.count;
    const struct curve_point *points = record->curve.items;
    if (count) /* A finding from the backlog comes late. */
        seconds = fmax(seconds, points[count - 1].seconds);
    if (count >= 2 &&
        (double)points[count - 1].executions < (double)points[count - 2].executions * CURVE_STEP)
        record->curve.count--;
    ARRAY_PUSH(record->curve,
               (struct curve_point){record->totals.executions, seconds, record->totals.covered});
}

static void note_finding(struct trial_record *record, uint32_t id)
{
    ARRAY_EACH(known, record->findings)
        if (*known == id)
            return;
    ARRAY_PUSH(record->findings, id);
}

/* Tells the trial how its triage job has ended, if it has. */
static void note_triage_end(struct campaign *campaign)
{
    const struct triage_job *triage = &campaign->triage;
    if (triage->state != TRIAGE_CLOSED)
        return;
    if (triage->finding_id)
        note_finding(campaign->triaged_trial, triage->finding_id);
    campaign->triaged_trial->has_loose_ends |= triage->was_set_aside;
    campaign->triaged_trial = NULL;
}

/* Only a test that the store has kept is shared, so no worker gets two for the same branches. They
 * all have the initial inputs, and any that was imported. */
static bool keep(struct campaign *campaign, const struct trial_record *record,
                 const struct offer *offer, enum stage_kind stage, struct error *err)
{
    const uint32_t before = campaign->results.test_count;
    if (!results_offer(&campaign->results, offer, err))
        return false;
    if (!campaign->batch->cooperative || campaign->results.test_count == before)
        return true;
    pool_add_tested(campaign->pool, offer->branches, offer->branch_count);
    if (stage != STAGE_initial && stage != STAGE_imported)
        pool_offer(campaign->pool, &offer->input, record);
    return true;
}

/* So that a resumed campaign's workers do not send back the tests that they start from. */
static void share_coverage(struct campaign *campaign)
{
    for (uint32_t branch = 0; branch < campaign->subject->program.branch_count; branch++)
        if (bitset_has(campaign->results.tested, branch))
            pool_add_tested(campaign->pool, &branch, 1);
}

static bool on_discovery(struct campaign *campaign, struct trial_record *record,
                         const struct packed_discovery *discovery, struct error *err)
{
    advance(campaign, record, discovery->executions);
    for (uint32_t i = 0; i < discovery->gained_count; i++)
        record->totals.covered += bitset_add(record->branches.items, discovery->gained[i]);
    extend_curve(record, discovery->seconds);
    if (discovery->is_known)
        return true;

    const struct offer offer = {
        .input = {.items = (uint8_t *)packed_discovery_input(discovery),
                  .count = discovery->input_size},
        .symptom = discovery->symptom,
        .suspected = discovery->suspected,
        .stage = stage_name(discovery->stage),
        .outcome = discovery->outcome,
        .status = discovery->status,
        .last_branch = discovery->last_branch,
        .branches = discovery->gained,
        .branch_count = discovery->gained_count,
        .executions = campaign->past.executions + campaign->executions,
        .seconds = campaign->past.seconds + clock_now() - campaign->settings.started,
    };
    if (!packed_discovery_went_wrong(discovery))
        return keep(campaign, record, &offer, discovery->stage, err);
    assert(!campaign->triaged_trial); /* Findings wait while a triage job is open. */
    campaign->triaged_trial = record;
    const bool ok = triage_job_open(&campaign->triage, &offer, campaign->cutoff, err);
    note_triage_end(campaign);
    return ok;
}

/* The record counts coverage itself: a killed worker's last totals may lag behind its discoveries.
 */
static void take_totals(struct campaign *campaign, struct trial_record *record,
                        const struct trial_totals *totals)
{
    advance(campaign, record, totals->executions);
    const struct trial_totals counted = record->totals;
    campaign->trial_cpu_seconds += totals->cpu_seconds - counted.cpu_seconds;
    record->totals = *totals;
    record->totals.executions = counted.executions;
    record->totals.covered = counted.covered;
}

/* How many a trial has passed after `seconds`. Trials that began together take turns. */
static double checkpoints(const struct campaign *campaign, const struct trial_record *record,
                          double seconds)
{
    const uint32_t jobs = campaign->settings.jobs;
    const double lead = (double)(record->position % jobs) / MOST_CHECKPOINTS;
    return floor((seconds + lead) / fmax(CHECKPOINT_SECONDS, jobs / MOST_CHECKPOINTS));
}

static void on_progress(struct campaign *campaign, struct trial_record *record,
                        const struct trial_totals *totals)
{
    const bool due = checkpoints(campaign, record, totals->seconds) >
                     checkpoints(campaign, record, record->totals.seconds);
    take_totals(campaign, record, totals);
    if (due) {
        trial_log_put(campaign->store, record);
        record_times(campaign);
    }
}

/* A trial that only time limits has had its budget if the deadline took little of it. */
static bool used_its_budget(const struct campaign *campaign, const struct trial *trial,
                            const struct trial_result *result)
{
    if (!result->stopped)
        return true;
    if (trial->executions)
        return result->totals.executions >= trial->executions;
    return !campaign->interrupted && result->totals.seconds >= trial->seconds / 2;
}

static void record_doubts(struct store *store, struct doubts doubts)
{
    if (doubts.varies)
        store_set(store, SETTING_VARIES, "yes");
    if (doubts.needs_forks)
        store_set(store, SETTING_NEEDS_FORKS, "yes");
    if (doubts.mutator_failed)
        store_set(store, SETTING_MUTATOR_FAILED, "yes");
}

/* A trial that was cut off from its triage jobs is not finished, so that a resume runs it again. */
static void on_result(struct campaign *campaign, struct trial_record *record,
                      const struct trial_result *result)
{
    take_totals(campaign, record, &result->totals);
    extend_curve(record, result->totals.seconds);
    record->finished = used_its_budget(campaign, &record->trial, result) &&
                       !(record->has_loose_ends && campaign->interrupted);
    record_doubts(campaign->store, result->totals.doubts);
    if (campaign->batch->cooperative && !campaign->conclusion)
        campaign->conclusion = result->totals.conclusion;
    if (campaign->conclusion == CONCLUSION_exhausted)
        store_set(campaign->store, SETTING_EXHAUSTED, "yes");
    trial_log_put(campaign->store, record);
    record_times(campaign);
}

static void end_trial(struct batch *batch, struct trial_record *record)
{
    batch->ended++;
    ARRAY_FREE(record->curve);
    ARRAY_FREE(record->notices);
    if (batch->scores_only)
        ARRAY_FREE(record->branches);
}

static bool keep_model(const struct batch *batch, struct error *err)
{
    struct saved_model models[MOST_MODELS], mean = {0};
    const size_t count = MIN(batch->count, MOST_MODELS);
    for (size_t i = 0; i < count; i++)
        models[i] = batch->records[i].model;
    saved_model_average(&mean, models, count);
    const bool ok = batch->keep_model(batch->context, &mean, err);
    saved_model_free(&mean);
    return ok;
}

static bool handle(struct campaign *campaign, struct batch *batch, const struct event *event,
                   struct error *err)
{
    struct trial_record *record = event->tag;
    switch (event->kind) {
    case MESSAGE_STARTED:
        begin_trial(campaign, record);
        break;
    case MESSAGE_DISCOVERY:
        return on_discovery(campaign, record, event->body, err);
    case MESSAGE_PROGRESS:
        on_progress(campaign, record, event->body);
        break;
    case MESSAGE_RECAP:
        record->notices.count = 0;
        break;
    case MESSAGE_NOTICE:
        ARRAY_PUSH(record->notices, *(const struct notice *)event->body);
        break;
    case MESSAGE_MODEL:
        message_take_model(event->body, &record->model);
        return keep_model(batch, err);
    default:
        on_result(campaign, record, event->body);
        end_trial(batch, record);
    }
    return database_check(&campaign->store->db, err);
}

static bool has_more(const struct campaign *campaign, const struct batch *batch, double began)
{
    const bool in_time = batch->start_within == 0 || clock_now() - began < batch->start_within;
    return batch->started < batch->count && campaign_seconds_left(campaign) > 0 &&
           (in_time || batch->started < batch->essential);
}

static bool start_trials(struct campaign *campaign, struct batch *batch, double began,
                         struct error *err)
{
    while (pool_has_room(campaign->pool) && has_more(campaign, batch, began)) {
        struct trial_record *record = &batch->records[batch->started++];
        if (trial_log_recall(campaign->store, record))
            end_trial(batch, record);
        else if (!pool_submit(campaign->pool, &record->trial, record, err))
            return false;
    }
    return database_check(&campaign->store->db, err);
}

static bool has_to_wait_for_triage(const struct event *event)
{
    const struct packed_discovery *discovery = event->body;
    return event->kind == MESSAGE_RESULT ||
           (event->kind == MESSAGE_DISCOVERY && packed_discovery_went_wrong(discovery));
}

/* False if there is none that can be handled now. */
static bool next_event(struct campaign *campaign, struct event *event)
{
    struct backlog *backlog = &campaign->backlog;
    if (!campaign->triaged_trial)
        return backlog_take(backlog, event) || pool_next_event(campaign->pool, event);
    if (!campaign->batch->cooperative || !isfinite(campaign->deadline))
        return false;
    while (backlog->size < LARGEST_BACKLOG && pool_next_event(campaign->pool, event)) {
        if (!has_to_wait_for_triage(event))
            return true;
        backlog_add(backlog, event);
    }
    return false;
}

static bool handle_events(struct campaign *campaign, struct batch *batch, struct error *err)
{
    if (campaign->triaged_trial) {
        if (!triage_job_advance(&campaign->triage, campaign->cutoff, err))
            return false;
        note_triage_end(campaign);
    }
    for (struct event event; next_event(campaign, &event);)
        if (!handle(campaign, batch, &event, err))
            return false;
    return true;
}

static void wind_down(struct campaign *campaign)
{
    pool_stop(campaign->pool);
    campaign->cutoff = fmin(campaign->cutoff, clock_now() + TRIAGE_SECONDS);
}

static bool run_batch(struct campaign *campaign, struct batch *batch, struct error *err)
{
    const double began = clock_now();
    for (;;) {
        if (!start_trials(campaign, batch, began, err) || !handle_events(campaign, batch, err))
            return false;
        const bool goes_on = campaign_may_go_on(campaign);
        if (pool_is_idle(campaign->pool) && !campaign->triaged_trial)
            return true;
        if (!goes_on)
            wind_down(campaign);
        const int worker =
            campaign->triaged_trial ? triage_worker_descriptor(&campaign->triage.worker) : -1;
        if (!pool_wait(campaign->pool, WAIT_SECONDS, worker, err))
            return false;
    }
}

bool campaign_run(struct campaign *campaign, struct batch *batch, struct error *err)
{
    assert(!campaign->batch); /* Batches do not nest. */
    campaign->batch = batch;
    if (batch->cooperative)
        share_coverage(campaign);
    const bool ok = run_batch(campaign, batch, err);
    campaign->batch = NULL;
    return ok;
}
