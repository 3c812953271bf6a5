#include "base/random.h"
#include "change/revision.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

enum { ROUNDS = 300, LINES = 40, ROOM = 1 << 12 };

struct versions {
    char old[ROOM], new[ROOM], diff[4 * ROOM];
};

#define APPEND(text, ...) snprintf((text) + strlen(text), sizeof(text) - strlen(text), __VA_ARGS__)

/* Each hunk removes, adds or replaces a line, with no context. Many lines read alike, and some as
 * the head of a section does. */
static void draw(struct versions *versions, struct random *random)
{
    static const char *const texts[] = {"}", "-- a/x", "++ b/x", "n++;", ""};
    uint32_t olds = 0, news = 0;
    APPEND(versions->diff, "--- a/x\n+++ b/x\n");
    for (size_t i = 0; i < LINES; i++) {
        const char *was = texts[random_below(random, LENGTH(texts))];
        const char *is = texts[random_below(random, LENGTH(texts))];
        const uint64_t kind = random_below(random, 9);
        const uint32_t removes = kind != 0, adds = kind != 1;
        olds += removes;
        news += adds;
        is = kind > 2 ? was : is;
        if (kind <= 2)
            APPEND(versions->diff, "@@ -%u,%u +%u,%u @@\n", olds, removes, news, adds);
        if (removes)
            APPEND(versions->old, "%s\n", was);
        if (removes && kind <= 2)
            APPEND(versions->diff, "-%s\n", was);
        if (adds)
            APPEND(versions->new, "%s\n", is);
        if (adds && kind <= 2)
            APPEND(versions->diff, "+%s\n", is);
    }
}

static void undoing_a_diff_gives_the_old_text(void **state)
{
    (void)state;
    struct random random = {1};
    for (size_t round = 0; round < ROUNDS; round++) {
        struct versions versions = {0};
        struct diff diff;
        revision lines;
        char undone[ROOM] = "";
        draw(&versions, &random);
        const byte_array bytes = {(uint8_t *)versions.diff, .count = strlen(versions.diff)};
        assert_true(diff_parse(&diff, "diff", &bytes, &(struct error){0}));
        assert_int_equal(diff.sections.count, 1);
        revision_init(&lines, versions.new);
        assert_null(revision_undo(&lines, diff.sections.items));
        ARRAY_EACH(line, lines)
            APPEND(undone, "%s\n", line->text);
        assert_string_equal(undone, versions.old);
        ARRAY_FREE(lines);
        diff_free(&diff);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(undoing_a_diff_gives_the_old_text)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
