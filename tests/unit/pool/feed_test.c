#include "pool/feed.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { INPUT_SIZE = 100000, OVERFLOWING = 2 * FEED_CAPACITY / INPUT_SIZE };

/* Each post starts with its number. */
static void post(struct feed *feed, uint32_t count, const void *author)
{
    static uint8_t bytes[INPUT_SIZE];
    while (count--) {
        const uint32_t number = (uint32_t)(feed->dropped + feed->posts.count);
        feed_post(feed, &(struct input){memcpy(bytes, &number, sizeof number), INPUT_SIZE}, author);
    }
}

/* Gives how many it was sent, which must be those from `first` on. */
static uint32_t read_from(struct feed *feed, struct feed_reader *reader, uint32_t first)
{
    byte_array out = {0};
    uint32_t count = 0;
    feed_read(feed, reader, &out);
    for (size_t at = 0; at < out.count; at += message_at(&out, at)->size) {
        const struct packed_bytes *offer = (const void *)message_at(&out, at)->body;
        assert_memory_equal(offer->bytes, &(uint32_t){first + count}, sizeof first);
        count++;
        assert_int_equal(offer->size, INPUT_SIZE);
    }
    ARRAY_FREE(out);
    return count;
}

static void a_reader_gets_a_window_and_more_once_it_has_taken_that(void **state)
{
    (void)state;
    struct feed feed = {0};
    struct feed_reader reader = {0};
    const uint32_t window = FEED_WINDOW / INPUT_SIZE + 1;
    post(&feed, window + 1, NULL);
    assert_int_equal(read_from(&feed, &reader, 0), window);
    assert_int_equal(read_from(&feed, &reader, window), 0);
    assert_in_range(feed_lag(&feed, &reader), INPUT_SIZE, INPUT_SIZE + 100);
    reader.untaken = 0;
    assert_int_equal(read_from(&feed, &reader, window), 1);
    assert_int_equal(feed_lag(&feed, &reader), 0);
    feed_free(&feed);
}

static void tested_branches_do_not_wait_for_the_window(void **state)
{
    (void)state;
    struct feed feed = {0};
    struct feed_reader reader = {.untaken = FEED_WINDOW};
    byte_array out = {0};
    post(&feed, 1, NULL);
    for (uint32_t branch = 0; branch < 2; branch++, out.count = 0) {
        feed_add_tested(&feed, &branch, 1);
        feed_read(&feed, &reader, &out);
        const struct tested_branches *tested = (const void *)message_at(&out, 0)->body;
        assert_int_equal(message_at(&out, 0)->size, out.count);
        assert_int_equal(tested->count, 1);
        assert_int_equal(tested->branches[0], branch);
    }
    ARRAY_FREE(out);
    feed_free(&feed);
}

static void an_author_is_not_sent_its_own(void **state)
{
    (void)state;
    struct feed feed = {0};
    struct feed_reader author = {&author}, other = {&other};
    post(&feed, 1, &author);
    post(&feed, 1, NULL);
    assert_int_equal(read_from(&feed, &author, 1), 1);
    assert_int_equal(read_from(&feed, &other, 0), 2);
    feed_free(&feed);
}

static void a_stalled_reader_misses_the_oldest_and_holds_up_no_other(void **state)
{
    (void)state;
    struct feed feed = {0};
    struct feed_reader stalled = {0}, prompt = {0};
    for (uint32_t i = 0; i < OVERFLOWING; i++) {
        post(&feed, 1, NULL);
        assert_int_equal(read_from(&feed, &prompt, i), 1);
        prompt.untaken = 0;
        assert_true(feed.posts.count * INPUT_SIZE <= FEED_CAPACITY);
    }
    assert_int_equal(feed.missed, 0);
    const uint32_t oldest = (uint32_t)(OVERFLOWING - feed.posts.count);
    assert_true(read_from(&feed, &stalled, oldest) > 0);
    assert_int_equal(feed.missed, oldest);
    feed_free(&feed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reader_gets_a_window_and_more_once_it_has_taken_that),
        cmocka_unit_test(tested_branches_do_not_wait_for_the_window),
        cmocka_unit_test(an_author_is_not_sent_its_own),
        cmocka_unit_test(a_stalled_reader_misses_the_oldest_and_holds_up_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
