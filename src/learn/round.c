#include "learn/round.h"

#include "learn/seeds.h"

double learner_seconds_left(const struct learner *learner)
{
    return learner->objective->seconds_left(learner->objective->context);
}

bool learner_recall_size(const struct learner *learner, uint32_t round, struct round_size *size)
{
    return learner->objective->recall_size(learner->objective->context, round, size);
}

void learner_keep_size(const struct learner *learner, const struct round *round)
{
    learner->objective->keep_size(learner->objective->context, round->number, &round->report.size);
}

bool learner_evaluate(struct learner *learner, struct series *series, struct error *err)
{
    const bool ok = learner->objective->evaluate(learner->objective->context, series, err);
    pace_observe(&learner->pace, series);
    return ok;
}

static int best_first(const void *a, const void *b)
{
    const struct rival *x = a, *y = b;
    if (x->score != y->score)
        return x->score > y->score ? -1 : 1;
    return x->sample < y->sample ? -1 : 1;
}

static void rank_rivals(struct round *round)
{
    if (round->rivals.count)
        qsort(round->rivals.items, round->rivals.count, sizeof *round->rivals.items, best_first);
}

static void take_samples(struct round *round, const struct series *series)
{
    double *scores = memory_new(series->count, sizeof *scores);
    for (uint32_t i = 0; i < series->count; i++) {
        const struct experiment *experiment = &series->experiments[i];
        if (experiment->scored) {
            scores[round->rivals.count] = experiment->score;
            ARRAY_PUSH(round->rivals, (struct rival){experiment->heuristic, i, experiment->score});
        }
    }
    round->report.samples = statistics_describe(scores, round->rivals.count);
    rank_rivals(round);
    free(scores);
}

bool round_find(struct learner *learner, struct round *round, struct series *series,
                struct error *err)
{
    const bool ok = learner_evaluate(learner, series, err);
    take_samples(round, series);
    return ok;
}

/* Scores the rivals by their means over the seeds that all of them finished, and returns how many
 * those are. */
static uint32_t take_checks(struct round *round, const struct series *series)
{
    const size_t top = round->rivals.count;
    size_t scored = 0;
    while (scored < series->count && series->experiments[scored].scored)
        scored++;
    const size_t checks = scored / top;
    for (size_t i = 0; checks > 0 && i < top; i++) {
        double sum = 0;
        for (size_t check = 0; check < checks; check++)
            sum += series->experiments[check * top + i].score;
        round->rivals.items[i].score = sum / (double)checks;
    }
    rank_rivals(round);
    return (uint32_t)checks;
}

/* All rivals meet the same seeds, one seed after another, so a Check that is cut short is fair. */
bool round_check(struct learner *learner, struct round *round, uint32_t *checks, struct error *err)
{
    const struct round_size size = round->report.size;
    struct series series = {
        .phase = PHASE_check,
        .round = round->number,
        .experiments = memory_new((size_t)size.top * size.checks, sizeof *series.experiments),
        .executions = size.executions,
        .seconds = round->patience,
    };
    for (uint32_t i = 0; i < size.checks; i++) {
        const uint64_t random_seed =
            seed_for_learning(learner->settings->random_seed, PHASE_check, round->number, i);
        ARRAY_EACH(rival, round->rivals)
            series.experiments[series.count++] =
                (struct experiment){rival->heuristic, .random_seed = random_seed};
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
