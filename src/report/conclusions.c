#include "report/conclusions.h"

#include "base/label.h"
#include "base/memory.h"
#include "learn/statistics.h"

static const double SIGNIFICANCE = 0.05;
enum { FEWEST_TRIALS = 6 }; /* With fewer, even winning them all may be chance. */

char *conclusion_of_gain(const json_t *gain)
{
    const double plain = json_number_at(gain, "plain_mean"),
                 margin = json_number_at(gain, "margin"),
                 learned = json_number_at(gain, "learned_mean"), percent = 100 / MAX(plain, 1);
    const uint64_t executions = (uint64_t)json_number_at(gain, "trial_executions");
    char *budget = executions
                       ? memory_format("%s executions", label_count(executions).text)
                       : memory_format("%.3g seconds", json_number_at(gain, "trial_seconds"));
    char *text = memory_format(
        "%s over plain `run`: %+.1f%% (95%% confidence: %+.1f%% to %+.1f%%).\n"
        "That is %.1f branches against %.1f, in the mean of %s trials each of %s on one core, with "
        "unseen seeds.",
        json_flag_at(gain, "shown") ? "Gain" : "No gain is shown", percent * (learned - plain),
        percent * (learned - plain - margin), percent * (learned - plain + margin), learned, plain,
        label_count((uint64_t)json_number_at(gain, "trials_each")).text, budget);
    free(budget);
    return text;
}

struct contender {
    const char *name;
    ARRAY(double) coverage;
    double mean;
};

static struct contender contender_of(const char *name, const json_t *standing)
{
    const json_t *coverage = json_object_get(standing, "coverage");
    struct contender contender = {.name = name};
    for (size_t i = 0; i < json_array_size(coverage); i++)
        ARRAY_PUSH(contender.coverage, json_number_value(json_array_get(coverage, i)));
    contender.mean = statistics_describe(contender.coverage.items, contender.coverage.count).mean;
    return contender;
}

static char *judge(const struct contender *first, const struct contender *second)
{
    const size_t trials = MIN(first->coverage.count, second->coverage.count);
    const double p =
        statistics_signed_rank(first->coverage.items, second->coverage.items, trials).p_value;
    char *means = memory_format("%s covers %.1f branches in the mean, and the next best, %s, %.1f",
                                first->name, first->mean, second->name, second->mean);
    char *text =
        trials < FEWEST_TRIALS
            ? memory_format("The trials are too few to name a winner: %s. It takes %d each, and "
                            "there %s %zu; add more with --resume --trials.",
                            means, FEWEST_TRIALS, trials == 1 ? "is" : "are", trials)
        : p < SIGNIFICANCE ? memory_format("%s wins: %s (p = %.2g).", first->name, means, p)
                           : memory_format("There is no clear winner: %s (p = %.2g).", means, p);
    free(means);
    return text;
}

char *conclusion_of_comparison(json_t *strategies)
{
    struct contender best[3] = {{.mean = -1}, {.mean = -1}};
    for (void *it = json_object_iter(strategies); it; it = json_object_iter_next(strategies, it)) {
        best[2] = contender_of(json_object_iter_key(it), json_object_iter_value(it));
        for (size_t i = 2; i > 0 && best[i].mean > best[i - 1].mean; i--)
            SWAP(best[i], best[i - 1]);
        ARRAY_FREE(best[2].coverage);
    }
    char *text = best[1].coverage.count ? judge(&best[0], &best[1]) : NULL;
    ARRAY_FREE(best[0].coverage);
    ARRAY_FREE(best[1].coverage);
    return text;
}
