/* Every edit replaces one stretch of a source with a piece. What varies is where the piece comes
 * from, and how much it replaces: nothing, as much as itself, a little, or all the rest. */
#include "mutate/mutator.h"

enum { MOST_EDITS = 3, LONGEST_RUN = 128, LONGEST_TOKEN = 16 };

struct stretch {
    size_t start, size;
};

static size_t below(struct mutator *mutator, size_t bound)
{
    return random_below(&mutator->state->random, bound);
}

/* From 1 to `most`, or 0 if that is; each doubling is about as likely as the one before. */
static size_t draw_size(struct mutator *mutator, size_t most)
{
    if (!most)
        return 0;
    const size_t doublings = 64 - (size_t)__builtin_clzll(most);
    const size_t bound = (size_t)2 << below(mutator, doublings);
    return 1 + below(mutator, MIN(most, bound));
}

static struct stretch draw_stretch(struct mutator *mutator, size_t length)
{
    const size_t size = draw_size(mutator, length);
    return (struct stretch){below(mutator, length - size + 1), size};
}

/* Where an input's anchor is in one of its sources; `length` or more if it is not there. A test of
 * the source's length is one of its end. */
static size_t anchor_in(const struct source *source, uint32_t anchor, size_t length)
{
    const size_t place = anchor - source->offset;
    return place - source->capacity < source->length_size ? length - 1 : place;
}

/* Pieces */

static void take_nothing(struct mutator *mutator, const struct source *source)
{
    (void)mutator, (void)source;
}

static void take_byte(struct mutator *mutator, const struct source *source)
{
    (void)source;
    const size_t value =
        below(mutator, 4) ? ' ' + below(mutator, '~' - ' ' + 1) : below(mutator, 256);
    ARRAY_PUSH(mutator->piece, (uint8_t)value);
}

/* One on an edge: about a power of two, or its negative; in either byte order, or in decimal. */
static void take_number(struct mutator *mutator, const struct source *source)
{
    (void)source;
    const size_t size = (size_t)1 << below(mutator, 4);
    uint64_t value = UINT64_C(1) << below(mutator, 8 * size);
    value += below(mutator, 3) - 1;
    value = below(mutator, 4) ? value : -value;
    if (below(mutator, 2)) {
        char *digits = memory_format("%lld", (long long)value);
        ARRAY_ASSIGN(mutator->piece, digits, strlen(digits));
        free(digits);
        return;
    }
    value = below(mutator, 2) ? value : __builtin_bswap64(value) >> (64 - 8 * size);
    ARRAY_ASSIGN(mutator->piece, &value, size);
}

static void take_word(struct mutator *mutator, const struct source *source)
{
    const struct program *program = mutator->state->program;
    if (!program->words.count) {
        take_byte(mutator, source);
        return;
    }
    const char *word = program->words.items[below(mutator, program->words.count)];
    ARRAY_ASSIGN(mutator->piece, word, strlen(word));
}

static void take_own(struct mutator *mutator, const struct source *source)
{
    (void)source;
    const struct stretch stretch = draw_stretch(mutator, mutator->text.count);
    ARRAY_ASSIGN(mutator->piece, mutator->text.items + stretch.start, stretch.size);
}

static void take_run(struct mutator *mutator, const struct source *source)
{
    take_own(mutator, source);
    const size_t longest_period = 1 + below(mutator, 4);
    const size_t period = MIN(mutator->piece.count, longest_period);
    const size_t size = period * draw_size(mutator, MIN(LONGEST_RUN, mutator->capacity));
    ARRAY_RESIZE(mutator->piece, size);
    for (size_t i = period; i < size; i++)
        mutator->piece.items[i] = mutator->piece.items[i - period];
}

/* A stretch of another input: one up to its anchor, any, its start, its end or all of it. */
static void take_other(struct mutator *mutator, const struct source *source)
{
    const struct text other = mutator->borrow(mutator->donors, source);
    const size_t anchor = anchor_in(source, other.anchor, other.length);
    struct stretch stretch = draw_stretch(mutator, other.length);
    const bool is_anchored = anchor < other.length && below(mutator, 5) < 3;
    if (is_anchored) {
        const size_t end = anchor + below(mutator, 2);
        stretch.size = draw_size(mutator, MIN(end, LONGEST_TOKEN));
        stretch.start = end - stretch.size;
    }
    const size_t start = below(mutator, 3) ? stretch.start : 0;
    const size_t end =
        is_anchored || below(mutator, 3) ? stretch.start + stretch.size : other.length;
    ARRAY_ASSIGN(mutator->piece, other.bytes + start, end - start);
}

/* A line's share of the edits is how often it stands here. */
static void (*const pieces[])(struct mutator *, const struct source *) = {
    take_nothing, take_nothing, take_byte,  take_byte,  take_byte, take_number,
    take_word,    take_word,    take_own,   take_own,   take_run,  take_other,
    take_other,   take_other,   take_other, take_other,
};

/* Places */

static size_t draw_start(struct mutator *mutator)
{
    const size_t length = mutator->text.count;
    if (mutator->anchor < length && below(mutator, 2)) {
        const size_t end = mutator->anchor + 1;
        return end + 1 - draw_size(mutator, MIN(end + 1, LONGEST_TOKEN / 2));
    }
    return below(mutator, 8) ? below(mutator, length + 1) : length * below(mutator, 2);
}

static struct stretch draw_place(struct mutator *mutator)
{
    const size_t start = draw_start(mutator), size = mutator->piece.count;
    const size_t rest = mutator->text.count - start;
    const size_t kind = below(mutator, 8);
    if (kind == 0)
        return (struct stretch){start, rest};
    if (kind <= 2 || !size)
        return (struct stretch){start, draw_size(mutator, rest)};
    return (struct stretch){start, kind <= 4 ? MIN(size, rest) : 0};
}

static void replace(struct mutator *mutator, struct stretch place)
{
    byte_array *text = &mutator->text;
    const size_t size = mutator->piece.count, tail = text->count - place.start - place.size;
    ARRAY_RESERVE(*text, text->count + size);
    uint8_t *start = text->items + place.start;
    memmove(start + size, start + place.size, tail);
    if (size)
        memcpy(start, mutator->piece.items, size);
    if (mutator->anchor < text->count && place.start + size)
        mutator->anchor = place.start + size - 1; /* The next edit may carry on from this one. */
    text->count = MIN(place.start + size + tail, mutator->capacity);
}

/* The marked variables come last, and count only if the input has some. */
static const struct source *draw_source(struct mutator *mutator, const byte_array *input)
{
    const struct layout *layout = mutator->state->layout;
    const bool has_variables = input_length(input, &layout->sources[layout->count - 1]) > 0;
    return &layout->sources[below(mutator, layout->count - !has_variables)];
}

void mutation_apply(struct mutator *mutator, byte_array *input, uint32_t anchor)
{
    const struct source *source = draw_source(mutator, input);
    const size_t length = input_length(input, source);
    mutator->anchor = anchor_in(source, anchor, length);
    mutator->capacity = source->kind == SOURCE_VARIABLES ? length : source->capacity;
    ARRAY_ASSIGN(mutator->text, input->items + source->offset, length);
    for (size_t edits = draw_size(mutator, MOST_EDITS); edits; edits--) {
        mutator->piece.count = 0;
        pieces[below(mutator, LENGTH(pieces))](mutator, source);
        replace(mutator, draw_place(mutator));
    }
    input_set(input, source, mutator->text.items, mutator->text.count);
}

void mutation_free(struct mutator *mutator)
{
    ARRAY_FREE(mutator->text);
    ARRAY_FREE(mutator->piece);
}
