#include "reference/contrast.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* What the old build writes, what the new one does, and so on in turn, up to NULL. */
static struct samples samples_of(const char *const *texts)
{
    struct samples samples = {0};
    for (size_t i = 0; texts[i]; i++) {
        samples.of[i % BUILD_COUNT][i / BUILD_COUNT] = (struct sample){
            .streams = {{(const uint8_t *)texts[i], strlen(texts[i])}, {(const uint8_t *)"", 0}}};
        samples.count = i / BUILD_COUNT + 1;
    }
    return samples;
}

#define SAMPLES(...) samples_of((const char *const[]){__VA_ARGS__, NULL})

/* The new build's output from the first contrast on, or "same". */
static const char *rest_of(struct samples samples)
{
    struct contrast contrast;
    return contrast_list(&samples, &contrast, 1)
               ? (const char *)samples.of[BUILD_NEW][0].streams[0].bytes +
                     contrast.offsets[BUILD_NEW]
               : "same";
}

static void a_contrast_is_at_the_first_byte_that_differs(void **state)
{
    (void)state;
    assert_string_equal(rest_of(SAMPLES("a\nb\n", "a\nb\n")), "same");
    assert_string_equal(rest_of(SAMPLES("a\nsum 120\n", "a\nsum 121\n")), "1\n");
    assert_string_equal(rest_of(SAMPLES("a\n", "a\nmore\n")), "more\n");
    assert_string_equal(rest_of(SAMPLES("a\n", "a")), "");
    assert_string_equal(rest_of(SAMPLES("a b", "a  b")), " b");
}

static void a_word_that_varies_is_passed_over(void **state)
{
    (void)state;
    assert_string_equal(rest_of(SAMPLES("t 9 ok", "t 10 ok", "t 11 ok", "t 12 ok")), "same");
    assert_string_equal(rest_of(SAMPLES("t 9 ok", "t 10 ok", "t 10 ok", "t 10 ok")), "same");
    assert_string_equal(rest_of(SAMPLES("t  9 ok", "t 10 no", "t 11 ok", "t 12 no")), "no");
    assert_string_equal(rest_of(SAMPLES("/a/b\n1\n", "/c\n2\n", "/d\n1\n", "/e/f/g\n2\n")), "2\n");
}

static void lines_of_one_form_are_one_contrast(void **state)
{
    (void)state;
    struct contrast found[4];
    const struct samples samples = SAMPLES("x 1\nx 2\ny 3\n", "x 4\nx 5\ny 6\n");
    assert_int_equal(contrast_list(&samples, found, LENGTH(found)), 2);
}

static void only_the_ending_counts_of_a_run_that_does_not_exit(void **state)
{
    (void)state;
    struct contrast found[2];
    struct samples samples = SAMPLES("a", "b", "a", "b");
    samples.of[BUILD_OLD][0].outcome = OUTCOME_CRASH;
    assert_int_equal(contrast_list(&samples, found, LENGTH(found)), 0);
    samples.of[BUILD_OLD][1].outcome = OUTCOME_CRASH;
    assert_int_equal(contrast_list(&samples, found, LENGTH(found)), 1);
    assert_int_equal(found[0].aspect, ENDING);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_contrast_is_at_the_first_byte_that_differs),
        cmocka_unit_test(a_word_that_varies_is_passed_over),
        cmocka_unit_test(lines_of_one_form_are_one_contrast),
        cmocka_unit_test(only_the_ending_counts_of_a_run_that_does_not_exit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
