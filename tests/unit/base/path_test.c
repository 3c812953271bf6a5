#include "base/memory.h"
#include "base/path.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

static void assert_path(char *path, const char *expected)
{
    assert_string_equal(path, expected);
    free(path);
}

static void paths_are_normalised(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"/", "/"},
                                           {"/..", "/"},
                                           {"//a/./b/", "/a/b"},
                                           {"/a/b/../../../c", "/c"},
                                           {"/a/..b/.c", "/a/..b/.c"},
                                           {"a/../b", "a/../b"},
                                           {"", ""}};
    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_path(path_normalise(cases[i][0]), cases[i][1]);
}

static void a_path_is_carried_along(void **state)
{
    (void)state;
    assert_path(path_carry("/a/src/x.c", "/a/build/./out/", "/b/c/build/o"), "/b/c/src/x.c");
    assert_path(path_carry("/a/outer", "/a/out", "/b/out"), "/b/outer");
    assert_path(path_carry("/a", "/a", "/b"), "/b");
    assert_path(path_carry("/x.c", "/", "/b"), "/b/x.c");
}

static void only_whole_names_are_shared(void **state)
{
    (void)state;
    assert_int_equal(path_shared_start("/ab/cd", "/ab/cde"), 3);
    assert_int_equal(path_shared_start("/ab", "/ab/c"), 3);
    assert_int_equal(path_shared_start("/ab", "/ac"), 0);
    assert_int_equal(path_shared_end("/old/src/x.c", "/bold/src/x.c"), 2);
    assert_int_equal(path_shared_end("x.c", "/src/x.c"), 1);
    assert_int_equal(path_shared_end("/ax.c", "/x.c"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_are_normalised),
        cmocka_unit_test(a_path_is_carried_along),
        cmocka_unit_test(only_whole_names_are_shared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
