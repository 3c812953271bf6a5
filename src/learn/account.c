#include "learn/account.h"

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

static json_t *gain_json(const struct gain *gain)
{
    if (!gain->pairs)
        return json_null();
    return json_pack("{sb so so so so so so}", "shown", gain->learned - gain->plain > gain->margin,
                     "trials_each", json_count(gain->pairs), "trial_executions",
                     gain->executions ? json_count(gain->executions) : json_null(), "trial_seconds",
                     gain->executions ? json_null() : json_rounded(gain->seconds), "plain_mean",
                     json_rounded(gain->plain), "learned_mean", json_rounded(gain->learned),
                     "margin", json_rounded(gain->margin));
}

json_t *account_json(const char *program, const struct learner_settings *settings,
                     const struct learning *learning, const struct gain *gain)
{
    const bool checked = learning->best_round > 0;
    json_t *history = json_array();
    ARRAY_EACH(round, learning->rounds)
        json_array_append_new(history, round_json(round));
    return json_pack("{so ss so so sb so so so so}", "program", json_text(program), "algorithm",
                     learner_algorithm_name(settings->algorithm), "seed",
                     json_count(settings->random_seed), "rounds",
                     json_count(learning->rounds.count), "converged", learning->converged,
                     "best_round", checked ? json_count(learning->best_round) : json_null(),
                     "best_mean", checked ? json_rounded(learning->best_mean) : json_null(),
                     "history", history, "gain", gain_json(gain));
}
