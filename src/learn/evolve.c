/* All samples of a round meet one random seed, so that they differ by their heuristics and not by
 * their luck. Early rounds use shorter trials: what is hopeless shows after a few hundred
 * executions. The centre wanders, so the last round checks the mean of its later places: against
 * the best sample, and against the start, so that learning cannot end with less than it began with,
 * as far as the checks can tell. */
#include "learn/evolve.h"

#include "learn/evolution.h"
#include "learn/random_seeds.h"

#include <math.h>

enum {
    FINALISTS = 3,
    FEWEST_SAMPLES = 12,
    FEWEST_CHECKS = 2,
    FEWEST_ROUNDS = 10,
    SHORTEST_TRIAL = 50
};

static const double CHECK_SHARE = 0.1; /* The most of a time limit. */
static const double PATIENCE = 3;      /* A timed trial may take this many times the usual. */

struct evolver {
    struct learner *learner;
    struct evolution evolution;
    ARRAY(struct heuristic) centres; /* The start, and then the centre after each round. */
    struct scored champion;          /* The best sample of all. */
    double seconds;                  /* All that this command had. */
};

static uint32_t most_rounds(const struct learner *learner)
{
    const uint32_t fallback = learner->timed ? UINT32_MAX : EVOLVE_DEFAULT_ROUNDS;
    return learner->settings->rounds ? learner->settings->rounds : fallback;
}

/* From 0 to 1, by rounds or by time, whichever is further. */
static double progress(const struct evolver *evolver, uint32_t round)
{
    const struct learner *learner = evolver->learner;
    const double by_time =
        learner->timed ? 1 - learner_seconds_left(learner) / evolver->seconds : 0;
    return fmax(by_time, (double)round / most_rounds(learner));
}

static struct round_size plan_by_count(const struct evolver *evolver, uint32_t round)
{
    struct round_size size = evolver->learner->pace.full;
    const double done = progress(evolver, round);
    const uint64_t shortened = size.executions / (done < 0.15 ? 4 : done < 0.45 ? 2 : 1);
    size.executions = MIN(size.executions, MAX(shortened, SHORTEST_TRIAL));
    size.top = FINALISTS;
    if (round < most_rounds(evolver->learner))
        size.top = size.checks = 0;
    return size;
}

/* Shrinks a round so that there can be many, and makes it the last when time runs short. */
static void fit_to_time(const struct evolver *evolver, struct round_size *size)
{
    const struct pace *pace = &evolver->learner->pace;
    const double left = learner_seconds_left(evolver->learner),
                 share = evolver->seconds / FEWEST_ROUNDS;
    while (size->samples >= FEWEST_SAMPLES + 2 &&
           pace_seconds(pace, size->samples, size->executions) > share)
        size->samples -= 2;
    while (size->executions >= 2 * SHORTEST_TRIAL &&
           pace_seconds(pace, size->samples, size->executions) > share)
        size->executions /= 2;
    const double find = pace_seconds(pace, size->samples, size->executions);
    const double stragglers = 2 * PATIENCE * pace_seconds(pace, 1, size->executions);
    const double check =
        pace_seconds(pace, (uint64_t)FINALISTS * pace->full.checks, size->executions);
    if (!size->top && left > 2 * find + fmin(check + stragglers, CHECK_SHARE * evolver->seconds))
        return;
    size->top = FINALISTS;
    size->checks = pace->full.checks;
    while (size->checks > FEWEST_CHECKS &&
           pace_seconds(pace, size->top * size->checks, size->executions) > left - find)
        size->checks--;
}

static bool find(struct evolver *evolver, struct round *round, struct error *err)
{
    const struct round_size size = round->report.size;
    const uint64_t random_seed = random_seed_for_learning(evolver->learner->settings->random_seed,
                                                          PHASE_find, round->number, 0);
    struct series series = {
        PHASE_find,   round->number,   memory_new(size.samples, sizeof *series.experiments),
        size.samples, size.executions, .seconds = round->patience};
    for (uint32_t i = 0; i < size.samples; i++)
        series.experiments[i] = (struct experiment){
            evolution_sample(&evolver->evolution, hash_combine(random_seed, i / 2), i % 2),
            .random_seed = random_seed};
    const bool ok = round_find(evolver->learner, round, &series, err);
    free(series.experiments);
    return ok;
}

static void advance(struct evolver *evolver, const struct round *round)
{
    struct scored *samples = memory_new(round->population.count, sizeof *samples);
    for (size_t i = 0; i < round->population.count; i++)
        samples[i] =
            (struct scored){round->population.items[i].heuristic, round->population.items[i].score};
    evolution_update(&evolver->evolution, samples, round->population.count);
    if (evolver->centres.count == 1 || samples[0].score >= evolver->champion.score)
        evolver->champion = samples[0];
    free(samples);
    ARRAY_PUSH(evolver->centres, evolver->evolution.centre);
    evolver->learner->learning->best = evolver->evolution.centre;
    evolver->learner->learning->best_round = 0;
}

static bool check_finalists(struct evolver *evolver, struct round *round, struct error *err)
{
    struct learning *learning = evolver->learner->learning;
    const struct heuristic *centres = evolver->centres.items;
    const size_t count = evolver->centres.count;
    const struct heuristic finalists[FINALISTS] = {
        evolution_mean(centres + count / 2, count - count / 2), evolver->champion.heuristic,
        centres[0]};
    round->population.count = 0;
    for (uint32_t i = 0; i < FINALISTS; i++)
        ARRAY_PUSH(round->population, (struct individual){finalists[i], i, 0});
    uint32_t checks;
    if (!round_check(evolver->learner, round, &checks, err))
        return false;
    round->report.size.checks = checks;
    if (checks) {
        learning->best = round->population.items[0].heuristic;
        learning->best_mean = round->report.best_mean = round->population.items[0].score;
        learning->best_round = round->number;
    }
    return true;
}

/* `goes_on` is left false if this was the last round. */
static bool play(struct evolver *evolver, struct round *round, bool *goes_on, struct error *err)
{
    struct learner *learner = evolver->learner;
    struct round_size *size = &round->report.size;
    const bool is_recalled = learner_recall_size(learner, round->number, size);
    if (!is_recalled)
        *size = plan_by_count(evolver, round->number);
    if (!is_recalled && learner->timed && learner->pace.executions > 0) {
        fit_to_time(evolver, size);
        round->patience = PATIENCE * pace_seconds(&learner->pace, 1, size->executions);
    }
    learner_keep_size(learner, round->number, &round->report.size);
    if (!find(evolver, round, err))
        return false;
    if (round->population.count < size->samples)
        return true;
    advance(evolver, round);
    *goes_on = round->number < most_rounds(learner) && (!size->top || is_recalled);
    return (!size->top || check_finalists(evolver, round, err)) && round_end(learner, round, err);
}

bool evolve_learn(struct learner *learner, struct error *err)
{
    struct evolver evolver = {learner, .seconds = learner_seconds_left(learner)};
    evolution_init(&evolver.evolution, &learner->learning->best, &learner->settings->features);
    ARRAY_PUSH(evolver.centres, evolver.evolution.centre);
    bool ok = true;
    for (bool goes_on = true; ok && goes_on && learner_seconds_left(learner) > 0;) {
        struct round round = {.number = (uint32_t)learner->learning->rounds.count + 1};
        goes_on = false;
        ok = play(&evolver, &round, &goes_on, err);
        ARRAY_FREE(round.population);
    }
    ARRAY_FREE(evolver.centres);
    return ok;
}
