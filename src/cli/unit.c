/* pathsmith unit: builds a harness from headers, learns the rules of use in a short campaign, runs
 * the real one, and makes C of what that has kept. Each campaign is a `run` of the harness. */
#include "base/clock.h"
#include "cli/run.h"
#include "cli/setup.h"
#include "cli/terminal.h"
#include "store/overview.h"
#include "unit/account.h"
#include "unit/builder.h"
#include "unit/harness.h"
#include "unit/plan.h"
#include "unit/rules.h"
#include "unit/starters.h"

#include <inttypes.h>
#include <math.h>

/* Shares of -t. Finishing also takes some time for each test, and that of so many builds of the
 * library. */
static const double FIRST_SHARE = 0.12, LESSON_SHARE = 0.06, REDUCING_SHARE = 0.04;
static const double JUDGING_SHARE = 0.01, SECONDS_A_TEST = 0.03;
static const double FINISHING_BUILDS = 1.5, FINISHING_SECONDS = 1.5, LEAST_SHARE = 0.25;
static const double DEFAULT_SECONDS = 60, MOST_FIRST_SECONDS = 120;

enum { FIRST_EXECUTIONS_DIVISOR = 3 };
enum { HANG_BRANCHES = 2000000 }; /* A unit test is short. */

struct job {
    struct options *options;
    double started;
    double seconds;     /* INFINITY if only -n limits it. */
    double first_tests; /* That the first campaign has kept. */
    struct library library;
    struct builder builder;
    struct error *err;
};

/* The command line of one campaign. */
struct order {
    word_list words;
    string_array made;
    struct options options;
};

static void add_option(struct order *order, const char *name, char *value)
{
    ARRAY_PUSH(order->made, value);
    ARRAY_PUSH(order->words, name);
    ARRAY_PUSH(order->words, value);
}

/* The first campaign is a scratch one. Free the order even after a failure. */
static bool order_campaign(struct order *order, const struct job *job, bool is_first,
                           double seconds)
{
    static const char *const of_unit[] = {"time", "executions", "out", "resume", "json", NULL};
    static const char *const of_last[] = {"time",   "executions", "out",  "resume", "json", "diff",
                                          "target", "initial",    "fail", "focus",  NULL};
    const struct options *options = job->options;
    ARRAY_PUSH(order->words, "run");
    options_list_for_run(options, is_first ? of_last : of_unit, &order->words);
    add_option(order, "--stdin", memory_format("%d", UNIT_MOST_BYTES));
    add_option(order, "--out",
               is_first ? folder_join(job->library.scratch, "first")
                        : memory_format("%s", options->out));
    if (!options_given(options, "hang-branches"))
        add_option(order, "--hang-branches", memory_format("%d", HANG_BRANCHES));
    if (isfinite(seconds))
        add_option(order, "--time", memory_format("%.3fs", MAX(seconds, 0.1)));
    if (options_given(options, "executions"))
        add_option(order, "--executions",
                   memory_format("%" PRIu64,
                                 options->executions / (is_first ? FIRST_EXECUTIONS_DIVISOR : 1) +
                                     is_first));
    add_option(order, "--initial",
               folder_join(is_first ? job->library.scratch : options->out, ACCOUNT_SEEDS));
    ARRAY_PUSH(order->words, "--resume");
    add_option(order, "--", memory_format("%s", job->builder.program));
    ARRAY_PUSH(order->words, NULL);
    const bool ok = options_parse(&order->options, order->words.items, job->err);
    order->options.awaits_triage = true;
    return ok;
}

static void order_free(struct order *order)
{
    options_free(&order->options);
    ARRAY_FREE(order->words);
    strings_free(&order->made);
}

static bool build(struct job *job)
{
    const word_list *patterns = &job->options->functions;
    return plan_calls(&job->library.api, patterns->items, patterns->count, job->err) &&
           builder_build(&job->builder, job->err);
}

static bool open_rig(struct rig *rig, const struct job *job, struct order *order)
{
    struct command command;
    return setup_command(&command, &order->options, job->err) &&
           rig_open(rig, &job->library.api, &command, job->err);
}

static void allow_time(struct rig *rig, const struct job *job, double share)
{
    rig->deadline = clock_now() + (terminal_interrupted() ? 0 : share * job->seconds);
}

/* Learning */

static bool check_instrumented(const json_t *report, const struct job *job)
{
    return json_number_at(report, "branches_total") > 0 || job->builder.toolchain.objects.count ||
           FAIL(job->err, "none of the library's code is instrumented; give its sources after --, "
                          "or build it with CC=pathsmith-cc");
}

static bool learn(struct job *job, struct lessons *lessons)
{
    const double seconds =
        isfinite(job->seconds) ? MIN(FIRST_SHARE * job->seconds, MOST_FIRST_SECONDS) : INFINITY;
    struct order order = {0};
    struct rig rig = {0};
    json_t *report = json_object();
    char *seeds = folder_join(job->library.scratch, ACCOUNT_SEEDS);
    bool ok = build(job);
    starters_make(&lessons->seeds, &job->library.api);
    ok = ok && sequences_save(&lessons->seeds, seeds, job->err) &&
         order_campaign(&order, job, true, seconds) &&
         run_campaign(&order.options, report, job->err) && check_instrumented(report, job) &&
         (!terminal_interrupted() || FAIL(job->err, "interrupted before the campaign began"));
    lessons_allow_nulls(&job->library.api);
    ok = ok && build(job) && open_rig(&rig, job, &order);
    allow_time(&rig, job, LESSON_SHARE);
    job->first_tests = json_number_at(report, "tests");
    if (ok)
        lessons_learn(lessons, &rig, order.options.out);
    ok = ok && !rig.is_broken;
    rig_close(&rig);
    order_free(&order);
    json_decref(report);
    free(seeds);
    return ok;
}

/* The folder is a campaign's before anything else is in it. */
static bool claim_folder(const struct job *job)
{
    struct store store;
    if (!store_open(&store, job->options->out, job->options->resume, job->err))
        return false;
    store_close(&store);
    return true;
}

/* A campaign that is resumed has its rules, which the user may have corrected. */
static bool prepare(struct job *job)
{
    const struct options *options = job->options;
    struct api *api = &job->library.api;
    struct lessons lessons = {.api = api};
    char *rules = folder_join(options->out, ACCOUNT_RULES),
         *harness = folder_join(options->out, ACCOUNT_HARNESS);
    const bool has_rules = options->resume && folder_has(options->out, ACCOUNT_RULES);
    const bool ok =
        (!has_rules || rules_load(api, rules, job->err)) &&
        (!options->rules || rules_load(api, options->rules, job->err)) &&
        plan_calls(api, options->functions.items, options->functions.count, job->err) &&
        builder_open(&job->builder, &job->library, job->err) &&
        (has_rules || learn(job, &lessons)) && claim_folder(job) &&
        (has_rules || (account_keep_lessons(&job->library, &lessons, options->out, job->err) &&
                       rules_save(api, rules, job->err))) &&
        builder_move(&job->builder, harness, job->err) && build(job);
    lessons_free(&lessons);
    free(harness);
    free(rules);
    return ok;
}

/* The campaign */

static double campaign_seconds(const struct job *job)
{
    if (!isfinite(job->seconds))
        return INFINITY;
    const double finishing = (REDUCING_SHARE + JUDGING_SHARE) * job->seconds +
                             SECONDS_A_TEST * job->first_tests + FINISHING_SECONDS +
                             FINISHING_BUILDS * job->builder.toolchain.seconds;
    return MAX(job->started + job->seconds - finishing - clock_now(), LEAST_SHARE * job->seconds);
}

/* That the driver is not followed is no news. */
static void drop_own_loss(json_t *losses)
{
    for (size_t i = json_array_size(losses); i-- > 0;)
        if (strstr(json_text_at(json_array_get(losses, i), "site"),
                   ACCOUNT_HARNESS "/" HARNESS_CALLS ":"))
            json_array_remove(losses, i);
}

static bool keep_account(const char *out, const json_t *report, struct error *err)
{
    char *path = folder_join(out, STORE_UNIT);
    json_t *stored =
        json_pack("{si sO}", "format", OVERVIEW_FORMAT, "unit", json_object_get(report, "unit"));
    const bool ok = json_write(path, stored, err);
    json_decref(stored);
    free(path);
    return ok;
}

static bool refresh_findings(const char *out, json_t *report, struct error *err)
{
    struct store store;
    if (!store_open_to_read(&store, out, err))
        return false;
    json_object_update_new(report, overview_json(&store));
    drop_own_loss(json_object_get(report, "losses"));
    drop_own_loss(json_object_get(report, "unfollowed"));
    store_close(&store);
    return true;
}

static bool finish(struct job *job, struct order *order, json_t *report)
{
    const char *out = job->options->out;
    struct verifier verifier = {0};
    struct rig rig = {0};
    bool ok = open_rig(&rig, job, order);
    if (ok) {
        verifier_open(&verifier, &job->library, rig.commands);
        allow_time(&rig, job, REDUCING_SHARE);
        ok = account_write_tests(&rig, &verifier, out, report, job->err);
        allow_time(&rig, job, JUDGING_SHARE);
    }
    ok = ok && account_judge_findings(&rig, &verifier, out, report, job->err) &&
         keep_account(out, report, job->err) && refresh_findings(out, report, job->err);
    verifier_close(&verifier);
    rig_close(&rig);
    return ok;
}

enum status verb_unit(struct options *options, struct error *err)
{
    const bool is_timed = options_given(options, "time") || !options_given(options, "executions");
    struct job job = {options, clock_now(),
                      !is_timed              ? INFINITY
                      : options->seconds > 0 ? options->seconds
                                             : DEFAULT_SECONDS,
                      .err = err};
    struct order order = {0};
    json_t *report = json_object();
    terminal_catch_interrupts();
    const bool ok = store_check_unused(options->out, options->resume, err) &&
                    library_open(&job.library, options->headers.items, options->headers.count,
                                 options->program, err) &&
                    prepare(&job) && order_campaign(&order, &job, false, campaign_seconds(&job)) &&
                    run_campaign(&order.options, report, err) && finish(&job, &order, report);
    const enum status status = ok ? invocation_conclude(options, report, err) : STATUS_ERROR;
    json_decref(report);
    order_free(&order);
    builder_close(&job.builder);
    library_close(&job.library);
    return status;
}
