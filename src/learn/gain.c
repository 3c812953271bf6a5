/* The trials of a pair have one random seed. They take turns to go first, so that a machine that
 * grows slower favours neither. */
#include "learn/gain.h"

#include "learn/random_seeds.h"
#include "learn/statistics.h"

#include <float.h>
#include <math.h>

static const double TIME_USED = 0.95; /* The rest is for starting and ending trials. */
/* Shorter trials say little of a real campaign, so there are fewer before there are such. */
static const double TELLING_SECONDS = 5, FEWEST_PAIRS = 5;

static size_t index_of(size_t pair, bool is_learned)
{
    return 2 * pair + (pair + is_learned) % 2;
}

/* The campaign's deadline may have cut the last. */
static bool is_whole(const struct trial_record *record)
{
    return record->finished && (record->totals.conclusion ||
                                record->totals.seconds >= TIME_USED * record->trial.seconds);
}

static void tally(struct gain *gain, const struct trial_record *records, uint32_t pairs)
{
    double *differences = memory_new(pairs, sizeof *differences), plain_sum = 0;
    for (uint32_t pair = 0; pair < pairs; pair++) {
        const struct trial_record *plain = &records[index_of(pair, false)],
                                  *learned = &records[index_of(pair, true)];
        if (!is_whole(plain) || !is_whole(learned))
            continue;
        plain_sum += plain->totals.covered;
        differences[gain->pairs++] = (double)learned->totals.covered - plain->totals.covered;
    }
    const struct distribution difference = statistics_describe(differences, gain->pairs);
    gain->plain = plain_sum / MAX(gain->pairs, 1);
    gain->learned = gain->plain + difference.mean;
    gain->margin = gain->pairs >= 2 ? statistics_margin(&difference) : INFINITY;
    free(differences);
}

bool gain_measure(struct campaign *campaign, struct trial learned, uint32_t pairs,
                  struct gain *gain, struct error *err)
{
    const uint32_t jobs = campaign->settings.jobs;
    const bool is_timed = isfinite(campaign->deadline);
    if (is_timed) {
        const double left = campaign_seconds_left(campaign) * TIME_USED;
        const double fitting = fmax(left / TELLING_SECONDS * jobs / 2, FEWEST_PAIRS);
        pairs = MAX((uint32_t)fmin(pairs, fitting), jobs / 2);
        learned.executions = 0;
        learned.seconds = fmax(left / ceil(2.0 * pairs / jobs), DBL_MIN);
    }
    *gain = (struct gain){.executions = learned.executions, .seconds = learned.seconds};
    struct batch batch = {memory_new(2 * (size_t)pairs, sizeof *batch.records), 2 * (size_t)pairs,
                          .scores_only = true};
    for (uint32_t pair = 0; pair < pairs; pair++) {
        /* An earlier command's timed trials had another share of time, and must not be recalled. */
        const uint32_t position = (is_timed ? campaign->past.trials : 0) + pair;
        struct trial_record record = {learned, .phase = PHASE_gain, .position = position};
        record.trial.random_seed = random_seed_for_testing(learned.random_seed, position);
        batch.records[index_of(pair, true)] = record;
        record.trial.heuristic = heuristic_builtin;
        record.trial.model = NULL;
        record.premises = 1; /* In case nothing was learned. */
        batch.records[index_of(pair, false)] = record;
    }
    const bool ok = campaign_run(campaign, &batch, err);
    tally(gain, batch.records, pairs);
    for (size_t i = 0; i < batch.count; i++)
        trial_record_clear(&batch.records[i]);
    free(batch.records);
    return ok;
}
