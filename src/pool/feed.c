/* The window bounds all that lies between here and a worker: sockets, MPI's buffers and the
 * worker's own queue. So a worker that is slow, or has stalled, costs no memory and holds up no
 * other.
 *
 * Branches do not wait for the window. They are small, and the sooner a worker has them, the fewer
 * inputs it sends that the campaign has no use for. */
#include "pool/feed.h"

#include "pool/connection.h"

/* A quarter goes at once, so that the rest is seldom moved. The latest post always stays. */
static void drop_oldest(struct feed *feed)
{
    struct post *posts = feed->posts.items;
    size_t count = 0;
    while (count + 1 < feed->posts.count &&
           feed->size - posts[count].offset > FEED_CAPACITY / 4 * 3)
        free(posts[count++].message.items);
    feed->dropped += count;
    feed->posts.count -= count;
    memmove(posts, posts + count, feed->posts.count * sizeof *posts);
}

void feed_post(struct feed *feed, const struct input *input, const void *author)
{
    struct post post = {.author = author, .offset = feed->size};
    struct packed_bytes *offer =
        message_add(&post.message, MESSAGE_OFFER, sizeof *offer + input->count);
    offer->size = input->count;
    memcpy(offer->bytes, input->items, input->count);
    feed->size += post.message.count;
    ARRAY_PUSH(feed->posts, post);
    if (feed->size - feed->posts.items[0].offset > FEED_CAPACITY)
        drop_oldest(feed);
}

void feed_add_tested(struct feed *feed, const uint32_t *branches, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(feed->tested, branches[i]);
}

void feed_free(struct feed *feed)
{
    ARRAY_FREE(feed->tested);
    ARRAY_EACH(post, feed->posts)
        ARRAY_FREE(post->message);
    ARRAY_FREE(feed->posts);
}

/* NULL if the reader has had them all. */
static const struct post *next_post(const struct feed *feed, const struct feed_reader *reader)
{
    const uint64_t index = MAX(reader->next, feed->dropped) - feed->dropped;
    return index < feed->posts.count ? &feed->posts.items[index] : NULL;
}

static void read_tested(const struct feed *feed, struct feed_reader *reader, byte_array *out)
{
    const size_t count = feed->tested.count - reader->tested;
    const size_t size = count * sizeof *feed->tested.items;
    if (count == 0)
        return;
    struct tested_branches *tested = message_add(out, MESSAGE_TESTED, sizeof *tested + size);
    tested->count = count;
    memcpy(tested->branches, feed->tested.items + reader->tested, size);
    reader->tested += count;
}

void feed_read(struct feed *feed, struct feed_reader *reader, byte_array *out)
{
    read_tested(feed, reader, out);
    if (reader->next < feed->dropped) {
        feed->missed += feed->dropped - reader->next;
        reader->next = feed->dropped;
    }
    for (const struct post *post; reader->untaken < FEED_WINDOW && (post = next_post(feed, reader));
         reader->next++) {
        if (post->author && post->author == reader->name)
            continue;
        connection_append(out, post->message.items, post->message.count);
        reader->untaken += post->message.count;
    }
}

uint64_t feed_lag(const struct feed *feed, const struct feed_reader *reader)
{
    const struct post *post = next_post(feed, reader);
    return post ? feed->size - post->offset : 0;
}
