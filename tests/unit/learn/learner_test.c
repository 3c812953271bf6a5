/* The learner on an objective with a known best, and a clock that only experiments advance. */
#include "learn/algorithm.h"

#include "learn/random_seeds.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { WIDTH = 2, BUDGET = 4000 };

struct world {
    double left;          /* In seconds. */
    double trial_seconds; /* Of BUDGET executions. */
    double noise;
    double decay; /* What each round takes off every score. */
    size_t finds, checks;
};

/* Even features should weigh 1, and odd ones -1. */
static double merit(const struct heuristic *heuristic)
{
    double sum = 0;
    for (size_t i = 0; i < FEATURE_COUNT; i++)
        sum += i % 2 ? -heuristic->weights[i] : heuristic->weights[i];
    return sum;
}

static bool evaluate(void *context, struct series *series, struct error *err)
{
    (void)err;
    struct world *world = context;
    const double whole = world->trial_seconds * (double)series->executions / BUDGET;
    const double began = world->left;
    for (size_t i = 0; i < series->count; i++) {
        struct experiment *experiment = &series->experiments[i];
        struct random random = {experiment->random_seed};
        if (i % WIDTH == 0 && series->start_within > 0 && i >= series->essential &&
            began - world->left >= series->start_within)
            break;
        if (i % WIDTH == 0)
            world->left -= series->seconds > 0 ? fmin(whole, series->seconds) : whole;
        assert_true(experiment->random_seed & LEARNING_BIT);
        experiment->scored = world->left >= 0;
        experiment->seconds = whole;
        experiment->score = merit(&experiment->heuristic) - world->decay * series->round +
                            world->noise * (random_unit(&random) - 0.5);
        world->finds += series->phase == PHASE_find;
        world->checks += series->phase == PHASE_check;
    }
    return true;
}

static double seconds_left(void *world)
{
    return fmax(((const struct world *)world)->left, 0);
}

static void keep_size(void *world, uint32_t round, const struct round_size *size)
{
    (void)world, (void)round;
    assert_in_range(size->top, size->checks > 0, size->samples);
}

static bool recall_size(void *world, uint32_t round, struct round_size *size)
{
    (void)world, (void)round, (void)size;
    return false;
}

static bool round_ended(void *world, const struct learning *learning, struct error *err)
{
    (void)world, (void)err;
    const bool was_checked = learning->rounds.items[learning->rounds.count - 1].size.checks > 0;
    assert_in_range(learning->best_round, was_checked, learning->rounds.count);
    return true;
}

static struct learner_settings paper(void)
{
    struct learner_settings settings = {ALGORITHM_paper, {1000, 10, 10, BUDGET}, .random_seed = 7};
    memset(&settings.features, true, sizeof settings.features);
    return settings;
}

/* Learns, and leaves the caller the reports of the first rounds in place of all of them. */
struct lesson {
    struct learning learning;
    size_t rounds;
    struct round_report reports[PAPER_DEFAULT_ROUNDS];
};

static struct lesson learn(const struct learner_settings *settings, struct world *world)
{
    const struct objective objective = {world,     WIDTH,       evaluate,   seconds_left,
                                        keep_size, recall_size, round_ended};
    struct lesson lesson = {0};
    struct error err;
    assert_true(algorithm_run(settings, &objective, &lesson.learning, &err));
    lesson.rounds = lesson.learning.rounds.count;
    for (size_t i = 0; i < MIN(lesson.rounds, LENGTH(lesson.reports)); i++)
        lesson.reports[i] = lesson.learning.rounds.items[i];
    ARRAY_FREE(lesson.learning.rounds);
    return lesson;
}

static void refine_follows_the_signs_of_the_best_two(void **state)
{
    (void)state;
    const struct heuristic first = {{0.3, -0.3, 0.5, 0, 0.2}},
                           second = {{0.6, -0.6, -0.5, 0.4, 0.1}};
    static const struct range expected[] = {{0.3, 1}, {-1, -0.3}, {-0.9, 0.9}, {-1, 1}, {0.1, 1}};
    const struct feature_set features = paper().features;
    struct space space;
    space_init(&space, &features);
    space.ranges[2] = (struct range){-0.9, 0.9};
    space_refine(&space, &first, &second);
    assert_memory_equal(space.ranges, expected, sizeof expected);
}

static struct learner_settings evolve(void)
{
    struct learner_settings settings = paper();
    settings.algorithm = ALGORITHM_evolve;
    settings.size.samples = 0;
    return settings;
}

static void evolution_beats_refining_with_fewer_trials(void **state)
{
    (void)state;
    struct world slow = {INFINITY, 1, .noise = 2}, quick = slow;
    struct learner_settings refining = paper(), evolving = evolve();
    refining.rounds = 5;
    const struct lesson refined = learn(&refining, &slow), evolved = learn(&evolving, &quick);
    assert_true(merit(&evolved.learning.best) > merit(&refined.learning.best));
    assert_true(5 * (quick.finds + quick.checks) < slow.finds + slow.checks);
    assert_int_equal(evolved.learning.best_round, EVOLVE_DEFAULT_ROUNDS);
}

static void evolution_ends_with_a_check_within_its_time(void **state)
{
    (void)state;
    const struct learner_settings settings = evolve();
    for (int32_t seconds = 10; seconds < 2000; seconds *= 3) {
        struct world world = {seconds, .trial_seconds = 1};
        const struct lesson lesson = learn(&settings, &world);
        assert_int_equal(lesson.learning.best_round, lesson.rounds);
        assert_true(world.left >= 0 && world.left < 0.3 * seconds);
        assert_true(merit(&lesson.learning.best) > merit(&heuristic_builtin));
    }
}

static void refining_beats_random_sampling(void **state)
{
    (void)state;
    struct learner_settings settings = paper();
    settings.rounds = 6;
    struct world world = {.left = INFINITY, .noise = 4};
    const struct lesson refined = learn(&settings, &world);
    assert_int_equal(world.finds, 6 * 1000);
    assert_int_equal(world.checks, 6 * 10 * 10);
    settings.algorithm = ALGORITHM_random;
    const struct lesson sampled = learn(&settings, &world);

    assert_true(merit(&refined.learning.best) > merit(&sampled.learning.best) + 5);
    assert_true(refined.reports[5].samples.median > refined.reports[0].samples.median + 10);
    assert_true(refined.reports[5].samples.stddev < refined.reports[0].samples.stddev);
    assert_true(fabs(sampled.reports[5].samples.median) < 1);
    assert_int_equal(sampled.rounds, 6);
}

static void a_worse_round_ends_it_and_the_one_before_wins(void **state)
{
    (void)state;
    const struct learner_settings settings = paper();
    const struct lesson lesson = learn(&settings, &(struct world){.left = INFINITY, .decay = 100});
    assert_true(lesson.learning.converged);
    assert_int_equal(lesson.rounds, 2);
    assert_int_equal(lesson.learning.best_round, 1);
    assert_true(fabs(merit(&lesson.learning.best) - 100 - lesson.reports[0].best_mean) < 1e-9);
}

static void rounds_that_tie_end_at_the_limit(void **state)
{
    (void)state;
    struct learner_settings settings = paper();
    settings.features = (struct feature_set){0};
    const struct lesson lesson = learn(&settings, &(struct world){.left = INFINITY});
    assert_int_equal(lesson.rounds, PAPER_DEFAULT_ROUNDS);
    assert_false(lesson.learning.converged);
}

static void only_the_chosen_features_get_weights(void **state)
{
    (void)state;
    struct learner_settings settings = paper();
    settings.features = (struct feature_set){.has = {[2] = true, [3] = true}};
    const struct heuristic best = learn(&settings, &(struct world){.left = INFINITY}).learning.best;
    for (size_t i = 0; i < FEATURE_COUNT; i++)
        assert_true(settings.features.has[i] ? fabs(best.weights[i]) > 0.9 : best.weights[i] == 0);
}

static void a_start_that_nothing_beats_is_kept(void **state)
{
    (void)state;
    struct heuristic start = {.failure_limit = 5};
    for (size_t i = 0; i < FEATURE_COUNT; i++)
        start.weights[i] = i % 2 ? -3 : 3;
    struct learner_settings settings = paper();
    settings.start = &start;
    const struct lesson lesson = learn(&settings, &(struct world){.left = INFINITY});
    assert_true(merit(&lesson.learning.best) == merit(&start));
    assert_int_equal(lesson.learning.best.failure_limit, 5);
    assert_true(lesson.reports[0].samples.min >= FEATURE_COUNT * 0.5);
}

static void rounds_fit_the_time_and_use_it(void **state)
{
    (void)state;
    static const double limits[] = {20, 45, 300, 1800};
    const struct learner_settings settings = paper();
    for (size_t i = 0; i < LENGTH(limits); i++) {
        struct world world = {.left = limits[i], .trial_seconds = 1, .noise = 4, .decay = 100};
        const struct lesson lesson = learn(&settings, &world);
        assert_in_range(lesson.rounds, 4, 5);
        assert_true(world.left >= 0 && world.left < 0.1 * limits[i]);
        assert_int_equal(lesson.reports[0].size.executions, BUDGET);
    }
}

static void trials_shrink_only_if_no_round_fits(void **state)
{
    (void)state;
    const struct learner_settings settings = paper();
    const struct lesson one = learn(&settings, &(struct world){.left = 20, .trial_seconds = 4});
    assert_int_equal(one.rounds, 1);
    assert_int_equal(one.reports[0].size.executions, BUDGET);
    const struct lesson cut = learn(&settings, &(struct world){.left = 20, .trial_seconds = 60});
    assert_int_equal(cut.learning.best_round, 1);
    assert_in_range(cut.reports[0].size.executions, 200, 333);
}

static void testing_never_has_a_seed_of_learning(void **state)
{
    (void)state;
    for (uint32_t i = 0; i < 1000; i++)
        assert_false(random_seed_for_testing(i, i % 7) & LEARNING_BIT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(refine_follows_the_signs_of_the_best_two),
        cmocka_unit_test(evolution_beats_refining_with_fewer_trials),
        cmocka_unit_test(evolution_ends_with_a_check_within_its_time),
        cmocka_unit_test(refining_beats_random_sampling),
        cmocka_unit_test(a_worse_round_ends_it_and_the_one_before_wins),
        cmocka_unit_test(rounds_that_tie_end_at_the_limit),
        cmocka_unit_test(only_the_chosen_features_get_weights),
        cmocka_unit_test(a_start_that_nothing_beats_is_kept),
        cmocka_unit_test(rounds_fit_the_time_and_use_it),
        cmocka_unit_test(trials_shrink_only_if_no_round_fits),
        cmocka_unit_test(testing_never_has_a_seed_of_learning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
