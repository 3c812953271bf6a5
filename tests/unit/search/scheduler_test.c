/* Which stage runs when, seen from the totals as they grow. */
#include "../support/toy.h"
#include "search/preset.h"

enum { DECISIONS = 6, MOST_NOTED = 600 };

static const stage_set ALL = STAGE_BIT(cfds) - 1;

/* A toy that notes who proposed each execution, and how many before it had gained nothing. */
struct fixture {
    struct toy toy;
    void (*body)(struct toy *toy);
    struct trial_totals noted;
    enum stage_kind stages[MOST_NOTED];
    uint32_t stalls[MOST_NOTED + 1];
};

static void note_latest(struct fixture *f)
{
    const struct trial_totals *now = &f->toy.totals;
    const uint64_t at = f->noted.executions;
    for (enum stage_kind stage = 0; stage < STAGE_COUNT && at < MOST_NOTED; stage++) {
        if (now->stages[stage].executions > f->noted.stages[stage].executions) {
            f->stages[at] = stage;
            f->stalls[at + 1] = now->covered > f->noted.covered ? 0 : f->stalls[at] + 1;
        }
    }
    f->noted = *now;
}

static void note_and_run(struct toy *toy)
{
    struct fixture *f = (struct fixture *)toy;
    note_latest(f);
    f->body(toy);
}

static int set_up(void **context)
{
    struct fixture *f = *context = memory_new(1, sizeof *f);
    toy_init_flat(&f->toy, note_and_run, DECISIONS);
    return 0;
}

static int tear_down(void **context)
{
    struct fixture *f = *context;
    toy_free(&f->toy);
    free(f);
    return 0;
}

static struct trial_totals search(struct fixture *f, void (*body)(struct toy *toy),
                                  struct trial trial)
{
    f->body = body;
    f->noted = (struct trial_totals){0};
    toy_search(&f->toy, &trial, NULL);
    note_latest(f);
    return f->noted;
}

static struct trial learned_with(enum habit habit, double strength, uint64_t executions)
{
    struct trial trial = {.strategy = STRATEGY_learned, .executions = executions};
    trial.heuristic.habits[habit] = strength;
    return trial;
}

static void many_paths(struct toy *toy)
{
    for (uint32_t i = 0; i < TOY_INPUT_SIZE; i++)
        toy_test(toy, 0, i);
}

/* One branch can never be taken, which keeps flips and hill climbing busy. */
static void has_work_for_all(struct toy *toy)
{
    toy_test_for(toy, 1, 0, '-');
    if (!toy_test(toy, 2, 0))
        toy_test(toy, 3, 0);
    for (uint32_t i = 1; i < TOY_INPUT_SIZE; i++)
        toy_test(toy, 0, i);
}

static void a_stage_waits_until_nothing_is_gained(void **context)
{
    struct fixture *f = *context;
    const enum habit habits[] = {HABIT_follow_leads, HABIT_besiege};
    const enum stage_kind stages[] = {STAGE_flips, STAGE_hill_climbing};
    toy_use_stdin(&f->toy);
    for (size_t k = 0; k < LENGTH(habits); k++) {
        struct trial trial = learned_with(habits[k], 0.6, MOST_NOTED);
        trial.heuristic.habits[HABIT_impatience] = 0.8;
        const double wait = preset_of(&trial, &f->toy.subject.program).waits[stages[k]];
        assert_true(wait > 1);
        assert_true(search(f, has_work_for_all, trial).stages[stages[k]].executions > 0);
        size_t first = 0;
        while (f->stages[first] != stages[k])
            first++;
        assert_true(f->stalls[first] >= wait);
    }
}

static void an_episode_ends_when_its_patience_does(void **context)
{
    struct fixture *f = *context;
    const struct trial trial = learned_with(HABIT_impatience, 0.8, 100);
    const uint32_t patience = (uint32_t)preset_of(&trial, &f->toy.subject.program).ranked_patience;
    toy_add_initial(&f->toy, "");
    search(f, many_paths, trial);
    /* The second execution gains, and so does not count. No later one does. */
    for (uint32_t i = 2; i < trial.executions; i++)
        assert_int_equal(f->stages[i], (i - 1) % (patience + 1) ? STAGE_ranked : STAGE_random);
}

static void is_often_slow(struct toy *toy)
{
    many_paths(toy);
    toy->trace->steps = toy->runs % 3 == 2 ? 100000000 : 0;
}

static void with_thrift_slow_runs_use_up_more_patience(void **context)
{
    struct trial trial = learned_with(HABIT_impatience, 0.5, 300);
    const uint64_t restarts = search(*context, is_often_slow, trial).restarts;
    trial.heuristic.habits[HABIT_thrift] = 1;
    assert_true(search(*context, is_often_slow, trial).restarts > 2 * restarts);
}

static void no_candidates(struct toy *toy)
{
    toy_concrete(toy, 0, true);
}

static void idle_episodes_give_way_to_random_inputs(void **context)
{
    struct trial trial = toy_trial_with(ALL, 30);
    trial.omitted.parts = 1 << PART_mutation;
    assert_int_equal(search(*context, no_candidates, trial).stages[STAGE_random].executions, 30);
}

static void always_hangs(struct toy *toy)
{
    many_paths(toy);
    toy->trace->outcome = OUTCOME_HANG;
}

static void hangs_on_dashes(struct toy *toy)
{
    many_paths(toy);
    toy->trace->outcome = toy->bytes[0] == '-' ? OUTCOME_HANG : OUTCOME_EXIT;
}

static void a_start_that_ran_away_is_passed_over_unless_all_do(void **context)
{
    struct fixture *f = *context;
    toy_add_initial(&f->toy, "");
    search(f, hangs_on_dashes, learned_with(0, 0, 3));
    assert_int_equal(f->stages[1], STAGE_random);
    assert_int_equal(f->stages[2], STAGE_ranked);
    assert_int_equal(search(f, always_hangs, toy_trial_with(STAGE_BIT(ranked), 30)).covered, 2);
    assert_true(f->noted.stages[STAGE_ranked].executions > 0);
}

static void always_crashes(struct toy *toy)
{
    has_work_for_all(toy);
    toy->trace->outcome = OUTCOME_CRASH;
}

static void always_rejects(struct toy *toy)
{
    has_work_for_all(toy);
    toy->trace->outcome = OUTCOME_REJECTED;
}

static void assumes_and_has_work_for_all(struct toy *toy)
{
    if (toy_test_for(toy, 4, 1, '-'))
        toy->trace->outcome = OUTCOME_REJECTED;
    else
        has_work_for_all(toy);
}

static void every_stage_has_turns(void **context)
{
    struct fixture *f = *context;
    f->toy.is_followed = true;
    toy_use_stdin(&f->toy);
    toy_add_initial(&f->toy, "------------");
    const struct trial_totals totals =
        search(f, assumes_and_has_work_for_all, toy_trial_with(ALL, 2000));
    /* A toy has no mutator, no fast bodies, no objects, no calls that fail and no change. */
    const stage_set idle = STAGE_BIT(custom) | STAGE_BIT(lengths) | STAGE_BIT(expansion) |
                           STAGE_BIT(overruns) | STAGE_BIT(trimming) | STAGE_BIT(boundaries) |
                           STAGE_BIT(disagreements) | STAGE_BIT(failures);
    for (enum stage_kind stage = 0; ALL >> stage; stage++)
        if (!totals.stages[stage].executions && !(idle >> stage & 1))
            fail_msg("%s ran nothing", stage_name(stage));
}

/* To spin would be never to use the budget up. The clock only makes that a failure. */
static void any_set_of_stages_uses_the_budget_and_no_other_stage(void **context)
{
    struct fixture *f = *context;
    void (*const bodies[])(struct toy *) = {no_candidates, always_hangs, always_crashes,
                                            always_rejects, assumes_and_has_work_for_all};
    f->toy.is_followed = true;
    toy_use_stdin(&f->toy);
    toy_add_initial(&f->toy, "------------");
    for (uint64_t round = 0; round < 400; round++) { /* So many have every pair of them. */
        const stage_set stages = round ? (stage_set)hash_mix(round) & ALL : 0;
        for (size_t i = 0; i < LENGTH(bodies); i++) {
            struct trial trial = toy_trial_with(stages, 40);
            trial.seconds = 60;
            trial.omitted.parts = (uint32_t)(hash_combine(stages, i) % (1 << PART_COUNT));
            const struct trial_totals totals = search(f, bodies[i], trial);
            assert_int_equal(totals.executions, 40);
            for (enum stage_kind stage = 0; stage < STAGE_initial; stage++)
                assert_true(stages >> stage & 1 || !totals.stages[stage].executions);
        }
    }
}

static void a_batch_is_cut_short_by_the_budget(void **context)
{
    struct fixture *f = *context;
    toy_add_initial(&f->toy, "");
    for (uint64_t budget = 1; budget < 40; budget++) {
        const struct trial_totals totals =
            search(f, many_paths, toy_trial_with(STAGE_BIT(havoc), budget));
        assert_int_equal(totals.stages[STAGE_havoc].executions, budget - 1);
        assert_int_equal(f->toy.runs, budget);
    }
}

static void fast_runs_are_counted_apart_from_the_budget(void **context)
{
    struct fixture *f = *context;
    f->toy.has_fast_runs = true;
    const struct trial_totals totals = search(f, has_work_for_all, toy_trial_with(ALL, 400));
    assert_int_equal(totals.executions, 400);
    assert_true(f->toy.fast_runs > 0);
    assert_true(totals.stages[STAGE_expansion].fast_executions > 0);
    assert_int_equal(totals.stages[STAGE_havoc].fast_executions +
                         totals.stages[STAGE_expansion].fast_executions,
                     f->toy.fast_runs);
    for (enum strategy_kind kind = STRATEGY_learned; kind < STRATEGY_COUNT; kind++) {
        search(f, has_work_for_all, (struct trial){kind, .executions = 100});
        assert_int_equal(f->toy.fast_runs, 0);
    }
}

static void fast_runs_alone_do_not_keep_a_trial_going(void **context)
{
    struct fixture *f = *context;
    struct trial trial = toy_trial_with(STAGE_BIT(havoc), 10);
    trial.seconds = 60;
    f->toy.has_fast_runs = true;
    assert_int_equal(search(f, no_candidates, trial).executions, 10);
    assert_true(f->toy.fast_runs > 0);
}

static void accepts_a_digit_unseen(struct toy *toy)
{
    const uint8_t first = toy->bytes[0];
    if (first == '!' || (first >= '0' && first <= '9'))
        toy_concrete(toy, 1, true);
    toy_concrete(toy, 0, true);
    toy->trace->outcome = first == '!' ? OUTCOME_REJECTED : OUTCOME_EXIT;
}

static void a_fast_run_may_cover_what_only_a_rejected_one_has_taken(void **context)
{
    struct fixture *f = *context;
    f->toy.has_fast_runs = true;
    toy_add_initial(&f->toy, "-");
    toy_add_initial(&f->toy, "!");
    const struct trial_totals totals =
        search(f, accepts_a_digit_unseen, toy_trial_with(STAGE_BIT(havoc), 10));
    assert_int_equal(totals.covered, 2);
    assert_int_equal(totals.stages[STAGE_havoc].executions, 1);
}

/* Only a random edit opens the gate, and only solving gets far behind it. */
static void has_a_gate(struct toy *toy)
{
    if (toy_concrete(toy, 0, toy->bytes[0] >= '0' && toy->bytes[0] <= '9'))
        for (uint32_t i = 1; i < DECISIONS && toy_test_for(toy, i, i, (char)(200 + i)); i++)
            continue;
}

static void a_novel_fast_run_is_traced_and_a_goal_ends_the_trial(void **context)
{
    struct fixture *f = *context;
    const uint32_t deepest = 2 * (DECISIONS - 1);
    index_array goal = {(uint32_t[]){deepest}, 1};
    f->toy.subject.goals = (goal_array){&goal, 1};
    f->toy.has_fast_runs = true;
    toy_add_initial(&f->toy, "");
    struct trial trial = toy_trial_with(STAGE_BIT(havoc) | STAGE_BIT(flips), 1000);
    trial.seconds = 60;
    const struct trial_totals totals = search(f, has_a_gate, trial);
    assert_int_equal(totals.conclusion, CONCLUSION_reached);
    assert_int_equal(totals.covered, 2 * DECISIONS);
    assert_true(totals.stages[STAGE_flips].executions >= DECISIONS - 1);
    assert_true(totals.stages[STAGE_havoc].executions > 0);
    assert_true(totals.stages[STAGE_havoc].fast_executions > totals.stages[STAGE_havoc].executions);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_stage_waits_until_nothing_is_gained),
        TEST(an_episode_ends_when_its_patience_does),
        TEST(with_thrift_slow_runs_use_up_more_patience),
        TEST(idle_episodes_give_way_to_random_inputs),
        TEST(a_start_that_ran_away_is_passed_over_unless_all_do),
        TEST(every_stage_has_turns),
        TEST(any_set_of_stages_uses_the_budget_and_no_other_stage),
        TEST(a_batch_is_cut_short_by_the_budget),
        TEST(fast_runs_are_counted_apart_from_the_budget),
        TEST(fast_runs_alone_do_not_keep_a_trial_going),
        TEST(a_fast_run_may_cover_what_only_a_rejected_one_has_taken),
        TEST(a_novel_fast_run_is_traced_and_a_goal_ends_the_trial),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
