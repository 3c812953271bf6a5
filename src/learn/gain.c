/* The trials of a pair have one random seed. They take turns to go first, so that a machine that
 * grows slower favours neither. */
#include "learn/gain.h"

#include "learn/random_seeds.h"
#include "learn/statistics.h"

#include <float.h>
#include <math.h>

static const double TIME_USED = 0.95; /* The rest is for starting and ending trials. */
/* Shorter trials say little of a real campaign, so there are fewer before there are such. */
static const double TELLING_SECONDS = 5;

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
    if (gain->pairs >= GAIN_FEWEST_PAIRS) {
        const struct distribution difference = statistics_describe(differences, gain->pairs);
        gain->plain = plain_sum / gain->pairs;
        gain->learned = gain->plain + difference.mean;
        gain->margin = statistics_margin(&difference);
    } else {
        gain->pairs = 0;
    }
    free(differences);
}

bool gain_measure(struct campaign *campaign, const struct trial *plain, const struct trial *learned,
                  uint32_t pairs, struct gain *gain, struct error *err)
{
    const uint32_t jobs = campaign->settings.jobs;
    const bool is_timed = isfinite(campaign->deadline);
    const double left = campaign_seconds_left(campaign) * TIME_USED;
    if (is_timed)
        pairs = MAX((uint32_t)fmin(pairs, left / TELLING_SECONDS * jobs / 2), jobs / 2);
    pairs = MAX(pairs, GAIN_FEWEST_PAIRS);
    *gain = is_timed ? (struct gain){.seconds = fmax(left / ceil(2.0 * pairs / jobs), DBL_MIN)}
                     : (struct gain){.executions = plain->executions};
    struct batch batch = {.count = 2 * (size_t)pairs, .scores_only = true};
    batch.records = memory_new(batch.count, sizeof *batch.records);
    for (uint32_t i = 0; i < batch.count; i++) {
        const bool is_learned = i % 2;
        /* An earlier command's timed trials had another share of time, and must not be recalled. */
        const uint32_t position = (is_timed ? campaign->past.trials : 0) + i / 2;
        struct trial trial = is_learned ? *learned : *plain;
        trial.random_seed = random_seed_for_testing(trial.random_seed, position);
        trial.executions = gain->executions;
        trial.seconds = gain->seconds;
        batch.records[index_of(i / 2, is_learned)] = (struct trial_record){
            trial, .premises = is_learned, .phase = PHASE_gain, .position = position};
    }
    const bool ok = campaign_run(campaign, &batch, err);
    tally(gain, batch.records, pairs);
    batch_free(&batch);
    return ok;
}
