/* The statistics against published examples, and against counting every case. */
#include "learn/statistics.h"

#include "base/memory.h"
#include "base/random.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static const double zeros[STATISTICS_EXACT_PAIRS + 100];

static void assert_near(double actual, double expected, double tolerance)
{
    if (!(fabs(actual - expected) <= tolerance))
        fail_msg("%.12g is not %.12g", actual, expected);
}

static void describes_a_sample(void **state)
{
    (void)state;
    static const double values[] = {9, 2, 4, 4, 4, 5, 5, 7};
    const struct distribution d = statistics_describe(values, LENGTH(values));
    assert_true(d.mean == 5 && d.min == 2 && d.max == 9);
    assert_true(d.lower_quartile == 4 && d.median == 4.5 && d.upper_quartile == 5.5);
    assert_near(d.stddev, sqrt(32.0 / 7), 1e-12);
    assert_true(statistics_describe(values, 1).stddev == 0);
}

/* The heights of cross- and self-fertilised corn: the example in SciPy's documentation of
 * scipy.stats.wilcoxon, which gives the rank sums 24 and 96, and p = 0.041259765625. */
static void agrees_with_the_corn_example(void **state)
{
    (void)state;
    static const double d[] = {6, 8, 14, 16, 23, 24, 28, 29, 41, -48, 49, 56, 60, -67, 75};
    const struct signed_rank_test test = statistics_signed_rank(d, zeros, LENGTH(d));
    assert_near(test.p_value, 0.041259765625, 1e-15);
    assert_near(test.effect_size, (96.0 - 24) / (96 + 24), 1e-15);
}

/* A zero difference and a tie: SciPy's test_onesided, checked there against R, has the rank sum 27.
 * Its p-value is approximate; the exact one counts 324 of the 512 choices of signs. */
static void drops_a_zero_and_shares_a_rank(void **state)
{
    (void)state;
    static const double x[] = {125, 115, 130, 140, 140, 115, 140, 125, 140, 135};
    static const double y[] = {110, 122, 125, 120, 140, 124, 123, 137, 135, 145};
    const struct signed_rank_test test = statistics_signed_rank(x, y, LENGTH(x));
    assert_int_equal(test.pairs, 9);
    assert_near(test.effect_size, (27.0 - 18) / (27 + 18), 1e-15);
    assert_near(test.p_value, 324.0 / 512, 1e-15);
}

static void ten_wins_of_ten_and_ten_draws(void **state)
{
    (void)state;
    static const double wins[] = {3, 3, 3, 3, 3, 1, 2, 8, 9, 9};
    const struct signed_rank_test lost = statistics_signed_rank(zeros, wins, LENGTH(wins));
    assert_true(lost.p_value == 2.0 / 1024 && lost.effect_size == -1);
    const struct signed_rank_test drawn = statistics_signed_rank(wins, wins, LENGTH(wins));
    assert_true(drawn.p_value == 1 && drawn.effect_size == 0);
}

static double signed_sum(const double *d, size_t count, uint32_t flipped)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        double rank = 0.5;
        for (size_t j = 0; j < count; j++)
            if (d[j] != 0)
                rank += (fabs(d[j]) < fabs(d[i])) + 0.5 * (fabs(d[j]) == fabs(d[i]));
        sum += rank * ((d[i] > 0) - (d[i] < 0)) * (flipped >> i & 1 ? -1 : 1);
    }
    return sum;
}

static void agrees_with_trying_every_sign(void **state)
{
    (void)state;
    struct random random = {1};
    for (size_t round = 0; round < 200; round++) {
        double d[9];
        const size_t count = 1 + round % LENGTH(d);
        uint32_t as_lopsided = 0;
        for (size_t i = 0; i < count; i++)
            d[i] = (double)random_below(&random, 8) - 3;
        for (uint32_t flipped = 0; flipped < 1U << count; flipped++)
            as_lopsided += fabs(signed_sum(d, count, flipped)) >= fabs(signed_sum(d, count, 0));
        assert_near(statistics_signed_rank(d, zeros, count).p_value,
                    (double)as_lopsided / (1U << count), 1e-12);
    }
}

/* With equal sizes the test is the sign test, whose z is (wins - losses) / sqrt(n). */
static void approximates_a_large_sample(void **state)
{
    (void)state;
    double d[256];
    for (size_t i = 0; i < LENGTH(d); i++)
        d[i] = i < 144 ? 1 : -1;
    assert_near(statistics_signed_rank(d, zeros, LENGTH(d)).p_value, 0.0455003, 1e-7);
}

/* Against printed tables of Student's t. */
static void the_margin_follows_students_t(void **state)
{
    (void)state;
    static const struct {
        size_t count;
        double t;
    } known[] = {{2, 12.706}, {6, 2.571}, {7, 2.447}, {10, 2.262}, {121, 1.980}};
    for (size_t i = 0; i < LENGTH(known); i++) {
        const struct distribution sample = {known[i].count, .stddev = sqrt((double)known[i].count)};
        assert_true(fabs(statistics_margin(&sample) - known[i].t) < 0.002);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(describes_a_sample),
        cmocka_unit_test(agrees_with_the_corn_example),
        cmocka_unit_test(drops_a_zero_and_shares_a_rank),
        cmocka_unit_test(ten_wins_of_ten_and_ten_draws),
        cmocka_unit_test(agrees_with_trying_every_sign),
        cmocka_unit_test(approximates_a_large_sample),
        cmocka_unit_test(the_margin_follows_students_t),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
