/* The order in which each strategy chooses. In a log, each word is one run's decisions. */
#include "rank/context.h"
#include "rank/features.h"
#include "concolic/negation.h"
#include "rank/score.h"
#include "corpus/trace_cache.h"
#include "search/strategy.h"
#include "toy.h"

static void three_tests(struct toy *toy)
{
    for (uint32_t i = 0; i < 3; i++)
        toy_test(toy, i, i);
}

static void assert_order(struct trial trial, void (*body)(struct toy *toy), const char *log)
{
    struct toy toy;
    toy_init_flat(&toy, body, 3);
    toy_add_initial(&toy, "");
    for (const char *c = log; *c; c++)
        trial.executions += *c == ' ';
    assert_int_equal(toy_search(&toy, &trial, NULL).restarts, 0);
    assert_string_equal(toy.log.items, log);
    toy_free(&toy);
}

static void dfs_goes_deep_first(void **unused)
{
    (void)unused;
    assert_order((struct trial){.strategy = STRATEGY_dfs}, three_tests,
                 "000 100 110 111 101 010 011 001 ");
}

static void generational_expands_the_best_and_newest(void **unused)
{
    (void)unused;
    struct toy toy;
    toy_init_flat(&toy, three_tests, 3);
    toy_add_initial(&toy, "");
    toy_search(&toy, &(struct trial){.strategy = STRATEGY_generational, .executions = 8}, NULL);
    /* Each parent is traced again, outside the budget, before its children run. */
    assert_string_equal(toy.log.items, "000 "
                                       "000 100 010 001 "
                                       "010 011 "
                                       "100 110 101 "
                                       "110 111 ");
    toy_free(&toy);
}

static void find_first_x(struct toy *toy)
{
    for (uint32_t i = 0; i < 7; i++)
        if (toy_test(toy, 0, i))
            return;
}

static void cgs_lengthens_contexts_and_then_restarts(void **unused)
{
    (void)unused;
    assert_order((struct trial){.strategy = STRATEGY_cgs}, find_first_x,
                 "0000000 1 01 001 0001 00001 ");
    struct toy toy;
    toy_init_flat(&toy, find_first_x, 1);
    toy_add_initial(&toy, "");
    const struct trial trial = {.strategy = STRATEGY_cgs, .executions = 7};
    assert_int_equal(toy_search(&toy, &trial, NULL).restarts, 1);
    toy_free(&toy);
}

static void leave_at_first_x(struct toy *toy)
{
    for (uint32_t i = 0; i < 3 && !toy_test(toy, i, i); i++)
        continue;
}

static void learned_goes_back_for_a_lead(void **unused)
{
    (void)unused;
    struct trial trial = {.strategy = STRATEGY_learned};
    trial.heuristic.weights[FEATURE_opposite_uncovered] = 2;
    trial.heuristic.weights[FEATURE_path_front] = 1;
    trial.heuristic.habits[HABIT_stay_over_poorer] =
        trial.heuristic.habits[HABIT_stay_over_richer] = 1;
    /* It moves with each gain, and stays at 111, which has nothing new next to it. */
    assert_order(trial, three_tests, "000 100 101 111 011 110 ");
    /* The first gain leaves two leads behind. One fruitless run later, it goes back for them. */
    trial.heuristic.habits[HABIT_follow_leads] = 1;
    assert_order(trial, leave_at_first_x, "000 1 000 001 01 ");
}

static void learned_follows_its_weights(void **unused)
{
    (void)unused;
    struct trial trial = {.strategy = STRATEGY_learned};
    trial.heuristic.weights[FEATURE_opposite_uncovered] = 1;
    assert_order(trial, three_tests, "000 001 011 111 ");
    trial.heuristic.weights[FEATURE_path_front] = 0.5;
    assert_order(trial, three_tests, "000 100 101 111 ");
}

/* for (i = 0; i < 3; i++) if (input[2 * i] == 'x' && input[2 * i + 1] == 'x' && i == 2) goal(); */
static void three_pairs(struct toy *toy)
{
    for (uint32_t i = 0; i < 3; i++)
        if (toy_test(toy, 0, 2 * i) && toy_test(toy, 1, 2 * i + 1))
            toy_concrete(toy, 2, i == 2);
}

static void cfds_takes_the_nearest_and_then_follows_the_cfg(void **unused)
{
    (void)unused;
    struct map_builder builder = {0};
    const struct map_range loop = LINKS(&builder, TO_DECISION(0));
    map_builder_symbol(&builder, "main",
                       (struct map_symbol){.flags = SYMBOL_DEFINED, .entry = loop});
    for (uint32_t i = 0; i < 3; i++) {
        const struct map_range inner = LINKS(&builder, TO_DECISION((i + 1) % 3));
        ARRAY_PUSH(builder.decisions, (struct map_decision){.next = {inner, loop}});
    }
    struct toy toy;
    toy_init(&toy, three_pairs, &builder);
    toy_add_initial(&toy, "xxx---");
    const struct trial trial = {.strategy = STRATEGY_cfds, .executions = 4};
    assert_int_equal(toy_search(&toy, &trial, NULL).covered, 6);
    assert_string_equal(toy.log.items, "11100 11110 111010 111011 ");
    toy_free(&toy);
}

static void random_branch_draws_without_replacement(void **unused)
{
    (void)unused;
    struct toy toy;
    struct state state;
    struct path path = {0};
    struct choice choice;
    toy_init_flat(&toy, three_tests, 3);
    toy_open_state(&toy, &state);
    void *self = strategy_random_branch.create(&state, NULL);
    toy_execute(&state, "", &path);
    strategy_random_branch.start(self, &path);

    struct random twin = state.random;
    uint32_t undrawn[] = {0, 1, 2};
    for (uint32_t left = 3; left > 0; left--) {
        uint32_t *drawn = &undrawn[random_below(&twin, left)];
        assert_true(strategy_random_branch.choose(self, &choice));
        assert_int_equal(choice.candidate, *drawn);
        *drawn = undrawn[left - 1];
    }
    struct attempt diverged = {choice, &path, .usable = true, .turn = NO_CANDIDATE};
    toy_execute(&state, "xxx", &path);
    strategy_random_branch.observe(self, &diverged);
    assert_false(strategy_random_branch.choose(self, &choice));
    diverged.gained = 1;
    strategy_random_branch.observe(self, &diverged);
    assert_true(strategy_random_branch.choose(self, &choice));
    assert_int_equal(path_branch(choice.path, 0), 0);

    strategy_random_branch.destroy(self);
    path_free(&path);
    state_free(&state);
    toy_free(&toy);
}

/* `learned` against the plain way: score every candidate in full, and try them in order. */

enum { TANGLE_DECISIONS = 5, TANGLE_LENGTH = 40 };

/* Tests each byte several times, so that most candidates have no solution. */
static void tangle(struct toy *toy)
{
    uint32_t decision = 0;
    for (uint32_t i = 0; i < TANGLE_LENGTH; i++)
        decision = (decision + 1 + toy_test(toy, decision, i * TOY_INPUT_SIZE / TANGLE_LENGTH)) %
                   TANGLE_DECISIONS;
}

struct reference {
    struct state *state;
    struct scorer scorer;
    struct features features;
    uint32_t failures[2 * TANGLE_DECISIONS];
};

static uint32_t reference_choice(struct reference *self, const struct path *path,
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

static void compare_steps(struct reference *reference, void *learned)
{
    struct state *state = reference->state;
    struct path path = {0}, twin = {0};
    struct arrival arrival = ARRIVAL_BY_RESTART;
    struct input input = {0};
    toy_execute(state, "", &path);
    state_trace(state, &path.trace.input, 0, &twin);
    strategy_learned.start(learned, &path);
    for (uint32_t step = 0; step < 60; step++) {
        struct choice choice;
        assert_true(strategy_learned.choose(learned, &choice));
        assert_int_equal(choice.candidate, reference_choice(reference, &twin, arrival));
        assert_true(negation_solve(state, choice.path, choice.candidate, &input));
        state_trace(state, &input, 0, &path);
        state_trace(state, &input, 0, &twin);
        coverage_add(&state->coverage, &path);
        negation_record(state, choice.path, choice.candidate, OUTCOME_EXIT);
        arrival = (struct arrival){.position = choice.candidate};
        strategy_learned.observe(learned,
                                 &(struct attempt){choice, &path, true, choice.candidate, 0});
        for (uint32_t branch = 0; branch < LENGTH(reference->failures); branch++)
            assert_int_equal(state->records[branch].failures, reference->failures[branch]);
    }
    ARRAY_FREE(input);
    path_free(&path);
    path_free(&twin);
}

static void learned_agrees_with_scoring_in_full(void **unused)
{
    (void)unused;
    struct toy toy;
    struct random random = {7};
    toy_init_flat(&toy, tangle, TANGLE_DECISIONS);
    for (uint32_t round = 0; round < 50; round++) {
        struct trial trial = {0};
        for (size_t i = 0; i < FEATURE_COUNT; i++)
            trial.heuristic.weights[i] = random_below(&random, 4) ? random_unit(&random) - 0.5 : 0;
        struct state state;
        toy_open_state(&toy, &state);
        struct reference reference = {.state = &state};
        score_init(&reference.scorer, &trial.heuristic);
        features_init(&reference.features, &state, UINT64_MAX);
        void *learned = strategy_learned.create(&state, &trial);
        compare_steps(&reference, learned);
        strategy_learned.destroy(learned);
        features_free(&reference.features);
        state_free(&state);
    }
    toy_free(&toy);
}

static void tests_far_apart(struct toy *toy)
{
    static const uint32_t gaps[] = {0, 5000, 3, 127, 129, 5000};
    for (uint32_t i = 0; i < LENGTH(gaps); i++) {
        for (uint32_t k = 0; k < gaps[i]; k++)
            toy_concrete(toy, (i + k) % 6, k % 7 < i);
        toy_test(toy, i, i);
    }
}

static void a_shelf_keeps_the_contexts_of_a_long_path_in_little_room(void **unused)
{
    (void)unused;
    struct toy toy;
    struct state state;
    struct trace_cache trace_cache;
    struct path path = {0};
    toy_init_flat(&toy, tests_far_apart, 6);
    toy_open_state(&toy, &state);
    trace_cache_init(&trace_cache, &state, 4000);
    trace_cache.keeps_branches = true;
    toy_execute(&state, "x-x", &path);
    struct cached_trace *item = trace_cache_put(&trace_cache, &path);
    const struct path *kept = trace_cache_fetch(&trace_cache, item);
    assert_int_equal(toy.runs, 1);
    assert_int_equal(path_length(kept), 6);
    for (uint32_t i = 0; i < 6; i++) {
        const struct contexts before = context_of(state.program, &path, i);
        const struct contexts after = context_of(state.program, kept, i);
        assert_memory_equal(&before, &after, sizeof before);
    }
    trace_cache_drop(&trace_cache, item);
    trace_cache_free(&trace_cache);
    path_free(&path);
    state_free(&state);
    toy_free(&toy);
}

static void a_full_shelf_traces_again(void **unused)
{
    (void)unused;
    struct toy toy;
    struct state state;
    struct trace_cache trace_cache;
    struct path path = {0};
    struct cached_trace *items[2];
    toy_init_flat(&toy, three_tests, 3);
    toy_open_state(&toy, &state);
    trace_cache_init(&trace_cache, &state, 600); /* Room for one. */
    for (uint32_t i = 0; i < 2; i++) {
        toy_execute(&state, i ? "-" : "x", &path);
        items[i] = trace_cache_put(&trace_cache, &path);
    }
    for (uint32_t i = 0; i < 2; i++) {
        assert_int_equal(path_branch(trace_cache_fetch(&trace_cache, items[i]), 0), i);
        assert_int_equal(toy.runs, 2 + i);
        trace_cache_drop(&trace_cache, items[i]);
    }
    assert_int_equal(trace_cache.room, 600);
    trace_cache_free(&trace_cache);
    path_free(&path);
    state_free(&state);
    toy_free(&toy);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dfs_goes_deep_first),
        cmocka_unit_test(generational_expands_the_best_and_newest),
        cmocka_unit_test(cgs_lengthens_contexts_and_then_restarts),
        cmocka_unit_test(learned_goes_back_for_a_lead),
        cmocka_unit_test(learned_follows_its_weights),
        cmocka_unit_test(cfds_takes_the_nearest_and_then_follows_the_cfg),
        cmocka_unit_test(random_branch_draws_without_replacement),
        cmocka_unit_test(learned_agrees_with_scoring_in_full),
        cmocka_unit_test(a_shelf_keeps_the_contexts_of_a_long_path_in_little_room),
        cmocka_unit_test(a_full_shelf_traces_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
