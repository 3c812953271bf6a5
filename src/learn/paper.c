/* Algorithm 2 of "Automatically Generating Search Heuristics for Concolic Testing".
 *
 * Each round samples weights and scores each once (Find), scores the best of them again on several
 * random seeds (Check), and narrows the space to where the best two agree (Refine). It ends with
 * the first round whose winner is worse than the last. With time left, it instead forgets that
 * round and samples the same space again. */
#include "learn/paper.h"

#include "learn/random_seeds.h"

enum { TIMED_ROUNDS = 4 }; /* What a time limit is divided into. */

struct paper {
    struct learner *learner;
    struct heuristic start;
    struct space space;
    struct round round;
    bool planned; /* The clock decides the round's size, by `plan`. */
    struct round_plan plan;
    double ends_with; /* The seconds that should be left after it. */
};

static bool find(struct paper *paper, struct error *err)
{
    struct learner *learner = paper->learner;
    const uint32_t round = paper->round.number, count = paper->round.report.size.samples;
    struct series series = {PHASE_find, round, memory_new(count, sizeof *series.experiments), count,
                            .executions = learner->pace.full.executions};
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t random_seed =
            random_seed_for_learning(learner->settings->random_seed, PHASE_find, round, i);
        struct random random = {hash_mix(random_seed)};
        series.experiments[i] = (struct experiment){paper->start, .random_seed = random_seed};
        if (!learner->settings->start || round != 1 || i != 0)
            space_sample(&paper->space, &random, &series.experiments[i].heuristic);
    }
    if (paper->planned)
        pace_limit_find(&learner->pace, &paper->plan, &series);
    const bool ok = round_find(learner, &paper->round, &series, err);
    free(series.experiments);
    return ok;
}

/* A heuristic to start from is always checked, so that only a better one replaces it. */
static void keep_top(const struct learner *learner, struct round *round)
{
    const size_t top = round->report.size.top;
    if (learner->settings->start && round->number == 1)
        for (size_t i = top; i < round->population.count; i++)
            if (round->population.items[i].sample == 0)
                round->population.items[top - 1] = round->population.items[i];
    round->population.count = top;
}

static bool conclude(struct paper *paper, struct error *err)
{
    struct round *round = &paper->round;
    struct learning *learning = paper->learner->learning;
    const struct individual *first = &round->population.items[0];
    const bool refines = paper->learner->settings->algorithm == ALGORITHM_paper;
    const bool worse = learning->best_round > 0 && first->score < learning->best_mean;
    if (!worse) {
        learning->best = first->heuristic;
        learning->best_mean = first->score;
        learning->best_round = round->number;
    }
    if (refines && !worse && round->population.count > 1)
        space_refine(&paper->space, &first->heuristic, &round->population.items[1].heuristic);
    learning->converged = refines && worse;
    round->report.best_mean = first->score;
    return round_end(paper->learner, round, err);
}

static void settle_size(struct paper *paper)
{
    const struct learner *learner = paper->learner;
    struct round *round = &paper->round;
    if (paper->planned) {
        round->report.size =
            pace_settle(&learner->pace, &paper->plan, (uint32_t)round->population.count,
                        learner_seconds_left(learner) - paper->ends_with);
        round->patience = pace_patience(&learner->pace, &paper->plan);
    }
    learner_keep_size(learner, round->number, &round->report.size);
}

static bool play(struct paper *paper, struct error *err)
{
    struct learner *learner = paper->learner;
    struct learning *learning = learner->learning;
    struct round *round = &paper->round;
    if (!find(paper, err))
        return false;
    if (round->population.count > 0 && learning->best_round == 0 && !learner->settings->start)
        learning->best = round->population.items[0].heuristic;
    if (round->population.count == 0 || learner_seconds_left(learner) == 0)
        return true;

    settle_size(paper);
    keep_top(learner, round);
    uint32_t checks;
    if (!round_check(learner, round, &checks, err))
        return false;
    /* A round that lost most of its checks is too noisy to overrule one that had them all. */
    if (checks == 0 || (learning->best_round > 0 && 2 * checks < round->report.size.checks))
        return true;
    round->report.size.checks = checks;
    return conclude(paper, err);
}

/* Sets up the next round. False if there is no time for it. */
static bool prepare(struct paper *paper)
{
    struct learner *learner = paper->learner;
    const uint32_t number = (uint32_t)learner->learning->rounds.count + 1;
    const double seconds = learner_seconds_left(learner);
    paper->round = (struct round){.number = number, .report.size = learner->pace.full};
    struct round_size kept;
    const bool is_recalled = learner_recall_size(learner, number, &kept) && kept.top > 0 &&
                             kept.top <= kept.samples && kept.checks > 0;
    if (is_recalled) {
        paper->round.report.size = kept;
        learner->pace.full.executions = kept.executions;
    }
    paper->planned = learner->timed && !is_recalled;
    if (seconds == 0 || !paper->planned)
        return seconds > 0;

    const uint32_t last = learner->settings->rounds ? learner->settings->rounds : TIMED_ROUNDS;
    const bool fits =
        pace_plan(&learner->pace, seconds, MAX(last, number) - number + 1, &paper->plan);
    paper->ends_with = seconds - paper->plan.seconds;
    return fits || number == 1;
}

static bool is_done(const struct learner *learner)
{
    const uint32_t fallback = learner->timed ? UINT32_MAX : PAPER_DEFAULT_ROUNDS;
    const uint32_t most = learner->settings->rounds ? learner->settings->rounds : fallback;
    return learner->learning->rounds.count >= most ||
           (learner->learning->converged && !learner->timed);
}

bool paper_learn(struct learner *learner, struct error *err)
{
    struct paper paper = {learner, .start = learner->learning->best};
    space_init(&paper.space, &learner->settings->features);
    if (learner->settings->start)
        space_centre(&paper.space, &paper.start);
    bool ok = true;
    while (ok && !is_done(learner) && prepare(&paper)) {
        ok = play(&paper, err);
        ARRAY_FREE(paper.round.population);
    }
    return ok;
}
