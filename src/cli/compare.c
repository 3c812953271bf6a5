/* pathsmith compare: runs the comparison, and gives it as JSON and as CSV. */
#include "cli/invocation.h"
#include "report/memstream.h"
#include "store/overview.h"

#include <stdio.h>

enum { CSV_FORMAT = 1 };

/* How many trials met each finding, by the name of its folder. */
static json_t *hits_json(const struct standing *standing, size_t count, const json_t *findings)
{
    json_t *hits = json_object();
    for (size_t i = 0; i < MIN(count, json_array_size(findings)); i++) {
        const char *path = json_text_at(json_array_get(findings, i), "test");
        json_object_set_new(hits, basename(path), json_count(standing->hits[i]));
    }
    return hits;
}

static json_t *standing_json(const struct comparison *comparison, const struct standing *standing,
                             const json_t *findings)
{
    const struct distribution *distribution = &standing->distribution;
    json_t *coverage = json_array();
    for (size_t i = 0; i < comparison->trials; i++)
        json_array_append_new(coverage, json_count((uint64_t)standing->coverage[i]));
    return json_pack(
        "{sf so so sf so so so so so so}", "mean", distribution->mean, "min",
        json_count((uint64_t)distribution->min), "max", json_count((uint64_t)distribution->max),
        "stddev", distribution->stddev, "p_value",
        standing->tested ? json_real(standing->test.p_value) : json_null(), "effect_size",
        standing->tested ? json_real(standing->test.effect_size) : json_null(), "exclusive",
        json_count(standing->exclusive), "union", json_count(standing->united), "coverage",
        coverage, "findings", hits_json(standing, comparison->finding_count, findings));
}

static json_t *strategies_json(const struct comparison *comparison, struct store *store)
{
    json_t *overview = overview_json(store), *strategies = json_object();
    for (size_t i = 0; i < comparison->count; i++) {
        const struct standing *standing = &comparison->standings[i];
        json_object_set_new(
            strategies, strategy_name(standing->strategy),
            standing_json(comparison, standing, json_object_get(overview, "findings")));
    }
    json_decref(overview);
    return strategies;
}

static void put_row(FILE *csv, const struct standing *standing, uint32_t trials)
{
    const struct distribution *distribution = &standing->distribution;
    fprintf(csv, "%s,%u,%.2f,%.0f,%.0f,%.2f,%u,%u,", strategy_name(standing->strategy), trials,
            distribution->mean, distribution->min, distribution->max, distribution->stddev,
            standing->exclusive, standing->united);
    if (standing->tested)
        fprintf(csv, "%.6g,%.3f,%d", standing->test.p_value, standing->test.effect_size,
                CSV_FORMAT);
    else
        fprintf(csv, ",,%d", CSV_FORMAT);
    for (uint32_t i = 0; i < trials; i++)
        fprintf(csv, ",%.0f", standing->coverage[i]);
    fputc('\n', csv);
}

static bool write_csv(const struct comparison *comparison, const char *path, struct error *err)
{
    struct memstream buffer;
    FILE *csv = memstream_open(&buffer);
    fputs("strategy,trials,mean,min,max,stddev,exclusive,union,p_value,effect_size,format", csv);
    for (uint32_t i = 0; i < comparison->trials; i++)
        fprintf(csv, ",trial_%u", i + 1);
    fputc('\n', csv);
    for (size_t i = 0; i < comparison->count; i++)
        put_row(csv, &comparison->standings[i], comparison->trials);
    char *text = memstream_take(&buffer);
    const bool ok = file_write(path, text, strlen(text), err);
    free(text);
    return ok;
}

static bool compare(struct invocation *invocation, json_t *report, struct error *err)
{
    const struct options *options = invocation->options;
    const struct comparison_settings settings = {
        options->strategies,  invocation->heuristic, options->trials,
        options->random_seed, options->executions,   &invocation->model,
    };
    struct comparison comparison;
    char *path = store_path(&invocation->store, STORE_COMPARISON);
    const bool ok = comparison_run(&invocation->campaign, &settings, &comparison, err) &&
                    write_csv(&comparison, path, err);
    const bool timed = options->executions == 0;
    json_object_update_new(
        report, json_pack("{so so so so so}", "csv", json_text(path), "trials_each",
                          json_count(comparison.trials), "trial_executions",
                          timed ? json_null() : json_count(options->executions), "trial_seconds",
                          timed ? json_real(comparison.trial_seconds) : json_null(), "strategies",
                          strategies_json(&comparison, &invocation->store)));
    comparison_free(&comparison);
    free(path);
    return ok;
}

enum status verb_compare(struct options *options, struct error *err)
{
    if (!options_given(options, "strategy"))
        for (enum strategy_kind kind = 0; kind < STRATEGY_COUNT; kind++)
            value_add_strategy(&options->strategies, kind);
    if (options->heuristic)
        value_add_strategy(&options->strategies, STRATEGY_learned);
    invocation_prefer_time(options);
    return invocation_conduct(options, compare, err);
}
