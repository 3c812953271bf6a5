/* What a strategy, its habits and its omissions come to. */
#include "../support/toy.h"
#include "search/preset.h"

#include <math.h>

static const struct program program = {.branch_count = 1000};

static struct preset with_habit(enum habit habit, double strength)
{
    struct trial trial = {.strategy = STRATEGY_learned};
    trial.heuristic.habits[habit] = strength;
    return preset_of(&trial, &program);
}

static struct preset without(struct omissions omitted)
{
    return preset_of(&(struct trial){STRATEGY_automatic, .omitted = omitted}, &program);
}

static void with_no_habits_learned_only_ranks_and_never_tires(void **unused)
{
    (void)unused;
    const struct preset preset = with_habit(0, 0);
    assert_int_equal(preset.stages, STAGE_BIT(assumptions) | STAGE_BIT(ranked));
    assert_true(isinf(preset.ranked_patience));
    assert_false(preset.has_corpus || preset.fades_records || preset.has_model);
    assert_true(preset.thrift == 0);
}

static void a_habit_brings_its_stage_and_a_corpus(void **unused)
{
    (void)unused;
    const stage_set stages[HABIT_COUNT] = {[HABIT_follow_leads] = STAGE_BIT(flips),
                                           [HABIT_besiege] = STAGE_BIT(hill_climbing),
                                           [HABIT_mutate] = STAGE_BIT(havoc)};
    for (enum habit habit = 0; habit < HABIT_COUNT; habit++) {
        const struct preset preset = with_habit(habit, 0.5);
        assert_int_equal(preset.stages, with_habit(habit, 0).stages | stages[habit]);
        assert_int_equal(preset.has_corpus, stages[habit] || habit == HABIT_revisit);
    }
}

static void a_stronger_habit_acts_sooner_or_more(void **unused)
{
    (void)unused;
#define AT(habit, strength) with_habit(HABIT_##habit, strength)
    assert_true(AT(follow_leads, 0.8).waits[STAGE_flips] <
                AT(follow_leads, 0.2).waits[STAGE_flips]);
    assert_true(AT(besiege, 0.8).waits[STAGE_hill_climbing] <
                AT(besiege, 0.2).waits[STAGE_hill_climbing]);
    assert_true(AT(impatience, 0.8).ranked_patience < AT(impatience, 0.2).ranked_patience);
    assert_true(AT(mutate, 0.8).shares[STAGE_havoc] > AT(mutate, 0.2).shares[STAGE_havoc]);
    assert_true(AT(revisit, 0.8).revisit > AT(revisit, 0.2).revisit);
    assert_true(AT(thrift, 0.8).thrift > AT(thrift, 0.2).thrift);
#undef AT
}

/* Another stage's episode can begin only when one of `ranked` has ended. */
static void at_any_strength_every_stage_can_have_a_turn(void **unused)
{
    (void)unused;
    const stage_set episodic = STAGE_BIT(havoc) | STAGE_BIT(hill_climbing);
    for (enum habit habit = 0; habit < HABIT_COUNT; habit++) {
        for (uint32_t eighths = 0; eighths <= 8; eighths++) {
            const struct preset preset = with_habit(habit, eighths / 8.0);
            assert_true(preset.ranked_patience >= 1);
            assert_true(isfinite(preset.ranked_patience) || !(preset.stages & episodic));
            for (enum stage_kind stage = 0; stage < STAGE_COUNT; stage++)
                if ((preset.stages & (episodic | STAGE_BIT(ranked))) >> stage & 1)
                    assert_true(preset.shares[stage] > 0 && isfinite(preset.shares[stage]));
        }
    }
}

static void each_part_of_auto_can_be_left_out(void **unused)
{
    (void)unused;
    const struct preset whole = without((struct omissions){0});
    assert_int_equal(whole.stages, STAGE_BIT(cfds) - 1); /* All that come before the baselines. */
    assert_true(whole.has_model && !whole.is_model_frozen && !whole.draws_any_seed);

    const struct preset unlearned = without((struct omissions){.parts = 1 << PART_learning});
    assert_true(!unlearned.has_model && unlearned.stages == whole.stages);
    assert_true(without((struct omissions){.parts = 1 << PART_adaptation}).is_model_frozen);
    assert_true(without((struct omissions){.parts = 1 << PART_seed_choice}).draws_any_seed);

    const struct preset unmutated = without((struct omissions){.parts = 1 << PART_mutation});
    assert_int_equal(unmutated.stages,
                     whole.stages & ~STAGE_BIT(havoc) & ~STAGE_BIT(lengths) & ~STAGE_BIT(custom));
    assert_false(unmutated.heuristic.habits[HABIT_scramble] > 0 || unmutated.climbs_by_edits);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_no_habits_learned_only_ranks_and_never_tires),
        cmocka_unit_test(a_habit_brings_its_stage_and_a_corpus),
        cmocka_unit_test(a_stronger_habit_acts_sooner_or_more),
        cmocka_unit_test(at_any_strength_every_stage_can_have_a_turn),
        cmocka_unit_test(each_part_of_auto_can_be_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
