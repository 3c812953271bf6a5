/* What one habit changes in `learned`, against a heuristic that has none. */
#include "../support/toy.h"

enum { DEAR_BYTE = TOY_INPUT_SIZE - 3 };

static char latest[TOY_INPUT_SIZE + 1];
static uint32_t dear_runs;

static void search_with(void (*body)(struct toy *toy), enum habit habit, double strength,
                        uint64_t executions)
{
    struct toy toy;
    struct trial trial = {.strategy = STRATEGY_learned, .executions = executions};
    trial.heuristic.habits[habit] = strength;
    toy_init_flat(&toy, body, 1);
    toy_add_initial(&toy, "abcd");
    toy_search(&toy, &trial, NULL);
    toy_free(&toy);
}

static void tests_the_second_byte(struct toy *toy)
{
    toy_test(toy, 0, 1);
    memcpy(latest, toy->bytes, TOY_INPUT_SIZE);
}

static void shift_keeps_the_bytes_that_a_solution_replaces(void **unused)
{
    (void)unused;
    search_with(tests_the_second_byte, HABIT_shift, 0, 2);
    assert_string_equal(latest, "axcd--------");
    search_with(tests_the_second_byte, HABIT_shift, 1, 2);
    assert_string_equal(latest, "axbcd-------");
}

/* Half of its paths take a thousand times as long as the others. */
static void is_sometimes_slow(struct toy *toy)
{
    for (uint32_t i = 0; i < TOY_INPUT_SIZE; i++) {
        if (toy_test(toy, 0, i) && i == DEAR_BYTE) {
            toy->trace->steps = 10000000;
            dear_runs++;
        }
    }
}

static void thrift_keeps_away_from_slow_paths(void **unused)
{
    (void)unused;
    search_with(is_sometimes_slow, HABIT_thrift, 0, 200);
    assert_in_range(dear_runs, 90, 110);
    dear_runs = 0;
    search_with(is_sometimes_slow, HABIT_thrift, 1, 200);
    assert_in_range(dear_runs, 1, 60);
}

static bool has_repeated;

/* Nothing that the solver sees points at this. */
static void looks_for_a_repeat(struct toy *toy)
{
    toy_test(toy, 0, 0);
    const uint8_t *bytes = toy->bytes;
    has_repeated |= bytes[1] != bytes[2] && memcmp(bytes + 1, bytes + 5, 4) == 0;
}

static void mutate_makes_what_no_negation_does(void **unused)
{
    (void)unused;
    search_with(looks_for_a_repeat, HABIT_mutate, 0, 2000);
    assert_false(has_repeated);
    search_with(looks_for_a_repeat, HABIT_mutate, 1, 2000);
    assert_true(has_repeated);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shift_keeps_the_bytes_that_a_solution_replaces),
        cmocka_unit_test(mutate_makes_what_no_negation_does),
        cmocka_unit_test(thrift_keeps_away_from_slow_paths),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
