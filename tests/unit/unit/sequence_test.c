#include "report/memstream.h"
#include "unit/literals.h"
#include "unit/rig.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Marks are frequent, so that there are calls, and more of them than fit. */
static void draw_bytes(struct random *random, byte_array *bytes)
{
    static const uint8_t usual[] = {0xf8, 0xf8, 0xf8, 0xc1, 0xd1, 0xd1, 0xe1, 'a', 0};
    ARRAY_RESIZE(*bytes, 1);
    for (bytes->count = 0; random_below(random, 200);)
        ARRAY_PUSH(*bytes, usual[random_below(random, sizeof usual)]);
}

static void any_bytes_are_a_sequence_that_reads_back_the_same(void **unused)
{
    (void)unused;
    static struct unit_sequence first, second;
    struct random random = {1};
    byte_array bytes = {0}, written = {0};
    size_t longest = 0;
    for (int round = 0; round < 2000; round++) {
        draw_bytes(&random, &bytes);
        unit_sequence_read(&first, bytes.items, bytes.count);
        sequence_encode(&first, &written);
        unit_sequence_read(&second, written.items, written.count);
        assert_int_equal(first.count, second.count);
        longest = MAX(longest, first.count);
        for (size_t i = 0; i < first.count * UNIT_MOST_SLOTS; i++) {
            const struct unit_call *a = &first.calls[i / UNIT_MOST_SLOTS],
                                   *b = &second.calls[i / UNIT_MOST_SLOTS];
            const struct unit_field x = a->fields[i % UNIT_MOST_SLOTS],
                                    y = b->fields[i % UNIT_MOST_SLOTS];
            assert_true(a->id == b->id && x.is_null == y.is_null && x.size == y.size);
            assert_memory_equal(x.bytes, y.bytes, x.size);
        }
    }
    assert_int_equal(longest, UNIT_MOST_CALLS);
    ARRAY_FREE(bytes);
    ARRAY_FREE(written);
}

static void a_literal_means_its_value(void **unused)
{
    (void)unused;
    static const uint8_t bytes[] = {1, '7', 1, '8', '?', '?', '/', '"', '\\', 0xff, 0};
    struct memstream text;
    FILE *out = memstream_open(&text);
    literal_put_string(out, bytes, sizeof bytes);
    literal_put_integer(out, INT64_MIN, &(struct c_type){.is_signed = true});
    literal_put_integer(out, '\'', &(struct c_type){.is_char = true});
    literal_put_real(out, 0.1 + 0.2, &(struct c_type){.size = sizeof(double)});
    putc(' ', out);
    literal_put_real(out, 3, &(struct c_type){.size = sizeof(float)});
    assert_string_equal(memstream_take(&text), "\"\\0017\\18?\\?/\\\"\\\\\\377\\0\""
                                               "(-9223372036854775807 - 1)'\\''"
                                               "0.30000000000000004 3.0f");
    free(text.text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_bytes_are_a_sequence_that_reads_back_the_same),
        cmocka_unit_test(a_literal_means_its_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
