/* Edits move the rest of one source, keep its length right, and leave the other sources alone. The
 * image of an input gives it back. */
#include "../support/text.h"
#include "base/file.h"
#include "input/image.h"

enum { CAPACITY = 8, LARGE = 300, MOST_BYTES = 20, ROUNDS = 20000 };
enum { STDIN, ARGUMENT, LARGE_FILE, ENVIRONMENT, VARIABLES, SOURCES };

/* A source of each kind. */
struct fixture {
    struct layout layout;
    struct random random;
    struct input input, other;
    byte_array texts[SOURCES]; /* What `input` should hold. */
};

static int set_up(void **context)
{
    struct fixture *f = *context = memory_new(1, sizeof *f);
    struct error err;
    layout_init(&f->layout);
    assert_true(layout_add(&f->layout, SOURCE_STDIN, NULL, CAPACITY, &err));
    assert_true(layout_add(&f->layout, SOURCE_ARG, NULL, CAPACITY, &err));
    assert_true(layout_add(&f->layout, SOURCE_FILE, NULL, LARGE, &err));
    assert_true(layout_add(&f->layout, SOURCE_ENV, "NAME", CAPACITY, &err));
    input_clear(&f->input, &f->layout);
    input_clear(&f->other, &f->layout);
    return 0;
}

static int tear_down(void **context)
{
    struct fixture *f = *context;
    for (size_t i = 0; i < SOURCES; i++)
        ARRAY_FREE(f->texts[i]);
    ARRAY_FREE(f->input);
    ARRAY_FREE(f->other);
    free(f);
    return 0;
}

static void text_grows_and_shrinks(void **context)
{
    struct fixture *f = *context;
    for (size_t i = STDIN; i <= ARGUMENT; i++) {
        const struct source *source = &f->layout.sources[i], *other = &f->layout.sources[!i];
        text_set(&f->input, source, "7,x");
        text_set(&f->input, other, "7,x");
        input_delete(&f->input, source, 3, 1);
        input_insert(&f->input, source, 1, 3, '7');
        assert_text(&f->input, source, "7777,x");
        input_insert(&f->input, source, 0, 3, '0');
        assert_text(&f->input, source, "0007777,");
        input_delete(&f->input, source, 1, 4);
        assert_text(&f->input, source, "077,");
        input_delete(&f->input, source, 2, 100);
        assert_text(&f->input, source, "07");
        assert_text(&f->input, other, "7,x");
    }
}

static void what_was_overwritten_is_kept(void **context)
{
    struct fixture *f = *context;
    const struct {
        const char *changed;
        size_t end;
        const char *kept;
    } cases[] = {
        {"a7,x", 4, "a7,x"},     {"a-0x", 3, "a-07,x"},     {"a-0x", 1, "a-0x"}, {"a-", 9, "a-7,x"},
        {"a7,xyz", 6, "a7,xyz"}, {"------", 6, "------a7"}, {"", 2, ""},
    };
    for (size_t i = STDIN; i <= ARGUMENT; i++) {
        const struct source *source = &f->layout.sources[i];
        text_set(&f->other, source, "a7,x");
        for (size_t k = 0; k < LENGTH(cases); k++) {
            text_set(&f->input, source, cases[k].changed);
            input_keep_overwritten(&f->input, &f->other, source, cases[k].end);
            assert_text(&f->input, source, cases[k].kept);
        }
    }
}

/* The plain way: join the three parts, and then cut. */
static bool replace_plainly(byte_array *text, const struct source *source, size_t start,
                            size_t removed, const uint8_t *bytes, size_t size)
{
    byte_array joined = {0};
    ARRAY_ASSIGN(joined, text->items, start);
    for (size_t i = 0; i < size; i++)
        ARRAY_PUSH(joined, bytes[i]);
    for (size_t i = start; i < text->count; i++)
        if (i - start >= removed)
            ARRAY_PUSH(joined, text->items[i]);
    const bool fits = joined.count <= source->capacity;
    joined.count = MIN(joined.count, source->capacity);
    if (source->kind == SOURCE_ARG || source->kind == SOURCE_ENV)
        joined.count = strnlen((const char *)joined.items, joined.count);
    ARRAY_FREE(*text);
    *text = joined;
    return fits;
}

/* Makes the same edit to the input and to its texts. */
static void edit_at_random(struct fixture *f)
{
    const struct source *source = &f->layout.sources[random_below(&f->random, SOURCES)];
    byte_array *text = &f->texts[source->index];
    const size_t start = random_below(&f->random, text->count + 1);
    const size_t removed = random_below(&f->random, 200) ? random_below(&f->random, 8) : SIZE_MAX;
    const size_t size = random_below(&f->random, 1 + random_below(&f->random, MOST_BYTES));
    uint8_t bytes[MOST_BYTES];
    for (size_t i = 0; i < MOST_BYTES; i++)
        bytes[i] = (uint8_t)random_below(&f->random, 16);
    const uint64_t kind = random_below(&f->random, 100);
    if (kind == 0) {
        assert_int_equal(input_set(&f->input, source, bytes, size),
                         replace_plainly(text, source, 0, SIZE_MAX, bytes, size));
    } else if (kind < 15) {
        input_delete(&f->input, source, start, removed);
        replace_plainly(text, source, start, removed, NULL, 0);
    } else if (kind < 50) {
        input_insert(&f->input, source, start, size, bytes[0]);
        replace_plainly(text, source, start, 0, memset(bytes, bytes[0], size), size);
    } else {
        assert_int_equal(input_replace(&f->input, source, start, removed, bytes, size),
                         replace_plainly(text, source, start, removed, bytes, size));
    }
}

static void edits_agree_with_the_plain_way(void **context)
{
    struct fixture *f = *context;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        edit_at_random(f);
        size_t total = 0;
        LAYOUT_EACH(source, &f->layout) {
            const byte_array *text = &f->texts[source->index];
            assert_int_equal(input_length(&f->input, source), text->count);
            assert_memory_equal(input_bytes(&f->input, source), text->items, text->count);
            total += sizeof(uint32_t) + text->count;
        }
        assert_int_equal(f->input.count, total);
    }
}

static byte_array plain_image(const struct fixture *f)
{
    const size_t length_sizes[SOURCES] = {[STDIN] = 1, [LARGE_FILE] = 2};
    byte_array image = {0};
    for (size_t i = 0; i < SOURCES; i++) {
        const byte_array *text = &f->texts[i];
        const size_t room = i == VARIABLES ? text->count : f->layout.sources[i].capacity;
        for (size_t k = 0; k < room; k++)
            ARRAY_PUSH(image, k < text->count ? text->items[k] : 0);
        for (size_t k = 0; k < length_sizes[i]; k++)
            ARRAY_PUSH(image, (uint8_t)(text->count >> 8 * k));
    }
    return image;
}

static void an_image_is_as_plainly_written(void **context)
{
    struct fixture *f = *context;
    for (uint32_t round = 0; round < ROUNDS / 4; round++) {
        edit_at_random(f);
        byte_array wanted = plain_image(f);
        assert_int_equal(image_size(&f->input, &f->layout), wanted.count);
        uint8_t *image = memory_new(wanted.count, 1);
        image_write(image, &f->input, &f->layout);
        assert_memory_equal(image, wanted.items, wanted.count);
        assert_int_equal(image_hash(&f->input, &f->layout), hash_bytes(image, wanted.count));
        for (uint32_t i = 0; i < wanted.count; i++)
            assert_int_equal(image_byte(&f->input, &f->layout, i), wanted.items[i]);
        free(image);
        ARRAY_FREE(wanted);
    }
}

static void a_patch_turns_any_input_into_any_other(void **context)
{
    struct fixture *f = *context;
    const struct source *variables = layout_variables(&f->layout);
    patch changes = {0};
    for (uint32_t round = 0; round < ROUNDS / 4; round++) {
        input_copy(&f->other, &f->input);
        edit_at_random(f);
        input_open(&f->other, variables, input_length(&f->input, variables));
        changes.count = 0;
        for (uint32_t i = 0; i < image_size(&f->input, &f->layout); i++)
            if (image_byte(&f->input, &f->layout, i) != image_byte(&f->other, &f->layout, i))
                ARRAY_PUSH(changes, (struct byte_change){i, image_byte(&f->input, &f->layout, i)});
        image_patch(&f->other, &f->layout, &changes);
        assert_true(input_equals(&f->other, &f->input));
    }
    ARRAY_FREE(changes);
}

static void any_changes_are_a_patch(void **context)
{
    struct fixture *f = *context;
    const struct source *sources = f->layout.sources;
    patch changes = {0};
    for (uint32_t i = 0; i < 2 * LARGE; i++)
        ARRAY_PUSH(changes, (struct byte_change){i, i == sources[ARGUMENT].offset + 2 ? 0 : 'z'});
    text_set(&f->input, &sources[VARIABLES], "abc");
    image_patch(&f->input, &f->layout, &changes);
    assert_text(&f->input, &sources[STDIN], "zzzzzzzz");
    assert_text(&f->input, &sources[ARGUMENT], "zz");
    assert_int_equal(input_length(&f->input, &sources[LARGE_FILE]), LARGE);
    assert_text(&f->input, &sources[ENVIRONMENT], "zzzzzzzz");
    assert_text(&f->input, &sources[VARIABLES], "zzz");
    ARRAY_FREE(changes);
}

static void an_offset_is_a_byte_of_a_source_or_its_end(void **context)
{
    struct fixture *f = *context;
    struct input_place place;
    LAYOUT_EACH(source, &f->layout) {
        text_set(&f->input, source, "abc");
        for (uint32_t i = 0; i <= 3; i++) {
            assert_true(image_locate(&f->input, &f->layout, source->offset + i, &place));
            assert_ptr_equal(place.source, source);
            assert_int_equal(place.position, i);
        }
        assert_false(image_locate(&f->input, &f->layout, source->offset + 4, &place));
    }
    assert_false(image_locate(&f->input, &f->layout, CAPACITY, &place)); /* That is a length. */
    assert_false(image_locate(&f->input, &f->layout, UINT32_MAX, &place));
}

static void a_random_input_fills_all_but_the_variables(void **context)
{
    struct fixture *f = *context;
    for (uint32_t round = 0; round < 200; round++) {
        input_randomise(&f->input, &f->layout, &f->random);
        LAYOUT_EACH(source, &f->layout) {
            const size_t length = input_length(&f->input, source);
            assert_int_equal(length, source->index == VARIABLES ? 0 : source->capacity);
            if (source_is_string(source))
                assert_null(memchr(input_bytes(&f->input, source), 0, length));
        }
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(text_grows_and_shrinks),
        TEST(what_was_overwritten_is_kept),
        TEST(edits_agree_with_the_plain_way),
        TEST(an_image_is_as_plainly_written),
        TEST(a_patch_turns_any_input_into_any_other),
        TEST(any_changes_are_a_patch),
        TEST(an_offset_is_a_byte_of_a_source_or_its_end),
        TEST(a_random_input_fills_all_but_the_variables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
