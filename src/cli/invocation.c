/* The frame of a campaign: check everything, open the folder, do the verb's work, and report. */
#include "cli/invocation.h"

#include "base/clock.h"
#include "cli/caveats.h"
#include "cli/ranks.h"
#include "cli/settings.h"
#include "cli/setup.h"
#include "cli/summary.h"
#include "cli/terminal.h"
#include "cli/tokens.h"
#include "store/heuristic_file.h"
#include "store/overview.h"

#include <sched.h>

void invocation_prefer_time(struct options *options)
{
    if (options_given(options, "time") && !options_given(options, "executions"))
        options->executions = 0;
}

static uint32_t core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint32_t)CPU_COUNT(&cores) : 1;
}

static uint32_t job_count(const struct invocation *invocation)
{
    const uint32_t jobs = invocation->options->jobs;
    return invocation->cluster ? MAX(jobs, 1) * invocation->cluster->size
           : jobs              ? jobs
                               : core_count();
}

static bool is_lost(const struct cluster *cluster)
{
    return cluster && cluster_is_lost(cluster);
}

static bool watch(void *context, struct campaign *campaign)
{
    struct invocation *invocation = context;
    progress_update(&invocation->progress, campaign);
    if (invocation->options->sync)
        sync_exchange(&invocation->sync, campaign);
    return !terminal_interrupted() && !is_lost(campaign->settings.cluster);
}

/* The trials of learn and compare are measured against each other, and start only from tests. */
static bool look_back(struct invocation *invocation, json_t *results, struct error *err)
{
    struct subject *subject = invocation->options->verb == VERB_run ? &invocation->subject : NULL;
    struct review review;
    review_begin(&review, &invocation->campaign);
    const bool ok = review_loose_ends(&review, err) &&
                    earlier_review(&invocation->earlier, &review, subject, results, err) &&
                    review_minimise(&review, err);
    review_end(&review);
    return ok;
}

static bool work_in_store(struct invocation *invocation, invocation_work *work, double started,
                          json_t *report, struct error *err)
{
    const struct options *options = invocation->options;
    const struct campaign_settings settings = {
        job_count(invocation),
        started,
        options->seconds - diff_option_seconds(options),
        watch,
        invocation,
        invocation->cluster,
    };
    json_t *results = json_object();
    setup_warn_of_gaps(options);
    tokens_warn(options, &invocation->subject, &invocation->heuristic);
    progress_begin(&invocation->progress);
    campaign_open(&invocation->campaign, &invocation->subject, &invocation->store, &settings);
    bool ok = look_back(invocation, results, err) && work(invocation, results, err);
    campaign_close(&invocation->campaign);
    progress_end(&invocation->progress);
    ok = ok && diff_option_account(&invocation->diff, options, &invocation->subject,
                                   &invocation->store, err);

    json_object_update_new(report, overview_json(&invocation->store));
    json_object_set_new(report, "interrupted", json_boolean(invocation->campaign.interrupted));
    json_object_update_new(report, results);
    earlier_reconsider(&invocation->earlier, json_object_get(report, "findings"));
    return ok && database_check(&invocation->store.db, err) &&
           (!invocation->campaign.interrupted || !is_lost(invocation->cluster) ||
            FAIL(err, CLUSTER_LOST));
}

static bool prepare(struct invocation *invocation, struct options *options, struct error *err)
{
    struct dictionary tokens = {0};
    bool ok = (!options->heuristic || heuristic_load(&invocation->heuristic, &invocation->model,
                                                     options->heuristic, err)) &&
              tokens_load(&tokens, &options->dictionaries, err) &&
              diff_option_read(&invocation->diff, options, err);
    terminal_catch_interrupts(); /* Not before: those files may be pipes that nobody writes. */
    ok = ok && store_check_unused(options->out, options->resume, err) &&
         settings_choose_random_seed(options, err) &&
         setup_subject(&invocation->subject, options, err);
    if (ok)
        SWAP(invocation->subject.program.user_tokens, tokens);
    dictionary_free(&tokens);
    invocation->given_inputs = invocation->subject.initial.count;
    return ok && diff_option_locate(&invocation->diff, options, &invocation->subject, err) &&
           earlier_load(&invocation->earlier, &options->initial,
                        &invocation->subject.command.layout, options->random_seed, err) &&
           (!options->sync || sync_open(&invocation->sync, options->sync, err)) &&
           (!invocation->cluster ||
            ranks_brief(invocation->cluster, options, &invocation->subject, err));
}

static bool perform(struct options *options, const struct cluster *cluster, double started,
                    invocation_work *work, json_t *report, struct error *err)
{
    struct invocation invocation = {
        .options = options, .cluster = cluster, .heuristic = heuristic_builtin};
    bool ok = prepare(&invocation, options, err) &&
              store_open(&invocation.store, options->out, options->resume, err);
    if (ok) {
        ok = settings_record(&invocation.store, options, &invocation.subject,
                             heuristic_hash(&invocation.heuristic) ^
                                 saved_model_hash(&invocation.model),
                             err) &&
             work_in_store(&invocation, work, started, report, err);
        store_close(&invocation.store);
    }
    saved_model_free(&invocation.model);
    diff_option_free(&invocation.diff);
    earlier_free(&invocation.earlier);
    sync_free(&invocation.sync);
    setup_free(&invocation.subject);
    return ok;
}

bool invocation_perform(struct options *options, invocation_work *work, json_t *report,
                        struct error *err)
{
    return perform(options, NULL, clock_now(), work, report, err);
}

enum status invocation_conclude(const struct options *options, const json_t *report,
                                struct error *err)
{
    (options->json ? terminal_put_json : summary_print)(report);
    if (!overview_has_failed(report, UINT32_MAX) && !caveats_check(report, err))
        return STATUS_ERROR;
    return overview_has_failed(report, options->failing_kinds) ? STATUS_FINDINGS : STATUS_DONE;
}

static enum status coordinate(struct options *options, const struct cluster *cluster,
                              double started, invocation_work *work, struct error *err)
{
    json_t *report = json_object();
    const enum status status = perform(options, cluster, started, work, report, err)
                                   ? invocation_conclude(options, report, err)
                                   : STATUS_ERROR;
    json_decref(report);
    return status;
}

enum status invocation_conduct(struct options *options, invocation_work *work, struct error *err)
{
    const double started = clock_now();
    struct cluster cluster;
    if (!options->mpi)
        return coordinate(options, NULL, started, work, err);
    if (!ranks_join(&cluster, err))
        return STATUS_ERROR;
    enum status status;
    if (cluster.rank == 0)
        status = coordinate(options, &cluster, started, work, err);
    else
        status = ranks_serve(&cluster, options, err) ? STATUS_DONE : STATUS_ERROR;
    fflush(stdout); /* Leaving waits for all ranks, and a launcher may lose patience first. */
    cluster_leave(&cluster);
    return status;
}
