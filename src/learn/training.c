/* Gives the learner a campaign as its objective, and writes down what it learns. */
#include "learn/training.h"

#include "learn/algorithm.h"
#include "store/heuristic_file.h"

struct training {
    struct campaign *campaign;
    const struct learner_settings *settings;
};

static void score(struct experiment *experiment, const struct trial_record *record)
{
    const struct trial_totals *totals = &record->totals;
    const bool cut = record->trial.seconds > 0 && totals->seconds >= record->trial.seconds;
    const double share = (double)MAX(totals->executions, 1) / (double)record->trial.executions;
    experiment->scored = record->finished;
    experiment->score = totals->covered;
    experiment->seconds = cut ? totals->seconds / share : totals->seconds;
}

static bool evaluate(void *context, struct series *series, struct error *err)
{
    const struct training *training = context;
    struct batch batch = {
        .records = memory_new(series->count, sizeof *batch.records),
        .count = series->count,
        .start_within = series->start_within,
        .essential = series->essential,
        .scores_only = true,
    };
    for (uint32_t i = 0; i < batch.count; i++) {
        const struct experiment *experiment = &series->experiments[i];
        batch.records[i] = (struct trial_record){
            .phase = series->phase,
            .round = series->round,
            .position = i,
            .trial = {STRATEGY_learned, experiment->heuristic, experiment->random_seed,
                      .executions = series->executions, .seconds = series->seconds}};
    }
    const bool ok = campaign_run(training->campaign, &batch, err);
    for (size_t i = 0; i < batch.count; i++) {
        score(&series->experiments[i], &batch.records[i]);
        trial_record_clear(&batch.records[i]);
    }
    free(batch.records);
    return ok;
}

static double seconds_left(void *context)
{
    const struct training *training = context;
    return campaign_seconds_left(training->campaign);
}

static void keep_size(void *context, uint32_t round, const struct round_size *size)
{
    const struct training *training = context;
    trial_log_put_round(training->campaign->store, round, size);
}

static bool recall_size(void *context, uint32_t round, struct round_size *size)
{
    const struct training *training = context;
    return trial_log_recall_round(training->campaign->store, round, size);
}

static json_t *round_json(const struct round_report *round)
{
    const struct distribution *samples = &round->samples;
    json_t *distribution = json_pack(
        "{sf sf sf sf sf so so}", "min", samples->min, "lower_quartile", samples->lower_quartile,
        "median", samples->median, "upper_quartile", samples->upper_quartile, "max", samples->max,
        "mean", json_rounded(samples->mean), "stddev", json_rounded(samples->stddev));
    return json_pack("{so so so so so so}", "samples", json_count(round->size.samples), "top",
                     json_count(round->size.top), "checks", json_count(round->size.checks),
                     "executions", json_count(round->size.executions), "distribution", distribution,
                     "best_mean",
                     round->size.checks ? json_rounded(round->best_mean) : json_null());
}

static json_t *account_json(const struct training *training, const struct learning *learning)
{
    const struct learner_settings *settings = training->settings;
    const bool checked = learning->best_round > 0;
    json_t *history = json_array();
    ARRAY_EACH(round, learning->rounds)
        json_array_append_new(history, round_json(round));
    return json_pack(
        "{so ss so so sb so so so}", "program",
        json_text(training->campaign->subject->command.argv[0]), "algorithm",
        learner_algorithm_name(settings->algorithm), "seed", json_count(settings->random_seed),
        "rounds", json_count(learning->rounds.count), "converged", learning->converged,
        "best_round", checked ? json_count(learning->best_round) : json_null(), "best_mean",
        checked ? json_rounded(learning->best_mean) : json_null(), "history", history);
}

static bool save(void *context, const struct learning *learning, struct error *err)
{
    const struct training *training = context;
    char *path = store_path(training->campaign->store, STORE_HEURISTIC);
    json_t *account = account_json(training, learning);
    const bool ok = heuristic_save(&learning->best, NULL, account, path, err);
    json_decref(account);
    free(path);
    return ok;
}

bool training_run(struct campaign *campaign, const struct learner_settings *settings,
                  json_t **account, struct error *err)
{
    struct training training = {campaign, settings};
    const struct objective objective = {
        &training, campaign->settings.jobs, evaluate, seconds_left, keep_size, recall_size, save,
    };
    struct round_size first_round;
    const bool saved_before = recall_size(&training, 1, &first_round) &&
                              folder_has(campaign->store->path, STORE_HEURISTIC);
    struct learning learning;
    bool ok = algorithm_run(settings, &objective, &learning, err);
    /* Each round has saved its result. An unchecked one must not replace an earlier command's. */
    if (ok && learning.rounds.count == 0 && !saved_before)
        ok = save(&training, &learning, err);
    *account = account_json(&training, &learning);
    ARRAY_FREE(learning.rounds);
    return ok;
}
