/* No trial is running, so this simply waits for the triage worker. */
#include "campaign/review.h"

#include "base/clock.h"
#include "store/test.h"

#include <math.h>
#include <poll.h>

enum { WAIT_MILLISECONDS = 50 };

void review_begin(struct review *review, struct campaign *campaign)
{
    *review =
        (struct review){campaign, .deadline = clock_now() + campaign_seconds_left(campaign) / 2};
}

void review_end(struct review *review)
{
    ARRAY_FREE(review->finding.input);
}

static bool has_time(const struct review *review)
{
    return campaign_may_go_on(review->campaign) && clock_now() < review->deadline;
}

static bool await_answer(struct review *review)
{
    struct triage_worker *worker = &review->campaign->triage.worker;
    do {
        poll(&(struct pollfd){triage_worker_descriptor(worker), POLLIN, 0}, 1, WAIT_MILLISECONDS);
        const enum triage_answer answer =
            triage_worker_poll(worker, &review->finding.input, &review->finding.diagnosis);
        if (answer != TRIAGE_WORKER_BUSY)
            return answer == TRIAGE_WORKER_DONE;
    } while (has_time(review));
    triage_worker_stop(worker, 0);
    return false;
}

static bool examine(struct review *review, const struct input *input, suspicion suspected)
{
    if (!has_time(review))
        return false;
    triage_worker_examine(&review->campaign->triage.worker, input, suspected);
    return await_answer(review);
}

/* False also if the user has removed the folder's input. */
static bool examine_folder(struct review *review, const char *name, const json_t *finding,
                           struct input *input)
{
    const struct campaign *campaign = review->campaign;
    char *path = store_path(campaign->store, name);
    const bool is_read = test_read_input(path, &campaign->subject->command.layout, input);
    free(path);
    return is_read &&
           examine(review, input,
                   finding_is(finding, OUTCOME_DIFFERENCE) ? SUSPECTED_DIFFERENCE : ANY_SUSPICION);
}

static struct offer offer_of(const struct review *review, const struct input *input)
{
    const struct trial_log_past *past = &review->campaign->past;
    return (struct offer){*input, .executions = past->executions, .seconds = past->seconds};
}

typedef bool finding_step(struct review *review, const char *name, const json_t *finding,
                          struct error *err);

static bool for_each_in(struct review *review, const char *folder, finding_step *step,
                        struct error *err)
{
    json_t *findings = finding_list(review->campaign->store->path, folder);
    bool ok = true;
    for (void *it = json_object_iter(findings); ok && it; it = json_object_iter_next(findings, it))
        ok = step(review, json_object_iter_key(it), json_object_iter_value(it), err);
    json_decref(findings);
    return ok;
}

/* One that does not repeat stays as it is. */
static bool repeats(struct review *review, const char *name, const json_t *finding,
                    struct input *input)
{
    return examine_folder(review, name, finding, input) &&
           finding_is(finding, review->finding.diagnosis.outcome);
}

static bool renew(struct review *review, const char *name, const json_t *finding, struct error *err)
{
    struct input input = {0};
    const bool is_due =
        !json_text_at(finding, "fingerprint") && repeats(review, name, finding, &input);
    review->finding.diagnosis.is_minimal = json_flag_at(finding, "minimised");
    const bool ok =
        !is_due || results_revise(&review->campaign->results, name, &input, &review->finding, err);
    ARRAY_FREE(input);
    return ok;
}

/* A run that was only slow, or only seemed to leak or to differ, is no fault. Any other stays,
 * since it may go wrong only now and then. */
static bool confirm(struct review *review, const char *name, const json_t *finding,
                    struct error *err)
{
    struct results *results = &review->campaign->results;
    struct input input = {0};
    uint32_t id;
    bool ok = true;
    if (examine_folder(review, name, finding, &input)) {
        const struct offer offer = offer_of(review, &input);
        const bool is_finding = outcome_is_finding(review->finding.diagnosis.outcome);
        if (is_finding)
            ok = results_keep_finding(results, &offer, &review->finding, &id, err);
        if (!is_finding && !review->finding.diagnosis.has_slept &&
            !finding_may_be_harmless(finding))
            ok = finding_mark_unrepeated(results->store->path, name, err);
        else if (ok)
            results_drop_unconfirmed(results, name);
    }
    ARRAY_FREE(input);
    return ok;
}

bool review_loose_ends(struct review *review, struct error *err)
{
    return for_each_in(review, STORE_FINDINGS, renew, err) &&
           for_each_in(review, STORE_UNCONFIRMED, confirm, err);
}

bool review_input(struct review *review, const struct input *input, struct review_result *result,
                  struct error *err)
{
    *result = (struct review_result){.is_given = examine(review, input, ANY_SUSPICION)};
    if (!result->is_given)
        return true;
    const struct offer offer = offer_of(review, input);
    result->outcome = review->finding.diagnosis.outcome;
    return !outcome_is_finding(result->outcome) ||
           results_keep_finding(&review->campaign->results, &offer, &review->finding,
                                &result->finding_id, err);
}

static bool minimise(struct review *review, const char *name, const json_t *finding,
                     struct error *err)
{
    struct input input = {0};
    const char *fingerprint = json_text_at(finding, "fingerprint");
    const bool is_due = !json_flag_at(finding, "minimised") &&
                        repeats(review, name, finding, &input) &&
                        (!review->finding.diagnosis.object.name[0] || !fingerprint ||
                         strcmp(fingerprint, review->finding.diagnosis.fingerprint) == 0);
    if (is_due)
        triage_worker_minimise(&review->campaign->triage.worker, (struct effort){true, INFINITY});
    const bool ok = !is_due || !await_answer(review) ||
                    results_revise(&review->campaign->results, name, &input, &review->finding, err);
    ARRAY_FREE(input);
    return ok;
}

bool review_minimise(struct review *review, struct error *err)
{
    return for_each_in(review, STORE_FINDINGS, minimise, err) &&
           for_each_in(review, STORE_DIFFERENCES, minimise, err);
}
