/* Delta debugging, source by source: drop blocks of halving size, then pieces that can only go
 * whole, and then blank what cannot be dropped. What is left in view is what matters. Marked
 * variables have fixed places, so they are only blanked. */
#include "triage/shrink.h"

#include "base/hash.h"
#include "base/map.h"

enum { LONGEST_PIECE = 32, SHORT_PIECE = 8, SHORT_SOURCE = 64 };

struct shrinker {
    struct input *input;
    const struct layout *layout;
    struct property property;
    uint32_t attempts;
    struct map tried; /* The hashes of the candidates. */
    struct input candidate;
};

enum edit { EDIT_DROP, EDIT_BLANK };

static bool try_candidate(struct shrinker *shrinker)
{
    const struct input *candidate = &shrinker->candidate;
    if (!shrinker->attempts || input_equals(candidate, shrinker->input) ||
        !map_add(&shrinker->tried, hash_bytes(candidate->items, candidate->count)))
        return false;
    shrinker->attempts--;
    if (!shrinker->property.holds(shrinker->property.context, candidate))
        return false;
    input_copy(shrinker->input, candidate);
    return true;
}

static bool try_edit(struct shrinker *shrinker, const struct source *source, enum edit edit,
                     size_t start, size_t size)
{
    struct input *candidate = &shrinker->candidate;
    if (!shrinker->attempts)
        return false;
    input_copy(candidate, shrinker->input);
    input_delete(candidate, source, start, size);
    if (edit == EDIT_BLANK)
        input_insert(candidate, source, start, size, source->kind == SOURCE_VARIABLES ? 0 : '0');
    return try_candidate(shrinker);
}

/* Leaves out an argument that need not be given, and moves the later ones up. */
static bool drop_argument(struct shrinker *shrinker, const struct source *source)
{
    if (source->kind != SOURCE_ARG || !source->rank)
        return false;
    const struct input *input = shrinker->input;
    const struct source *count = source - source->rank, *last = count + input_count(input, count);
    input_copy(&shrinker->candidate, input);
    for (; source < last; source++)
        input_set(&shrinker->candidate, source, input_bytes(input, source + 1),
                  input_length(input, source + 1));
    input_set_count(&shrinker->candidate, count, last->rank - 1);
    return try_candidate(shrinker);
}

/* From the end, where bytes matter least and dropping them moves no others. True if any gave way.
 */
static bool sweep(struct shrinker *shrinker, const struct source *source, enum edit edit)
{
    bool has_changed = false;
    size_t size = input_length(shrinker->input, source);
    for (; size > 0; size = size > 1 ? (size + 1) / 2 : 0)
        for (size_t end = input_length(shrinker->input, source); end && shrinker->attempts;) {
            const size_t part = MIN(size, end);
            end -= part;
            has_changed |= try_edit(shrinker, source, edit, end, part);
        }
    return has_changed;
}

static bool drop_blocks(struct shrinker *shrinker, const struct source *source)
{
    return sweep(shrinker, source, EDIT_DROP);
}

static bool blank_blocks(struct shrinker *shrinker, const struct source *source)
{
    return sweep(shrinker, source, EDIT_BLANK);
}

/* From a byte to the next of its value: a line, a field, or a record with its tag. */
static bool drop_repetitions(struct shrinker *shrinker, const struct source *source)
{
    bool has_changed = false;
    for (size_t start = input_length(shrinker->input, source); start-- > 0;) {
        const uint8_t *piece = input_bytes(shrinker->input, source) + start;
        const size_t rest = input_length(shrinker->input, source) - start;
        const uint8_t *next = rest ? memchr(piece + 1, *piece, rest - 1) : NULL;
        has_changed |= next && try_edit(shrinker, source, EDIT_DROP, start, (size_t)(next - piece));
    }
    return has_changed;
}

/* Records of one size, which halving misses. Trying every offset takes many runs. */
static bool drop_pieces(struct shrinker *shrinker, const struct source *source)
{
    for (size_t size = 2; size <= LONGEST_PIECE; size++) {
        const size_t length = input_length(shrinker->input, source);
        const size_t step = length <= SHORT_SOURCE && size <= SHORT_PIECE ? 1 : size;
        bool has_changed = false;
        for (size_t start = 0; start + size <= input_length(shrinker->input, source);) {
            const bool is_dropped = try_edit(shrinker, source, EDIT_DROP, start, size);
            has_changed |= is_dropped;
            start += is_dropped ? 0 : step;
        }
        if (has_changed)
            return true;
    }
    return false;
}

typedef bool pass(struct shrinker *shrinker, const struct source *source);

static bool on_each_source(struct shrinker *shrinker, pass *make)
{
    const struct layout *layout = shrinker->layout;
    bool has_changed = false;
    LAYOUT_EACH(source, layout)
        if (source->kind != SOURCE_COUNT && input_gives(shrinker->input, source) &&
            source->kind != (make == blank_blocks ? SOURCE_MESSAGES : SOURCE_VARIABLES))
            has_changed |= make(shrinker, source);
    return has_changed;
}

bool shrink(struct input *input, const struct layout *layout, struct property property,
            uint32_t attempts)
{
    struct shrinker shrinker = {input, layout, property, .attempts = attempts};
    while (on_each_source(&shrinker, drop_argument) || on_each_source(&shrinker, drop_blocks) ||
           on_each_source(&shrinker, drop_repetitions) || on_each_source(&shrinker, blank_blocks) ||
           on_each_source(&shrinker, drop_pieces))
        continue;
    map_free(&shrinker.tried);
    ARRAY_FREE(shrinker.candidate);
    return shrinker.attempts > 0;
}
