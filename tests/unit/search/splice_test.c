/* Edits move the rest of one source, keep its length right, and leave the other sources alone. */
#include "input/splice.h"
#include "toy.h"

enum { CAPACITY = 8 };

/* Standard input, and then an argument. */
struct fixture {
    struct layout layout;
    struct input input;
};

static struct fixture with_text(const char *text)
{
    struct fixture fixture = {0};
    struct error err;
    layout_init(&fixture.layout);
    assert_true(layout_add(&fixture.layout, SOURCE_STDIN, NULL, CAPACITY, &err));
    assert_true(layout_add(&fixture.layout, SOURCE_ARG, NULL, CAPACITY, &err));
    input_clear(&fixture.input, &fixture.layout);
    for (size_t i = 0; i < 2; i++)
        input_set(&fixture.input, &fixture.layout.sources[i], (const uint8_t *)text, strlen(text));
    return fixture;
}

static void assert_text(const struct fixture *fixture, size_t index, const char *text)
{
    const struct source *source = &fixture->layout.sources[index];
    assert_int_equal(input_length(&fixture->input, source), strlen(text));
    assert_memory_equal(fixture->input.items + source->offset, text, strlen(text));
}

static void text_grows_and_shrinks(void **unused)
{
    (void)unused;
    for (size_t i = 0; i < 2; i++) {
        struct fixture f = with_text("7,x");
        const uint32_t start = f.layout.sources[i].offset;
        assert_false(splice_fill(&f.input, &f.layout, start + 4, 1, '!'));
        assert_false(splice_remove(&f.input, &f.layout, start + 3, 1));
        assert_true(splice_fill(&f.input, &f.layout, start + 1, 3, '7'));
        assert_text(&f, i, "7777,x");
        assert_true(splice_fill(&f.input, &f.layout, start, 3, '0'));
        assert_text(&f, i, "0007777,");
        assert_true(splice_remove(&f.input, &f.layout, start + 1, 4));
        assert_text(&f, i, "077,");
        assert_true(splice_remove(&f.input, &f.layout, start + 2, 100));
        assert_text(&f, i, "07");
        assert_text(&f, !i, "7,x");
        ARRAY_FREE(f.input);
    }
}

static void changes_are_inserted(void **unused)
{
    (void)unused;
    struct fixture f = with_text("a7,x"), original = with_text("a7,x");
    assert_false(splice_insert_changes(&f.input, &original.input, &f.layout));
    memcpy(f.input.items + 1, "-0", 2);
    assert_true(splice_insert_changes(&f.input, &original.input, &f.layout));
    assert_text(&f, 0, "a-07,x");
    assert_text(&f, 1, "a7,x");
    ARRAY_FREE(f.input);
    ARRAY_FREE(original.input);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_grows_and_shrinks),
        cmocka_unit_test(changes_are_inserted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
