#include "campaign/inquest.h"

#include "base/clock.h"

#include <math.h>

static const double MOMENT = 0.25; /* In seconds. */

void inquest_init(struct inquest *inquest, struct results *results)
{
    *inquest = (struct inquest){.results = results, .examiner.subject = results->subject};
}

void inquest_free(struct inquest *inquest)
{
    examiner_stop(&inquest->examiner, inquest->stage == INQUEST_CLOSED ? MOMENT : 0);
    ARRAY_FREE(inquest->original);
    ARRAY_FREE(inquest->branches);
    ARRAY_FREE(inquest->finding.input);
}

static void enter(struct inquest *inquest, enum inquest_stage stage)
{
    inquest->stage = stage;
    inquest->asked = clock_now();
}

static bool set_aside(struct inquest *inquest, struct error *err)
{
    enter(inquest, INQUEST_CLOSED);
    inquest->was_set_aside = true;
    return results_set_aside(inquest->results, &inquest->offer, CONFIRMATION_PENDING, err);
}

static bool conclude(struct inquest *inquest, struct error *err)
{
    enter(inquest, INQUEST_CLOSED);
    return results_settle(inquest->results, &inquest->offer, &inquest->finding, &inquest->finding_id,
                         err);
}

static void take_offer(struct inquest *inquest, const struct offer *offer)
{
    ARRAY_ASSIGN(inquest->original, offer->input.items, offer->input.count);
    ARRAY_ASSIGN(inquest->branches, offer->branches, offer->branch_count);
    inquest->offer = *offer;
    inquest->offer.input = inquest->original;
    inquest->offer.branches = inquest->branches.items;
}

bool inquest_open(struct inquest *inquest, const struct offer *offer, double cutoff,
                  struct error *err)
{
    inquest->was_set_aside = false;
    if (results_recognises(inquest->results, offer, &inquest->finding_id))
        return true;
    take_offer(inquest, offer);
    inquest->finding_id = 0;
    if (clock_now() >= cutoff)
        return set_aside(inquest, err);
    examiner_examine(&inquest->examiner, &offer->input);
    enter(inquest, INQUEST_EXAMINING);
    return true;
}

static bool on_diagnosis(struct inquest *inquest, double cutoff, struct error *err)
{
    const struct diagnosis *diagnosis = &inquest->finding.diagnosis;
    if (isfinite(cutoff) || !outcome_is_finding(diagnosis->outcome) ||
        results_find_cause(inquest->results, diagnosis))
        return conclude(inquest, err);
    examiner_minimise(&inquest->examiner, EFFORT_FIRST);
    enter(inquest, INQUEST_MINIMISING);
    return true;
}

static bool is_out_of_time(const struct inquest *inquest, double cutoff)
{
    return isfinite(cutoff) && clock_now() >= fmin(cutoff, inquest->asked + MOMENT);
}

bool inquest_advance(struct inquest *inquest, double cutoff, struct error *err)
{
    struct finding *finding = &inquest->finding;
    const enum examiner_answer answer =
        examiner_hear(&inquest->examiner, &finding->input, &finding->diagnosis);
    if (answer == EXAMINER_BUSY && !is_out_of_time(inquest, cutoff))
        return true;
    if (answer == EXAMINER_BUSY)
        examiner_stop(&inquest->examiner, 0);
    if (inquest->stage == INQUEST_EXAMINING)
        return answer == EXAMINER_DONE ? on_diagnosis(inquest, cutoff, err)
                                       : set_aside(inquest, err);
    return conclude(inquest, err);
}
