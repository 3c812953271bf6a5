/* How the bandit divides work. */
#include "search/bandit.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

enum { ARMS = 4, TURNS = 10000 };

static const double EQUAL[ARMS] = {1, 1, 1, 1};

/* Gives each arm its turns, and counts them. */
static void play(struct bandit *bandit, const double *works, uint32_t *turns)
{
    memset(turns, 0, ARMS * sizeof *turns);
    for (uint32_t i = 0; i < TURNS; i++) {
        const uint32_t next = bandit_next(bandit);
        assert_in_range(next, 0, ARMS - 1);
        bandit_charge(bandit, next, works[next]);
        turns[next]++;
    }
}

static struct bandit bandit_of(const double *shares)
{
    struct bandit bandit = {.count = ARMS};
    for (uint32_t i = 0; i < ARMS; i++)
        bandit.arms[i].share = shares[i];
    return bandit;
}

static void it_follows_merits_and_starves_none(void **unused)
{
    (void)unused;
    struct bandit bandit = bandit_of((const double[]){1, 1, 1, 0});
    uint32_t turns[ARMS];
    play(&bandit, EQUAL, turns);
    for (size_t i = 0; i < 3; i++)
        assert_in_range(turns[i], 3200, 3500);
    for (size_t best = 0; best < 3; best++) {
        for (size_t i = 0; i < ARMS; i++)
            bandit.arms[i].merit = i == best ? 5 : 0;
        play(&bandit, EQUAL, turns);
        assert_in_range(turns[best], TURNS / 2, TURNS);
        assert_in_range(turns[(best + 1) % 3], TURNS / 100, TURNS / 4);
        assert_int_equal(turns[3], 0);
    }
}

static void with_equal_merits_work_goes_by_the_shares(void **unused)
{
    (void)unused;
    struct bandit bandit = bandit_of((const double[]){1, 3, 0, 4});
    uint32_t turns[ARMS];
    play(&bandit, (const double[]){1, 1, 1, 4}, turns);
    assert_in_range(turns[0], 1995, 2005);
    assert_in_range(turns[1], 5995, 6005);
    assert_in_range(turns[3], 1995, 2005);
}

static void a_closed_arm_is_owed_nothing_when_it_opens(void **unused)
{
    (void)unused;
    struct bandit bandit = bandit_of((const double[]){0, 0, 0, 0});
    uint32_t turns[ARMS];
    assert_int_equal(bandit_next(&bandit), ARMS);
    bandit.arms[2].share = 1;
    play(&bandit, EQUAL, turns);
    assert_int_equal(turns[2], TURNS);
    bandit.arms[0].share = 1;
    play(&bandit, EQUAL, turns);
    assert_in_range(turns[0], 4800, 5200);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_follows_merits_and_starves_none),
        cmocka_unit_test(with_equal_merits_work_goes_by_the_shares),
        cmocka_unit_test(a_closed_arm_is_owed_nothing_when_it_opens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
