/* What each stage does by itself. In a log, each word is one run's decisions. */
#include "../support/toy.h"

enum { DECISIONS = 5 };

static int set_up(void **context)
{
    toy_init_flat(*context = memory_new(1, sizeof(struct toy)), NULL, DECISIONS);
    return 0;
}

static int tear_down(void **context)
{
    toy_free(*context);
    free(*context);
    return 0;
}

static struct trial_totals search(struct toy *toy, void (*body)(struct toy *toy), stage_set stages,
                                  uint64_t executions)
{
    const struct trial trial = toy_trial_with(stages, executions);
    toy->body = body;
    return toy_search(toy, &trial, NULL);
}

/* Assumptions */

static void assumes_a_row(struct toy *toy)
{
    toy_test(toy, 0, 0);
    for (uint32_t i = 1; i < 4 && toy->trace->outcome == OUTCOME_EXIT; i++)
        if (!toy_test(toy, i, i))
            toy->trace->outcome = OUTCOME_REJECTED;
    if (toy->trace->outcome == OUTCOME_EXIT)
        toy_test(toy, 4, 4);
}

static void all_but_the_baselines_start_by_meeting_the_assumptions(void **context)
{
    struct toy *toy = *context;
    toy->body = assumes_a_row;
    toy_add_initial(toy, "");
    for (enum strategy_kind kind = 0; kind < STRATEGY_COUNT; kind++) {
        const struct trial_totals totals =
            toy_search(toy, &(struct trial){kind, .executions = 4}, NULL);
        const bool is_baseline = kind != STRATEGY_automatic && kind != STRATEGY_learned;
        assert_int_equal(totals.stages[STAGE_assumptions].executions, is_baseline ? 0 : 3);
        if (!is_baseline)
            assert_string_equal(toy->log.items, "00 010 0110 01110 ");
    }
    toy_search(toy, &(struct trial){STRATEGY_learned, .executions = 5}, NULL);
    assert_string_equal(toy->log.items, "00 010 0110 01110 01111 ");
}

static void assumes_the_impossible(struct toy *toy)
{
    for (uint32_t i = 0; i < TOY_INPUT_SIZE; i++)
        toy_test(toy, 0, i);
    toy->trace->outcome = OUTCOME_REJECTED;
}

static void assumptions_that_cannot_be_met_are_given_up(void **context)
{
    const struct trial_totals totals =
        search(*context, assumes_the_impossible, STAGE_BIT(assumptions), 1000);
    assert_true(totals.stages[STAGE_assumptions].executions > totals.restarts);
    assert_true(totals.restarts > 0);
    assert_int_equal(totals.covered, 0);
}

/* Flips */

static void chain(struct toy *toy)
{
    for (uint32_t i = 0; i < DECISIONS && toy_test(toy, i, i); i++)
        continue;
}

static void flips_take_each_uncovered_side_once(void **context)
{
    struct toy *toy = *context;
    toy_add_initial(toy, "");
    assert_int_equal(search(toy, chain, STAGE_BIT(flips), 20).stages[STAGE_flips].executions,
                     DECISIONS);
    assert_memory_equal(toy->log.items, "0 10 110 1110 11110 11111 ", 26);
}

/* The way to the second test that an x takes is not in the trace. */
static void has_an_unseen_way(struct toy *toy)
{
    if (toy_test_for(toy, 0, 0, '-') || toy->bytes[0] == 'x')
        toy_test(toy, 1, 0);
}

static void a_flip_that_its_prefix_forbids_is_solved_optimistically(void **context)
{
    struct toy *toy = *context;
    toy_add_initial(toy, "-");
    toy_add_initial(toy, "a");
    const struct trial_totals totals = search(toy, has_an_unseen_way, STAGE_BIT(flips), 3);
    assert_string_equal(toy->log.items, "10 0 01 ");
    assert_int_equal(totals.divergences, 0);
}

/* Its second byte is a count, so that many paths are novel. No input passes its last test. */
static void counts_and_turns_x_away(struct toy *toy)
{
    for (uint32_t i = 0; i < toy->bytes[1]; i++)
        toy_concrete(toy, 0, true);
    if (toy_concrete(toy, 1, toy->bytes[0] != 'x'))
        toy_test(toy, 2, 0);
}

static void a_flip_that_never_lands_is_tried_ever_less(void **context)
{
    enum { PATHS = 60 };
    struct toy *toy = *context;
    for (uint32_t count = 1; count <= PATHS; count++)
        toy_add_initial(toy, (const char[]){'-', (char)count, 0});
    const struct trial_totals totals =
        search(toy, counts_and_turns_x_away, STAGE_BIT(flips), 3 * PATHS);
    assert_in_range(totals.stages[STAGE_flips].executions, 2, 2 * PATHS / 3);
}

/* Keywords */

static void knows_a_keyword(struct toy *toy)
{
    const char *const word = "while";
    uint32_t i = 0;
    while (word[i] && toy_test_for(toy, 0, i, word[i]))
        i++;
    toy_concrete(toy, 1, !word[i] && (toy->bytes[i] == ' ' || toy->bytes[i] == '-'));
}

static void a_keyword_is_spelt_out_and_ended(void **context)
{
    struct toy *toy = *context;
    toy_use_stdin(toy);
    toy_add_initial(toy, "abcdef gh");
    assert_int_equal(search(toy, knows_a_keyword, STAGE_BIT(flips), 30).covered, 3);
    assert_int_equal(search(toy, knows_a_keyword, STAGE_BIT(keywords), 30).covered, 4);
}

static void in_marked_variables_it_overwrites(void **context)
{
    struct toy *toy = *context;
    toy_add_initial(toy, "abcdf");
    const struct trial_totals totals = search(toy, knows_a_keyword, STAGE_BIT(keywords), 6);
    assert_string_equal(toy->log.items, "0 10 110 1110 11110 11111 ");
    assert_int_equal(totals.covered, 4);
}

/* Exhaustive search */

static void three_tests(struct toy *toy)
{
    for (uint32_t i = 0; i < 3; i++)
        toy_test(toy, i, i);
    toy_test(toy, 3, 0); /* It has no solution. */
}

static void every_path_is_run_once_and_the_trial_ends(void **context)
{
    struct toy *toy = *context;
    const char *const log = "0000 0010 0100 0110 1001 1011 1101 1111 ";
    toy->is_followed = true;
    toy_add_initial(toy, "");
    const struct trial_totals totals = search(toy, three_tests, STAGE_BIT(exhaustive), 5000);
    assert_memory_equal(toy->log.items, log, strlen(log));
    assert_int_equal(totals.stages[STAGE_exhaustive].executions, 7);
    assert_int_equal(totals.conclusion, CONCLUSION_exhausted);
    assert_in_range(totals.executions, 9, 4999);
    assert_int_equal(search(toy, three_tests, UINT32_MAX, 5000).conclusion, CONCLUSION_exhausted);
}

static void is_once_not_followed(struct toy *toy)
{
    three_tests(toy);
    toy->trace->saw_end = toy->runs != 5;
}

static void once_gives_notice(struct toy *toy)
{
    three_tests(toy);
    if (toy->runs == 5)
        ARRAY_PUSH(toy->trace->notices, (struct notice){"a.c:1", NOTICE_unfollowed, 1});
}

static void is_once_truncated(struct toy *toy)
{
    three_tests(toy);
    toy->trace->truncated = toy->runs == 5;
}

static void once_hangs(struct toy *toy)
{
    three_tests(toy);
    toy->trace->outcome = toy->runs == 5 ? OUTCOME_HANG : OUTCOME_EXIT;
}

static void diverges(struct toy *toy)
{
    toy_concrete(toy, 4, toy->bytes[0] == 'x');
    three_tests(toy);
}

static void decides_unseen(struct toy *toy)
{
    three_tests(toy);
    toy_concrete(toy, 4, toy->bytes[9] % 2);
}

static void any_doubt_withholds_the_claim(void **context)
{
    struct toy *toy = *context;
    void (*const bodies[])(struct toy *) = {
        is_once_not_followed, once_gives_notice, is_once_truncated,
        once_hangs,           diverges,          decides_unseen};
    toy->is_followed = true;
    toy_add_initial(toy, "");
    const uint64_t enough = 2 * search(toy, three_tests, STAGE_BIT(exhaustive), 5000).executions;
    for (size_t i = 0; i < LENGTH(bodies); i++) {
        const struct trial_totals totals = search(toy, bodies[i], STAGE_BIT(exhaustive), enough);
        assert_int_equal(totals.conclusion, CONCLUSION_none);
        assert_int_equal(totals.executions, enough);
    }
    strcpy(toy->subject.command.layout.sources[0].name, "file");
    toy->subject.command.argv = (const char *[]){"cmp", FILE_MARK, FILE_MARK, NULL};
    assert_int_equal(search(toy, three_tests, STAGE_BIT(exhaustive), enough).conclusion,
                     CONCLUSION_none);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(all_but_the_baselines_start_by_meeting_the_assumptions),
        TEST(assumptions_that_cannot_be_met_are_given_up),
        TEST(flips_take_each_uncovered_side_once),
        TEST(a_flip_that_its_prefix_forbids_is_solved_optimistically),
        TEST(a_flip_that_never_lands_is_tried_ever_less),
        TEST(a_keyword_is_spelt_out_and_ended),
        TEST(in_marked_variables_it_overwrites),
        TEST(every_path_is_run_once_and_the_trial_ends),
        TEST(any_doubt_withholds_the_claim),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
