/* The order in which each strategy chooses. In a log, each word is one run's decisions. */
#include "../support/toy.h"
#include "rank/feature_table.h"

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

static void learned_goes_back_for_an_uncovered_flip(void **unused)
{
    (void)unused;
    struct trial trial = {.strategy = STRATEGY_learned};
    trial.heuristic.weights[FEATURE_opposite_uncovered] = 2;
    trial.heuristic.weights[FEATURE_path_front] = 1;
    trial.heuristic.habits[HABIT_stay_over_poorer] =
        trial.heuristic.habits[HABIT_stay_over_richer] = 1;
    /* It moves with each gain, and stays at 111, which has nothing new next to it. */
    assert_order(trial, three_tests, "000 100 101 111 011 110 ");
    /* The first gain leaves two flips behind. After each fruitless run, it goes back for one. */
    trial.heuristic.habits[HABIT_follow_leads] = 1;
    assert_order(trial, leave_at_first_x, "000 1 000 01 1 001 ");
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
    struct proposal proposal = {0};
    toy_init_flat(&toy, three_tests, 3);
    toy_open_state(&toy, &state);
    void *self = stage_random_branch.create(&(struct search){.state = &state});
    toy_execute(&state, "", &path);
    stage_random_branch.begin(self, &(struct start){.path = &path});

    struct random twin = state.random;
    uint32_t undrawn[] = {0, 1, 2};
    for (uint32_t left = 3; left > 0; left--) {
        uint32_t *drawn = &undrawn[random_below(&twin, left)];
        assert_true(stage_random_branch.propose(self, &proposal));
        assert_int_equal(proposal.negation.candidate, *drawn);
        *drawn = undrawn[left - 1];
    }
    struct result diverged = {&proposal, &path, .is_usable = true, .turn = NO_CANDIDATE};
    toy_execute(&state, "xxx", &path);
    stage_random_branch.observe(self, &diverged);
    assert_false(stage_random_branch.propose(self, &proposal));
    diverged.gained = 1;
    stage_random_branch.observe(self, &diverged);
    assert_true(stage_random_branch.propose(self, &proposal));
    assert_int_equal(path_branch(proposal.negation.path, 0), 0);

    stage_random_branch.destroy(self);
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
        cmocka_unit_test(learned_goes_back_for_an_uncovered_flip),
        cmocka_unit_test(learned_follows_its_weights),
        cmocka_unit_test(cfds_takes_the_nearest_and_then_follows_the_cfg),
        cmocka_unit_test(random_branch_draws_without_replacement),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
