#include "campaign/triage_job.h"

#include "base/clock.h"

#include <assert.h>
#include <math.h>

static const double MOMENT = 0.25;           /* In seconds. */
static const double MINIMISING_SHARE = 0.01; /* Of a time limit, for each finding. */

void triage_job_init(struct triage_job *job, struct results *results, double seconds)
{
    *job = (struct triage_job){
        .results = results,
        .worker.subject = results->subject,
        .minimising_seconds = seconds > 0 ? fmax(seconds * MINIMISING_SHARE, 2 * MOMENT) : INFINITY,
    };
}

void triage_job_free(struct triage_job *job)
{
    triage_worker_stop(&job->worker, job->state == TRIAGE_CLOSED ? MOMENT : 0);
    ARRAY_FREE(job->original);
    ARRAY_FREE(job->branches);
    ARRAY_FREE(job->finding.input);
}

static void enter(struct triage_job *job, enum triage_state state)
{
    job->state = state;
    job->asked = clock_now();
}

static bool set_aside(struct triage_job *job, struct error *err)
{
    enter(job, TRIAGE_CLOSED);
    job->was_set_aside = true;
    return results_set_aside(job->results, &job->offer, CONFIRMATION_PENDING, err);
}

static bool conclude(struct triage_job *job, struct error *err)
{
    enter(job, TRIAGE_CLOSED);
    return results_settle(job->results, &job->offer, &job->finding, &job->finding_id, err);
}

static void take_offer(struct triage_job *job, const struct offer *offer)
{
    ARRAY_ASSIGN(job->original, offer->input.items, offer->input.count);
    ARRAY_ASSIGN(job->branches, offer->branches, offer->branch_count);
    job->offer = *offer;
    job->offer.input = job->original;
    job->offer.branches = job->branches.items;
}

bool triage_job_open(struct triage_job *job, const struct offer *offer, double cutoff,
                     struct error *err)
{
    assert(job->state == TRIAGE_CLOSED && (offer->suspected || outcome_is_finding(offer->outcome)));
    job->was_set_aside = false;
    if (results_recognises(job->results, offer, &job->finding_id))
        return true;
    take_offer(job, offer);
    job->finding_id = 0;
    if (clock_now() >= cutoff)
        return set_aside(job, err);
    triage_worker_examine(&job->worker, &offer->input,
                          offer->outcome == OUTCOME_DIFFERENCE ? SUSPECTED_DIFFERENCE
                                                               : offer->suspected);
    enter(job, TRIAGE_EXAMINING);
    return true;
}

static bool on_diagnosis(struct triage_job *job, double cutoff, struct error *err)
{
    const struct diagnosis *diagnosis = &job->finding.diagnosis;
    if (isfinite(cutoff) || !outcome_is_finding(diagnosis->outcome) ||
        results_know_cause(job->results, diagnosis))
        return conclude(job, err);
    triage_worker_minimise(&job->worker, (struct effort){.seconds = job->minimising_seconds});
    enter(job, TRIAGE_MINIMISING);
    return true;
}

static bool is_out_of_time(const struct triage_job *job, double cutoff)
{
    return isfinite(cutoff) && clock_now() >= fmin(cutoff, job->asked + MOMENT);
}

bool triage_job_advance(struct triage_job *job, double cutoff, struct error *err)
{
    assert(job->state != TRIAGE_CLOSED);
    struct finding *finding = &job->finding;
    const enum triage_answer answer =
        triage_worker_poll(&job->worker, &finding->input, &finding->diagnosis);
    if (answer == TRIAGE_WORKER_BUSY && !is_out_of_time(job, cutoff))
        return true;
    if (answer == TRIAGE_WORKER_BUSY)
        triage_worker_stop(&job->worker, 0);
    if (job->state == TRIAGE_EXAMINING)
        return answer == TRIAGE_WORKER_DONE ? on_diagnosis(job, cutoff, err) : set_aside(job, err);
    return conclude(job, err);
}
