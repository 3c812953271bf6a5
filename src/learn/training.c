/* Gives the learner a campaign as its objective, and writes down what it learns. */
#include "learn/training.h"

#include "learn/account.h"
#include "learn/algorithm.h"
#include "learn/random_seeds.h"
#include "store/heuristic_file.h"

#include <math.h>

static const double MODEL_SHARE = 0.1, GAIN_SHARE = 0.15; /* Of a time limit. */
enum { ROUNDS_A_MODEL_TRIAL = 4 }; /* Without one, so many earn it the budget of another trial. */

struct training {
    struct campaign *campaign;
    const struct learner_settings *settings;
    double reserve; /* The seconds that the rounds leave for the rest. */
    struct learning learning;
    struct gain gain;
    /* What the store has, or is to have. The account is NULL until it has any. */
    struct heuristic heuristic;
    struct saved_model model;
    json_t *account;
};

/* The objective */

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
    for (size_t i = 0; i < batch.count; i++)
        score(&series->experiments[i], &batch.records[i]);
    batch_free(&batch);
    return ok;
}

static double seconds_left(void *context)
{
    const struct training *training = context;
    return fmax(campaign_seconds_left(training->campaign) - training->reserve, 0);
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

/* The store */

static bool save(struct training *training, struct error *err)
{
    char *path = store_path(training->campaign->store, STORE_HEURISTIC);
    json_decref(training->account);
    training->account = account_json(training->campaign->subject->command.argv[0],
                                     training->settings, &training->learning, &training->gain);
    training->heuristic = training->learning.best;
    const bool ok =
        heuristic_save(&training->heuristic, &training->model, training->account, path, err);
    free(path);
    return ok;
}

static bool load(struct training *training, struct error *err)
{
    char *path = store_path(training->campaign->store, STORE_HEURISTIC);
    const bool ok = heuristic_load(&training->heuristic, &training->model, path, err);
    json_t *file = json_load_file(path, 0, NULL);
    json_decref(training->account);
    training->account = json_incref(json_object_get(file, "learned"));
    if (!json_object_get(training->account, "gain"))
        json_object_set_new(training->account, "gain", json_null());
    json_decref(file);
    free(path);
    return ok;
}

/* A resumed campaign goes through its old rounds again, and may be stopped among them. */
static bool is_behind(const struct training *training)
{
    return (double)training->learning.rounds.count < json_number_at(training->account, "rounds");
}

static bool round_ended(void *context, const struct learning *learning, struct error *err)
{
    struct training *training = context;
    const bool is_stored =
        training->account &&
        (double)learning->rounds.count == json_number_at(training->account, "rounds") &&
        heuristic_hash(&learning->best) == heuristic_hash(&training->heuristic);
    return is_behind(training) || is_stored || save(training, err);
}

/* After the rounds */

static bool keep_model(void *context, const struct saved_model *model, struct error *err)
{
    struct training *training = context;
    ARRAY_ASSIGN(training->model.bytes, model->bytes.items, model->bytes.count);
    return save(training, err);
}

/* Against the clock, all workers go on from the stored model. Otherwise it is trained only once, by
 * one trial, which gives the same however often it is stopped and begun again. */
static bool train_model(struct training *training, const struct saved_model *given,
                        struct error *err)
{
    struct campaign *campaign = training->campaign;
    const struct learner_settings *settings = training->settings;
    const bool is_timed = isfinite(campaign->deadline);
    if (!is_timed && trial_log_has_had(campaign->store, PHASE_model))
        return true;
    const struct saved_model *from = is_timed ? &training->model : given;
    struct saved_model start = {0};
    ARRAY_ASSIGN(start.bytes, from->bytes.items, from->bytes.count);
    struct trial trial = {STRATEGY_automatic, training->heuristic, .model = &start};
    if (is_timed)
        trial.seconds = campaign_seconds_left(campaign) * MODEL_SHARE / (MODEL_SHARE + GAIN_SHARE);
    else
        trial.executions = settings->size.executions *
                           (1 + training->learning.rounds.count / ROUNDS_A_MODEL_TRIAL);
    struct batch batch = {.count = is_timed ? campaign->settings.jobs : 1,
                          .scores_only = true,
                          .keep_model = keep_model,
                          .context = training};
    batch.records = memory_new(batch.count, sizeof *batch.records);
    for (uint32_t i = 0; i < batch.count; i++) {
        const uint32_t position = is_timed ? campaign->past.trials + i : 0;
        trial.random_seed =
            random_seed_for_learning(settings->random_seed, PHASE_model, 0, position);
        trial.tells_model = i < MOST_MODELS;
        batch.records[i] = (struct trial_record){trial, .phase = PHASE_model, .position = position};
    }
    const bool ok = campaign_run(campaign, &batch, err);
    batch_free(&batch);
    saved_model_free(&start);
    return ok;
}

/* Of the model as its file has it, which is how it will be used. */
static bool measure_gain(struct training *training, const struct trial *plain, struct error *err)
{
    struct trial learned = *plain;
    learned.heuristic = training->heuristic;
    learned.model = &training->model;
    return load(training, err) &&
           gain_measure(training->campaign, plain, &learned, training->settings->size.checks,
                        &training->gain, err) &&
           (!training->gain.pairs || save(training, err));
}

bool training_run(struct campaign *campaign, const struct learner_settings *settings,
                  const struct trial *plain, const struct saved_model *model, json_t **account,
                  struct error *err)
{
    const bool evolves = settings->algorithm == ALGORITHM_evolve;
    struct training training = {.campaign = campaign, .settings = settings};
    const struct objective objective = {
        &training,   campaign->settings.jobs, evaluate, seconds_left, keep_size, recall_size,
        round_ended,
    };
    if (evolves && isfinite(campaign->deadline))
        training.reserve = (MODEL_SHARE + GAIN_SHARE) * campaign_seconds_left(campaign);
    ARRAY_ASSIGN(training.model.bytes, model->bytes.items, model->bytes.count);
    struct round_size first_round;
    const bool saved_before = recall_size(&training, 1, &first_round) &&
                              folder_has(campaign->store->path, STORE_HEURISTIC);
    bool ok = (!saved_before || load(&training, err)) &&
              algorithm_run(settings, &objective, &training.learning, err) &&
              (training.account || save(&training, err));
    if (ok && evolves && training.learning.rounds.count && !is_behind(&training))
        ok = train_model(&training, model, err) && measure_gain(&training, plain, err);
    *account = training.account;
    ARRAY_FREE(training.learning.rounds);
    saved_model_free(&training.model);
    return ok;
}
