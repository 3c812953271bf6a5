/* Trial i has the same random seed under every strategy, which pairs the trials for Wilcoxon's
 * test. They run pair by pair, so a comparison that is cut short is only a smaller one. */
#include "learn/comparison.h"

#include "base/bitset.h"
#include "learn/random_seeds.h"

#include <math.h>

#define SETTING_TRIAL_SECONDS "seconds a trial"
static const double TIME_USED = 0.97; /* The rest is for starting and ending trials. */

/* A resumed comparison keeps the share that its first trials had. */
static double share_time(struct campaign *campaign, size_t trials)
{
    char *text = store_setting(campaign->store, SETTING_TRIAL_SECONDS);
    if (!text) {
        const double turns = ceil((double)trials / campaign->settings.jobs);
        text = memory_format("%.6f", campaign_seconds_left(campaign) * TIME_USED / turns);
        store_set(campaign->store, SETTING_TRIAL_SECONDS, text);
    }
    const double seconds = strtod(text, NULL);
    free(text);
    return fmax(seconds, 1e-6);
}

static bool all_finished(const struct trial_record *records, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!records[i].finished)
            return false;
    return true;
}

static void add_trial(struct standing *standing, uint32_t index, const struct trial_record *record,
                      uint64_t *united, size_t words)
{
    standing->coverage[index] = record->totals.covered;
    for (size_t i = 0; i < MIN(words, record->branches.count); i++)
        united[i] |= record->branches.items[i];
    ARRAY_EACH(finding, record->findings)
        standing->hits[*finding - 1]++;
}

/* `sets` holds `count` sets of `words` words each. */
static uint32_t count_exclusive(const uint64_t *sets, size_t count, size_t words, size_t own)
{
    size_t exclusive = 0;
    for (size_t word = 0; word < words; word++) {
        uint64_t alone = sets[own * words + word];
        for (size_t other = 0; other < count; other++)
            if (other != own)
                alone &= ~sets[other * words + word];
        exclusive += bitset_count(&alone, 1);
    }
    return (uint32_t)exclusive;
}

static void test_against_learned(struct comparison *comparison)
{
    const struct standing *learned = NULL;
    for (size_t i = 0; i < comparison->count; i++)
        if (comparison->standings[i].strategy == STRATEGY_learned)
            learned = &comparison->standings[i];
    for (size_t i = 0; learned && comparison->trials > 0 && i < comparison->count; i++) {
        struct standing *standing = &comparison->standings[i];
        standing->tested = standing != learned;
        standing->test =
            statistics_signed_rank(learned->coverage, standing->coverage, comparison->trials);
    }
}

void comparison_tally(struct comparison *comparison, const struct comparison_settings *settings,
                      const struct trial_record *records, uint32_t branch_count,
                      uint32_t finding_count)
{
    const size_t count = settings->strategies.count, words = bitset_words(branch_count);
    uint64_t *united = memory_new(count * words, sizeof *united);
    *comparison = (struct comparison){.count = count, .finding_count = finding_count};
    for (size_t i = 0; i < count; i++)
        comparison->standings[i] = (struct standing){
            .strategy = settings->strategies.items[i],
            .coverage = memory_new(settings->trials, sizeof(double)),
            .hits = memory_new(finding_count, sizeof(uint32_t)),
        };
    for (size_t trial = 0; trial < settings->trials; trial++) {
        const struct trial_record *row = &records[trial * count];
        if (!all_finished(row, count))
            continue;
        for (size_t i = 0; i < count; i++)
            add_trial(&comparison->standings[i], comparison->trials, &row[i], &united[i * words],
                      words);
        comparison->trials++;
    }
    for (size_t i = 0; i < count; i++) {
        struct standing *standing = &comparison->standings[i];
        standing->distribution = statistics_describe(standing->coverage, comparison->trials);
        standing->united = (uint32_t)bitset_count(&united[i * words], words);
        standing->exclusive = count_exclusive(united, count, words, i);
    }
    test_against_learned(comparison);
    free(united);
}

bool comparison_run(struct campaign *campaign, const struct comparison_settings *settings,
                    struct comparison *comparison, struct error *err)
{
    const struct strategy_list *strategies = &settings->strategies;
    const size_t count = strategies->count * settings->trials;
    const double seconds = settings->executions ? 0 : share_time(campaign, count);
    struct batch batch = {.records = memory_new(count, sizeof *batch.records), .count = count};
    for (size_t i = 0; i < count; i++) {
        const uint32_t trial = (uint32_t)(i / strategies->count);
        batch.records[i] = (struct trial_record){
            .phase = PHASE_compare,
            .position = trial,
            .trial = {strategies->items[i % strategies->count], settings->heuristic,
                      random_seed_for_testing(settings->random_seed, trial),
                      .executions = settings->executions, .seconds = seconds}};
        if (strategy_has_heuristic(batch.records[i].trial.strategy))
            batch.records[i].trial.model = settings->model;
    }
    const bool ok = campaign_run(campaign, &batch, err);
    comparison_tally(comparison, settings, batch.records, campaign->subject->program.branch_count,
                     campaign->results.finding_count);
    comparison->trial_seconds = seconds;
    batch_free(&batch);
    return ok;
}

void comparison_free(struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->count; i++) {
        free(comparison->standings[i].coverage);
        free(comparison->standings[i].hits);
    }
}
