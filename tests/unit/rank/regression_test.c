/* The regression finds rates that were planted. */
#include "rank/regression.h"

#include "base/random.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static struct example example_of(int32_t depth, uint32_t function)
{
    struct example example = {0};
    EXAMPLE_ADD(&example, always, 0);
    EXAMPLE_ADD(&example, depth, depth);
    example_add_weight(&example, GENERAL_WEIGHT_COUNT + function);
    return example;
}

static double ratio_of(const struct regression *regression, int32_t depth, uint32_t function)
{
    const struct example example = example_of(depth, function);
    return exp(regression_predict(regression, &example));
}

static void it_tells_two_causes_apart_whatever_the_work(void **unused)
{
    (void)unused;
    static const double by_depth[] = {0.25, 1}, by_function[] = {3, 0.5};
    struct random random = {1};
    struct regression regression;
    regression_init(&regression, 2);
    for (uint32_t i = 0; i < 100000; i++) {
        const uint32_t depth = (uint32_t)random_below(&random, 2),
                       function = (uint32_t)random_below(&random, 2);
        const double usual = (depth ? 0.02 : 0.2) * random_unit(&random);
        const struct example example = example_of((int32_t)depth, function);
        regression_learn(&regression, &example,
                         random_happens(&random, usual * by_depth[depth] * by_function[function]),
                         usual);
    }
    for (uint32_t i = 0; i < 4; i++) {
        const double planted = by_depth[i / 2] * by_function[i % 2];
        assert_float_equal(ratio_of(&regression, (int32_t)i / 2, i % 2) / planted, 1, 0.25);
    }
    regression_free(&regression);
}

static void one_freak_example_leaves_it_finite_and_able_to_recover(void **unused)
{
    (void)unused;
    const struct example example = example_of(0, 0);
    struct regression regression;
    regression_init(&regression, 1);
    regression_learn(&regression, &example, 1e4, 1e-12);
    assert_true(ratio_of(&regression, 0, 0) > 1);
    regression_learn(&regression, &example, 0, 1e9);
    for (uint32_t i = 0; i < 20000; i++)
        regression_learn(&regression, &example, 1, 1);
    assert_float_equal(ratio_of(&regression, 0, 0), 1, 0.1);
    regression_free(&regression);
}

static void a_level_out_of_range_is_the_nearest(void **unused)
{
    (void)unused;
    assert_int_equal(example_of(-3, 0).weights[1], FIRST_WEIGHT_depth);
    assert_int_equal(example_of(99, 0).weights[1], LAST_WEIGHT_depth);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_tells_two_causes_apart_whatever_the_work),
        cmocka_unit_test(one_freak_example_leaves_it_finite_and_able_to_recover),
        cmocka_unit_test(a_level_out_of_range_is_the_nearest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
