/* The readers of heuristics and .input lists, on files as people save them and get them wrong. */
#include "base/random.h"
#include "store/heuristic_file.h"
#include "store/number_list.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

#include <cmocka.h>

static struct heuristic heuristic;
static struct saved_model model;
static number_list numbers;
static struct error err;

static bool parse(const char *text)
{
    return heuristic_parse(&heuristic, &model, "h", (const uint8_t *)text, strlen(text), &err);
}

static bool parse_numbers(const char *text)
{
    return number_list_parse(&numbers, "n", (const uint8_t *)text, strlen(text), &err);
}

/* The weights 0.5, 1.5, 2.5... with `third`, if it is not NULL, in place of the third. */
static const char *list(const char *start, const char *gap, int count, const char *third)
{
    static char text[1024];
    char *end = stpcpy(text, start);
    for (int i = 0; i < count; i++)
        end += third && i == 2 ? sprintf(end, "%s%s", third, gap) : sprintf(end, "%d.5%s", i, gap);
    return text;
}

static void assert_refused(bool ok, const char *start, const char *cause)
{
    assert_false(ok);
    if (strncmp(err.message, start, strlen(start)) != 0 || !strstr(err.message, cause))
        fail_msg("\"%s\" lacks \"%s\" or \"%s\"", err.message, start, cause);
}

static void a_list_reads_alike_however_it_is_spaced(void **state)
{
    (void)state;
    static const char *const starts[] = {"", "\xef\xbb\xbf", "\n\n# weights\n"};
    static const char *const gaps[] = {"\n", "\r\n", "\r", " \t", "\n\n  ", "\xc2\xa0\n"};
    for (size_t i = 0; i < LENGTH(starts) * LENGTH(gaps); i++) {
        assert_true(parse(list(starts[i % LENGTH(starts)], gaps[i / LENGTH(starts)], 40, NULL)));
        assert_true(heuristic.weights[0] == 0.5 && heuristic.weights[39] == 39.5);
        assert_int_equal(heuristic.failure_limit, heuristic_builtin.failure_limit);
    }
}

static void a_misspelt_or_misplaced_key_is_refused(void **state)
{
    (void)state;
    assert_refused(parse("{\"weights\": {},\n\"habit\": {}}"), "h, line 2:", "key \"habit\"");
    assert_refused(parse("{\"weights\": {}, \"failure-limit\": 3}"), "h, line 1:", "failure-limit");
    assert_refused(parse("{\"Format\": 2, \"weights\": {}}"), "h, line 1:", "key \"Format\"");
    assert_refused(parse("{\"weights\": {}, \"revisit\": 1}"), "h, line 1:", "key \"revisit\"");
    assert_refused(parse("{\"weights\": {}, \"habits\": {\"revist\": 1}}"), "h, line 1:", "revist");
    assert_refused(parse("{\"weights\": {}, \"learned\": {\"habits\": {}}}"), "h, line 1:", "move");
    assert_true(parse("{\"weights\": {\"in_main\": 1}, \"comment\": \"mine\", \"failure_limit\": 3,"
                      "\"team\": [{\"weights\": {\"in_main\": 2}}], \"learned\": {\"any\": 1}}"));
    assert_true(heuristic.weights[0] == 1 && heuristic.failure_limit == 3);
}

static void a_bad_list_is_refused_by_line(void **state)
{
    (void)state;
    assert_refused(parse(list("", "\r\n", 40, "0,5")), "h, line 3:", "comma");
    assert_refused(parse(list("\n", "\n", 40, "NaN")), "h, line 4:", "finite");
    assert_refused(parse(list("", "\n", 40, "1e999")), "h, line 3:", "finite");
    assert_refused(parse(list("", "\n", 40, "1.5x")), "h, line 3:", "1.5x");
    assert_refused(parse(list("", "\n", 39, NULL)), "h, line 39:", "39 weights");
    assert_refused(parse(list("", "\n", 42, NULL)), "h, line 41:", "too many");
    assert_refused(parse(""), "h, line 1:", "0 weights");
}

static void json_gives_weights_by_name(void **state)
{
    (void)state;
    assert_true(parse("\xef\xbb\xbf\r\n{\"format\": 1,\r\n\r\n\"failure_limit\": 3,"
                      "\"weights\": {\"loop_true\": -2, \"in_main\": 0.31}}"));
    assert_true(heuristic.weights[0] == 0.31 && heuristic.weights[1] == -2);
    assert_true(heuristic.weights[2] == 0 && heuristic.failure_limit == 3);
}

static void bad_json_is_refused_by_line(void **state)
{
    (void)state;
    assert_refused(parse("{\"weights\": {\n\"in_main\": 0,31}}"), "h, line 2:", "decimal point");
    assert_refused(parse("{\"weights\": {\r\n\r\n\"in_main\": NaN}}"), "h, line 3:", "finite");
    assert_refused(parse("{\"weights\": {\n\"in_mian\": 1}}"), "h, line 2:", "in_mian");
    assert_refused(parse("{\"weights\": {\n\"in_main\": \"1\"}}"), "h, line 2:", "number");
    assert_refused(parse("{\"weights\": {\"nested\": 1,\n\"nested\": 2}}"),
                   "h, line 2:", "duplicate");
    assert_refused(parse("{\n\"format\": 3, \"weights\": {}}"), "h, line 2:", "format 3");
    assert_refused(parse("{\"weights\": {},\n\"failure_limit\": -1}"), "h, line 2:", "whole");
    assert_refused(parse("\n// Mine\n{\"weights\": {}}"), "h, line 2:", "before the JSON");
    assert_refused(parse("[1, 2]"), "h, line 1:", "\"weights\"");
}

static void what_is_written_reads_back_exactly(void **state)
{
    (void)state;
    struct heuristic original = {.failure_limit = 9};
    for (size_t i = 0; i < FEATURE_COUNT; i++)
        original.weights[i] = ((double)i * 487 - 9999) / 10000;
    json_t *json = heuristic_json(&original, NULL);
    char *text = json_dumps(json, JSON_STYLE);
    assert_true(parse(text));
    assert_int_equal(heuristic_hash(&heuristic), heuristic_hash(&original));
    free(text);
    json_decref(json);
}

static void numbers_read_alike_however_they_are_saved(void **state)
{
    (void)state;
    static const int64_t expected[] = {97, -1, -1};
    static const uint8_t utf16[] = {0xff, 0xfe, '9', 0, '7', 0, '\r', 0, '\n', 0};
    assert_true(parse_numbers("\xef\xbb\xbf 097\r\n\r\n-1\t18446744073709551615"));
    assert_int_equal(numbers.count, LENGTH(expected));
    assert_memory_equal(numbers.items, expected, sizeof expected);
    assert_true(number_list_parse(&numbers, "n", utf16, sizeof utf16, &err));
    assert_true(numbers.count == 1 && numbers.items[0] == 97);
    /* Big-endian, with a no-break space, a comment outside the BMP, and half a character. */
    static const char big[] = "\xfe\xff\0\x35\0\xa0\0\x36\0#\xd8\x3d\xde\0\0\n\0\x37\0";
    assert_true(number_list_parse(&numbers, "n", (const uint8_t *)big, sizeof big - 1, &err));
    assert_int_equal(numbers.count, 3);
    assert_memory_equal(numbers.items, ((const int64_t[]){5, 6, 7}), 3 * sizeof *numbers.items);
}

static void bad_numbers_are_refused_by_line(void **state)
{
    (void)state;
    assert_refused(parse_numbers("1\n\n2,5\n"), "n, line 3:", "2,5");
    assert_refused(parse_numbers("1\nnan\n"), "n, line 2:", "whole number");
    assert_refused(parse_numbers("-\n"), "n, line 1:", "whole number");
    assert_refused(parse_numbers("1\n18446744073709551616"), "n, line 2:", "64 bits");
    assert_refused(parse_numbers("\n"), "n, line 1:", "no numbers");
    assert_refused(number_list_parse(&numbers, "n", (const uint8_t *)"1\n\0002", 4, &err),
                   "n, line 2:", "binary");
}

static void damaged_files_get_one_printable_line(void **state)
{
    (void)state;
    struct random random = {1};
    for (size_t round = 0; round < 5000; round++) {
        uint8_t bytes[] = "{\"format\": 1,\n\"weights\": {\"in_main\": 0.5}}";
        for (size_t i = 0; i < 3; i++)
            bytes[random_below(&random, sizeof bytes)] = (uint8_t)random_next(&random);
        if (heuristic_parse(&heuristic, &model, "h", bytes, random_below(&random, sizeof bytes),
                            &err))
            continue;
        assert_refused(false, "h, line ", ";");
        for (const char *c = err.message; *c; c++)
            assert_in_range(*c, ' ', '~');
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_list_reads_alike_however_it_is_spaced),
        cmocka_unit_test(a_misspelt_or_misplaced_key_is_refused),
        cmocka_unit_test(a_bad_list_is_refused_by_line),
        cmocka_unit_test(json_gives_weights_by_name),
        cmocka_unit_test(bad_json_is_refused_by_line),
        cmocka_unit_test(what_is_written_reads_back_exactly),
        cmocka_unit_test(numbers_read_alike_however_they_are_saved),
        cmocka_unit_test(bad_numbers_are_refused_by_line),
        cmocka_unit_test(damaged_files_get_one_printable_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
