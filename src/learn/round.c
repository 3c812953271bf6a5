#include "learn/round.h"

#include "learn/random_seeds.h"

#include <assert.h>

static int best_first(const void *a, const void *b)
{
    const struct individual *x = a, *y = b;
    if (x->score != y->score)
        return x->score > y->score ? -1 : 1;
    return x->sample < y->sample ? -1 : 1;
}

static void rank_population(struct round *round)
{
    if (round->population.count)
        qsort(round->population.items, round->population.count, sizeof *round->population.items,
              best_first);
}

static void take_samples(struct round *round, const struct series *series)
{
    double *scores = memory_new(series->count, sizeof *scores);
    for (uint32_t i = 0; i < series->count; i++) {
        const struct experiment *experiment = &series->experiments[i];
        if (experiment->scored) {
            scores[round->population.count] = experiment->score;
            ARRAY_PUSH(round->population,
                       (struct individual){experiment->heuristic, i, experiment->score});
        }
    }
    round->report.samples = statistics_describe(scores, round->population.count);
    rank_population(round);
    free(scores);
}

bool round_find(struct learner *learner, struct round *round, struct series *series,
                struct error *err)
{
    const bool ok = learner_evaluate(learner, series, err);
    take_samples(round, series);
    return ok;
}

/* Scores the individuals by their means over the random seeds that all of them finished, and
 * returns how many those are. */
static uint32_t take_checks(struct round *round, const struct series *series)
{
    const size_t top = round->population.count;
    size_t scored = 0;
    while (scored < series->count && series->experiments[scored].scored)
        scored++;
    const size_t checks = scored / top;
    for (size_t i = 0; checks > 0 && i < top; i++) {
        double sum = 0;
        for (size_t check = 0; check < checks; check++)
            sum += series->experiments[check * top + i].score;
        round->population.items[i].score = sum / (double)checks;
    }
    rank_population(round);
    return (uint32_t)checks;
}

/* All individuals meet the same random seeds, one after another, so a Check that is cut
 * short is fair. */
bool round_check(struct learner *learner, struct round *round, uint32_t *checks, struct error *err)
{
    const struct round_size size = round->report.size;
    assert(round->population.count > 0 && round->population.count <= size.top);
    struct series series = {
        .phase = PHASE_check,
        .round = round->number,
        .experiments = memory_new((size_t)size.top * size.checks, sizeof *series.experiments),
        .executions = size.executions,
        .seconds = round->patience,
    };
    for (uint32_t i = 0; i < size.checks; i++) {
        const uint64_t random_seed =
            random_seed_for_learning(learner->settings->random_seed, PHASE_check, round->number, i);
        ARRAY_EACH(individual, round->population)
            series.experiments[series.count++] =
                (struct experiment){individual->heuristic, .random_seed = random_seed};
    }
    const bool ok = learner_evaluate(learner, &series, err);
    *checks = take_checks(round, &series);
    free(series.experiments);
    return ok;
}

bool round_end(struct learner *learner, const struct round *round, struct error *err)
{
    ARRAY_PUSH(learner->learning->rounds, round->report);
    return learner->objective->round_ended(learner->objective->context, learner->learning, err);
}
