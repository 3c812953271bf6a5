/* Trials on a real program. */
#include "../support/sample.h"
#include "search/engine.h"

static void add_to_digest(void *digest, const struct discovery *discovery)
{
    const struct input *input = &discovery->trace->input;
    *(uint64_t *)digest = hash_combine(*(uint64_t *)digest + discovery->totals->executions,
                                       hash_bytes(input->items, input->count));
}

static void an_engine_repeats_a_trial_after_others(void **unused)
{
    (void)unused;
    struct sample sample;
    sample_build(&sample, SAMPLES "all_features.c");
    struct engine *engine = engine_open(&sample.subject, &sample.err);
    assert_non_null(engine);
    uint64_t digests[2 * STRATEGY_COUNT] = {0};
    for (uint32_t i = 0; i < LENGTH(digests); i++) {
        const struct trial trial = {i % STRATEGY_COUNT, heuristic_builtin, .random_seed = 3,
                                    .executions = 200};
        const struct trial_observer observer = {&digests[i], .discovered = add_to_digest};
        struct trial_totals totals;
        assert_true(engine_run_trial(engine, &trial, &observer, &totals, &sample.err));
        assert_int_equal(totals.executions, 200);
        assert_true(totals.covered > 10);
    }
    assert_memory_equal(digests, digests + STRATEGY_COUNT, sizeof digests / 2);
    engine_close(engine);
    sample_free(&sample);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_engine_repeats_a_trial_after_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
