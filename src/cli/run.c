/* pathsmith run: one trial; or, when time is the only limit, one on each worker. */
#include "cli/run.h"

#include "base/bitset.h"
#include "cli/initial.h"
#include "cli/ranks.h"
#include "cli/targets.h"
#include "cli/terminal.h"
#include "learn/random_seeds.h"
#include "store/heuristic_file.h"

static enum strategy_kind strategy_of_run(const struct options *options)
{
    return options->strategies.items[0];
}

/* A timed run that is resumed goes on with new random seeds, from the tests that it has. */
static bool take_up_tests(struct invocation *invocation, struct error *err)
{
    return invocation->campaign.results.test_count == 0 ||
           initial_load(&invocation->subject, NULL, invocation->store.path,
                        invocation->options->random_seed, err);
}

/* The first there is of: that of --heuristic, of a timed run that is resumed, of an -i. But such a
 * run goes on with its own model. */
static bool take_up_heuristic(struct invocation *invocation, struct error *err)
{
    const struct options *options = invocation->options;
    struct heuristic heuristic = heuristic_builtin;
    struct saved_model model = {0};
    bool ok = options->executions || earlier_inherit(options->out, &heuristic, &model, err);
    ARRAY_EACH(path, options->initial)
        ok = ok && (options->heuristic || earlier_inherit(*path, &heuristic, &model, err));
    if (!options->heuristic)
        invocation->heuristic = heuristic;
    if (model.bytes.count)
        SWAP(invocation->model, model);
    saved_model_free(&model);
    return ok;
}

/* So what was learned passes down a row of campaigns, along with their tests. */
static bool hand_on_heuristic(const struct invocation *invocation, const struct saved_model *model,
                              struct error *err)
{
    char *path = store_path(&invocation->store, STORE_HEURISTIC);
    const bool ok = heuristic_save(&invocation->heuristic, model, NULL, path, err);
    free(path);
    return ok;
}

/* A short trial that is added to a longer campaign has learned less than that. */
static bool keep_model(void *context, const struct saved_model *model, struct error *err)
{
    const struct invocation *invocation = context;
    const uint64_t budget = invocation->options->executions;
    return (budget && invocation->campaign.past.executions > budget) ||
           hand_on_heuristic(invocation, model, err);
}

static bool begin_learning(struct invocation *invocation, json_t *report, struct error *err)
{
    char *path = store_path(&invocation->store, STORE_HEURISTIC);
    json_object_set_new(report, "heuristic", json_text(path));
    free(path);
    return take_up_heuristic(invocation, err) &&
           ((invocation->options->executions &&
             folder_has(invocation->store.path, STORE_HEURISTIC)) ||
            hand_on_heuristic(invocation, &invocation->model, err));
}

/* A trial that has finished answers for no other targets, focus or change, and no other dictionary.
 */
static uint64_t hash_premises(const struct subject *subject)
{
    uint64_t hash = dictionary_hash(&subject->program.user_tokens);
    ARRAY_EACH(goal, subject->goals)
        hash = hash_combine(hash, hash_bytes(goal->items, goal->count * sizeof *goal->items));
    if (subject->scope)
        hash = hash_combine(hash,
                            hash_bytes(subject->scope, bitset_words(subject->program.branch_count) *
                                                           sizeof *subject->scope));
    ARRAY_EACH(site, subject->change.sites)
        hash = hash_combine(~hash, hash_bytes(site->items, site->count * sizeof *site->items));
    return hash;
}

/* An input that is left unexamined would fail the run, though it may be old, or misuse. So
 * the trials end early enough for triage to catch up. 0 if they have no limit of their own. */
static double trial_seconds(const struct invocation *invocation)
{
    static const double SHARE = 0.05, LEAST_KEPT = 0.4, MOST_KEPT = 15;
    const struct options *options = invocation->options;
    const double left = campaign_seconds_left(&invocation->campaign);
    const double kept = MIN(MAX(SHARE * options->seconds, LEAST_KEPT), MOST_KEPT);
    return options->awaits_triage && !options->executions ? MAX(left - kept, left / 2) : 0;
}

static bool run_trials(struct invocation *invocation, struct error *err)
{
    const struct options *options = invocation->options;
    struct campaign *campaign = &invocation->campaign;
    const bool endless = options->executions == 0;
    struct batch batch = {.count = endless ? campaign->settings.jobs : 1,
                          .cooperative = strategy_of_run(options) == STRATEGY_automatic,
                          .keep_model = keep_model,
                          .context = invocation};
    batch.records = memory_new(batch.count, sizeof *batch.records);
    for (uint32_t i = 0; i < batch.count; i++) {
        const uint32_t position = endless ? campaign->past.trials + i : 0;
        batch.records[i] = (struct trial_record){
            .phase = PHASE_run,
            .position = position,
            .premises = hash_premises(&invocation->subject),
            .trial = {strategy_of_run(options), invocation->heuristic,
                      random_seed_for_testing(options->random_seed, position),
                      .executions = options->executions, .seconds = trial_seconds(invocation),
                      .omitted = options->omitted, .model = &invocation->model,
                      .tells_model = batch.cooperative && i < MOST_MODELS &&
                                     !(options->omitted.parts & 1u << PART_adaptation)}};
    }
    const bool ok = campaign_run(campaign, &batch, err);
    batch_free(&batch);
    return ok;
}

/* The one trial of -n runs at rank 0. */
static bool update_ranks(const struct invocation *invocation, struct error *err)
{
    const struct cluster *cluster = invocation->cluster;
    const struct subject *subject = &invocation->subject;
    if (!cluster)
        return true;
    const bool are_idle = invocation->options->executions > 0;
    if (are_idle && cluster->size > 1)
        terminal_note(
            "warning: this is one trial, so only rank 0 works; give -t, and no -n, to use "
            "all %u ranks",
            cluster->size);
    return ranks_update(cluster, subject,
                        are_idle || subject->initial.count == invocation->given_inputs, err);
}

static void warn_of_missed_offers(const struct pool *pool)
{
    const uint64_t missed = pool_missed_offers(pool);
    if (missed)
        terminal_note("warning: workers fell so far behind that they left out shared inputs (%s in "
                      "all); no test is lost",
                      label_count(missed).text);
}

static bool run(struct invocation *invocation, json_t *report, struct error *err)
{
    const struct options *options = invocation->options;
    const enum strategy_kind strategy = strategy_of_run(options);
    if (options->heuristic && !options_given(options, "strategy"))
        terminal_note("--heuristic alone runs the strategy learned; add -s auto to give it to the "
                      "default one, which mostly covers more");
    const bool inherits =
        strategy == STRATEGY_automatic && !(options->omitted.parts & 1u << PART_learning);
    const bool ok = (options->executions || take_up_tests(invocation, err)) &&
                    (!inherits || begin_learning(invocation, report, err)) &&
                    update_ranks(invocation, err) && run_trials(invocation, err) &&
                    (!options->sync || sync_finish(&invocation->sync, &invocation->campaign, err));
    warn_of_missed_offers(invocation->campaign.pool);
    json_object_set_new(report, "strategy", json_string(strategy_name(strategy)));
    if (options->sync)
        json_object_set_new(report, "imported", json_count(invocation->sync.imported));
    if (options->targets.count)
        json_object_set_new(
            report, "targets",
            targets_json(&options->targets, &invocation->subject, &invocation->store));
    return ok;
}

static bool choose_strategy(struct options *options, struct error *err)
{
    static const char *const for_auto[] = {"target", "focus", "diff", "against", "sync", "without"};
    struct strategy_list *strategies = &options->strategies;
    if (strategies->count == 0)
        value_add_strategy(strategies, options->heuristic ? STRATEGY_learned : STRATEGY_automatic);
    if (strategies->count > 1)
        return FAIL(err, "run takes one strategy; use `pathsmith compare` for several");
    const enum strategy_kind strategy = strategy_of_run(options);
    if (strategy == STRATEGY_automatic)
        return true;
    for (size_t i = 0; i < LENGTH(for_auto); i++)
        if (options_given(options, for_auto[i]))
            return FAIL(err, "--%s is for the strategy auto, not %s; give -s auto", for_auto[i],
                        strategy_name(strategy));
    return !options->heuristic || strategy == STRATEGY_learned ||
           FAIL(err, "--heuristic is for the strategies learned and auto, not %s; leave it out",
                strategy_name(strategy));
}

static bool complete_options(struct options *options, struct error *err)
{
    invocation_prefer_time(options);
    options->awaits_triage |= options->against != NULL;
    if (options->failing_kinds >> OUTCOME_DIFFERENCE & 1 && !options->against)
        return FAIL(err, "--fail-on difference needs an old build to differ from; give --against");
    return choose_strategy(options, err);
}

bool run_campaign(struct options *options, json_t *report, struct error *err)
{
    return complete_options(options, err) && invocation_perform(options, run, report, err);
}

enum status verb_run(struct options *options, struct error *err)
{
    return complete_options(options, err) ? invocation_conduct(options, run, err) : STATUS_ERROR;
}
