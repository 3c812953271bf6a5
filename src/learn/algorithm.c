/* All randomness in learning follows from the random seed and the place where it is used. To resume
 * is thus to start again, with an objective that remembers its answers. */
#include "learn/algorithm.h"

#include "learn/evolve.h"
#include "learn/paper.h"
#include "learn/random_seeds.h"

#include <math.h>

static const double PILOT_SHARE = 0.03; /* Of a time limit, at most, to learn the speed. */

/* The paper's algorithms learn the paper's heuristics, which have no habits. */
static struct heuristic starting_point(const struct learner_settings *settings)
{
    struct heuristic heuristic = settings->start ? *settings->start : heuristic_builtin;
    if (!settings->start && settings->algorithm != ALGORITHM_evolve)
        memset(heuristic.habits, 0, sizeof heuristic.habits);
    for (size_t i = 0; i < FEATURE_COUNT; i++)
        if (!settings->features.has[i])
            heuristic.weights[i] = 0;
    return heuristic;
}

/* Runs one short experiment on each worker, to learn how fast they go. */
static bool pilot(struct learner *learner, struct error *err)
{
    const uint32_t count = learner->objective->width;
    struct series series = {PHASE_pilot,
                            0,
                            memory_new(count, sizeof *series.experiments),
                            count,
                            learner->pace.full.executions,
                            .seconds = learner_seconds_left(learner) * PILOT_SHARE};
    for (uint32_t i = 0; i < count; i++)
        series.experiments[i] = (struct experiment){
            learner->learning->best, .random_seed = random_seed_for_learning(
                                         learner->settings->random_seed, PHASE_pilot, 0, i)};
    const bool ok = learner_evaluate(learner, &series, err);
    if (learner->pace.executions > 0)
        pace_fit_executions(&learner->pace, learner_seconds_left(learner));
    free(series.experiments);
    return ok;
}

bool algorithm_run(const struct learner_settings *settings, const struct objective *objective,
                   struct learning *learning, struct error *err)
{
    const bool evolves = settings->algorithm == ALGORITHM_evolve;
    struct learner learner = {settings, objective, learning,
                              .pace = {.width = objective->width, .full = settings->size}};
    struct round_size *full = &learner.pace.full, earlier;
    if (!full->samples)
        full->samples = evolves ? EVOLVE_DEFAULT_SAMPLES : PAPER_DEFAULT_SAMPLES;
    full->top = MIN(full->top, full->samples);
    learner.timed = isfinite(learner_seconds_left(&learner));
    *learning = (struct learning){.best = starting_point(settings)};
    if (learner.timed && !learner_recall_size(&learner, 1, &earlier) && !pilot(&learner, err))
        return false;
    return evolves ? evolve_learn(&learner, err) : paper_learn(&learner, err);
}
