/* A campaign resumes only if its trials keep the identity under which they were stored. */
#include "store/trial_log.h"

#include <fcntl.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

struct fixture {
    char path[32];
    struct store store;
};

static int set_up(void **context)
{
    struct fixture *f = *context = memory_new(1, sizeof *f);
    struct error err;
    strcpy(f->path, "/tmp/pathsmith-trials-XXXXXX");
    assert_non_null(mkdtemp(f->path));
    assert_true(store_open(&f->store, f->path, false, &err));
    return 0;
}

static int tear_down(void **context)
{
    struct fixture *f = *context;
    store_close(&f->store);
    assert_true(file_remove_tree(AT_FDCWD, f->path));
    free(f);
    return 0;
}

static struct trial_record record_of(enum strategy_kind strategy, struct omissions omitted)
{
    struct trial_record record = {
        .trial = {strategy, .heuristic.failure_limit = 70, .random_seed = 42, .executions = 4000,
                  .omitted = omitted},
        .premises = 9,
        .phase = PHASE_check,
        .round = 2,
        .position = 3,
    };
    for (int32_t i = 0; i < FEATURE_COUNT; i++)
        record.trial.heuristic.weights[i] = i / 8.0;
    for (int32_t i = 0; i < HABIT_COUNT; i++)
        record.trial.heuristic.habits[i] = i / 16.0;
    return record;
}

/* The first release stored these. */
static void a_trial_keeps_its_identity(void **context)
{
    struct fixture *f = *context;
    const struct {
        enum strategy_kind strategy;
        uint32_t parts;
        uint64_t identity;
    } cases[] = {
        {STRATEGY_automatic, 0, 0xbd58a344e0eb8935},
        {STRATEGY_learned, 0, 0xf5047529b3ddbbc7},
        {STRATEGY_cfds, 0, 0xff7449a3e38345be},
        {STRATEGY_cgs, 0, 0xed635fee75fe1a65},
        {STRATEGY_random_branch, 0, 0x9911669d2fce343b},
        {STRATEGY_generational, 0, 0x2fe9637dde545f6a},
        {STRATEGY_dfs, 0, 0xd22b55bcbe3379a9},
        {STRATEGY_automatic, 1 << PART_learning, 0x919a9d60121f734e},
        {STRATEGY_automatic, 1 << PART_seed_choice, 0x1a341099f0c28f24},
        {STRATEGY_automatic, 1 << PART_mutation, 0x5c8bdbb68aa376c2},
        {STRATEGY_automatic, 1 << PART_learning | 1 << PART_seed_choice | 1 << PART_mutation,
         0xe34250a5a3fc057f},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const struct trial_record record =
            record_of(cases[i].strategy, (struct omissions){.parts = cases[i].parts});
        trial_log_put(&f->store, &record);
        assert_int_equal(database_integer(&f->store.db,
                                          "SELECT count(*) FROM trials WHERE identity = ?",
                                          VALUES(INTEGER(cases[i].identity))),
                         1);
    }
}

static void a_trial_without_a_stage_answers_for_no_other(void **context)
{
    struct fixture *f = *context;
    for (stage_set stages = 0; stages < STAGE_BIT(cfds); stages++) {
        struct trial_record record =
            record_of(STRATEGY_automatic, (struct omissions){.stages = stages});
        assert_false(trial_log_recall(&f->store, &record));
        record.finished = true;
        trial_log_put(&f->store, &record);
        assert_true(trial_log_recall(&f->store, &record));
        trial_record_clear(&record);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_trial_keeps_its_identity),
        TEST(a_trial_without_a_stage_answers_for_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
