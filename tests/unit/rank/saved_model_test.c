/* Saved models are averaged row by row, and the built-in one fits the predictors. */
#include "rank/saved_model.h"

#include "rank/predictors.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static void a_row_is_averaged_over_the_models_that_have_it(void **unused)
{
    (void)unused;
    const struct row token = {"a\0b", .name_size = 3};
    struct saved_model models[3] = {0}, mean = {0}, expected = {0};
    saved_model_add_named(&models[0], "both", (const float[]){1, -2}, 2);
    saved_model_add(&models[0], token);
    saved_model_add(&models[2], token);
    saved_model_add_named(&models[2], "one", (const float[]){5}, 1);
    saved_model_add_named(&models[2], "both", (const float[]){3, 0}, 2);
    saved_model_average(&mean, models, LENGTH(models));

    saved_model_add_named(&expected, "both", (const float[]){2, -1}, 2);
    saved_model_add(&expected, token);
    saved_model_add_named(&expected, "one", (const float[]){5}, 1);
    assert_int_equal(saved_model_hash(&mean), saved_model_hash(&expected));
    assert_int_not_equal(saved_model_hash(&mean), saved_model_hash(&models[0]));
    assert_int_equal(saved_model_hash(&models[1]), 0);
    for (size_t i = 0; i < LENGTH(models); i++)
        saved_model_free(&models[i]);
    saved_model_free(&mean);
    saved_model_free(&expected);
}

static void each_built_in_row_has_a_value_for_each_level(void **unused)
{
    (void)unused;
    assert_non_null(saved_model_builtin[0].name);
    for (const struct row *row = saved_model_builtin; row->name; row++) {
        uint32_t levels = 0;
        for (size_t i = 0; i < PREDICTOR_COUNT; i++)
            if (strcmp(strrchr(row->name, '/') + 1, predictors[i].name) == 0)
                levels = predictors[i].level_count;
        assert_int_equal(row->count, levels);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_row_is_averaged_over_the_models_that_have_it),
        cmocka_unit_test(each_built_in_row_has_a_value_for_each_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
