/* The ranking against the plain way: score every candidate in full, and try them in order. */
#include "../support/toy.h"
#include "rank/ranking.h"

enum { TANGLE_DECISIONS = 5, TANGLE_LENGTH = 40 };

/* Tests each byte several times, so that most candidates have no solution. */
static void tangle(struct toy *toy)
{
    uint32_t decision = 0;
    for (uint32_t i = 0; i < TANGLE_LENGTH; i++)
        decision = (decision + 1 + toy_test(toy, decision, i * TOY_INPUT_SIZE / TANGLE_LENGTH)) %
                   TANGLE_DECISIONS;
}

struct naive_ranking {
    struct state *state;
    struct scorer scorer;
    struct features features;
    uint32_t failures[2 * TANGLE_DECISIONS];
};

static uint32_t reference_choice(struct naive_ranking *self, const struct path *path,
                                 struct arrival arrival)
{
    int64_t ranks[TANGLE_LENGTH];
    uint32_t best = 0;
    features_survey(&self->features, path, arrival);
    for (uint32_t i = 0; i < TANGLE_LENGTH; i++) {
        const feature_set set =
            self->features.sets.items[i] | features_of_context(&self->features, i);
        ranks[i] = (int64_t)score_of(&self->scorer, set) * TANGLE_LENGTH + i;
        if (!negation_is_hopeless(self->state, path, i) && ranks[i] > ranks[best])
            best = i;
    }
    for (uint32_t i = 0; i < TANGLE_LENGTH; i++)
        self->failures[path_branch(path, i)] += ranks[i] > ranks[best];
    return best;
}

static void compare_steps(struct naive_ranking *reference, struct ranking *ranking)
{
    struct state *state = reference->state;
    struct path path = {0}, child = {0};
    struct arrival arrival = {.position = NO_CANDIDATE};
    struct input input = {0};
    toy_execute(state, "", &path);
    for (uint32_t step = 0; step < 60; step++) {
        ranking_survey(ranking, &path, arrival);
        const struct negation negation = {&path, .candidate = ranking_next(ranking)};
        assert_int_equal(negation.candidate, reference_choice(reference, &path, arrival));
        assert_int_equal(negation_solve(state, &negation, &input), VERDICT_SAT);
        state_run(state, &input, 0, WHOLE_INPUT, &child);
        coverage_add(&state->coverage, &child);
        arrival.position = negation_conclude(state, &negation, &child);
        ranking_add_negation(ranking);
        features_add_negation(&reference->features, negation.candidate);
        for (uint32_t branch = 0; branch < LENGTH(reference->failures); branch++)
            assert_int_equal(state->records[branch].failures, reference->failures[branch]);
        path_swap(&path, &child);
    }
    ARRAY_FREE(input);
    path_free(&path);
    path_free(&child);
}

static void the_ranking_agrees_with_scoring_in_full(void **unused)
{
    (void)unused;
    struct toy toy;
    struct random random = {7};
    toy_init_flat(&toy, tangle, TANGLE_DECISIONS);
    for (uint32_t round = 0; round < 50; round++) {
        struct heuristic heuristic = {0};
        for (size_t i = 0; i < FEATURE_COUNT; i++)
            heuristic.weights[i] = random_below(&random, 4) ? random_unit(&random) - 0.5 : 0;
        struct state state;
        toy_open_state(&toy, &state);
        struct naive_ranking reference = {.state = &state};
        score_init(&reference.scorer, &heuristic);
        features_init(&reference.features, &state);
        features_want(&reference.features, UINT64_MAX);
        struct ranking ranking;
        ranking_init(&ranking, &state, &heuristic);
        compare_steps(&reference, &ranking);
        ranking_free(&ranking);
        features_free(&reference.features);
        state_free(&state);
    }
    toy_free(&toy);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ranking_agrees_with_scoring_in_full),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
