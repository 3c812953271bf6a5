#include "mutate/pieces.h"

#include "mutate/tuning.h"

#include <stdio.h>

static void take_nothing(const struct edit *edit)
{
    (void)edit;
}

static void take_byte(const struct edit *edit)
{
    const size_t value =
        happens(edit, PRINTABLE_CHANCE) ? ' ' + below(edit, '~' - ' ' + 1) : below(edit, 256);
    ARRAY_PUSH(*edit->piece, (uint8_t)value);
}

/* One on an edge: about a power of two, or its negative; in either byte order, or in decimal. */
static void take_number(const struct edit *edit)
{
    const size_t size = (size_t)1 << below(edit, 4);
    uint64_t value = UINT64_C(1) << below(edit, 8 * size);
    value += below(edit, 3) - 1;
    value = happens(edit, NEGATIVE_CHANCE) ? -value : value;
    if (happens(edit, DECIMAL_CHANCE)) {
        char digits[24];
        const size_t count = (size_t)snprintf(digits, sizeof digits, "%lld", (long long)value);
        ARRAY_ASSIGN(*edit->piece, digits, count);
        return;
    }
    value = below(edit, 2) ? value : __builtin_bswap64(value) >> (64 - 8 * size);
    ARRAY_ASSIGN(*edit->piece, &value, size);
}

/* A program may have thousands of words, among which the user's few would be lost. */
static const struct dictionary *draw_dictionary(const struct edit *edit)
{
    const struct mutator *mutator = edit->mutator;
    const bool is_users =
        dictionary_count(mutator->user_tokens) &&
        (!dictionary_count(mutator->dictionary) || happens(edit, USER_TOKEN_CHANCE));
    return is_users ? mutator->user_tokens : mutator->dictionary;
}

static void take_token(const struct edit *edit)
{
    const struct experience *experience = edit->mutator->experience;
    if (experience_token_count(experience) && happens(edit, LEARNED_TOKEN_CHANCE)) {
        const struct token token =
            experience_token(experience, below(edit, experience_token_count(experience)));
        const size_t skipped = below(edit, MIN(token.size, TOKEN_CONTEXT + 1));
        ARRAY_ASSIGN(*edit->piece, token.bytes + skipped, token.size - skipped);
        return;
    }
    const struct dictionary *dictionary = draw_dictionary(edit);
    const size_t count = dictionary_count(dictionary);
    if (!count) {
        take_byte(edit);
        return;
    }
    const struct token token = dictionary_token(dictionary, below(edit, count));
    ARRAY_ASSIGN(*edit->piece, token.bytes, token.size);
}

static void take_own(const struct edit *edit)
{
    const struct stretch stretch = draw_stretch(edit, length_of(edit));
    ARRAY_ASSIGN(*edit->piece, input_bytes(edit->input, edit->source) + stretch.start,
                 stretch.size);
}

static void take_run(const struct edit *edit)
{
    byte_array *piece = edit->piece;
    take_own(edit);
    const size_t longest_period = 1 + below(edit, LONGEST_PERIOD);
    const size_t period = MIN(piece->count, longest_period);
    const size_t size = period * draw_size(edit, MIN(LONGEST_RUN, edit->capacity));
    ARRAY_RESIZE(*piece, size);
    for (size_t i = period; i < size; i++)
        piece->items[i] = piece->items[i - period];
}

/* Splicing. A stretch of another input: one up to its anchor, any, its start, its end or all. */
static void take_other(const struct edit *edit)
{
    const struct anchored_input other = edit->mutator->borrow(edit->mutator->donors);
    const size_t length = input_length(other.input, edit->source);
    const size_t anchor = anchor_in(other, edit->source);
    struct stretch stretch = draw_stretch(edit, length);
    const bool is_anchored = anchor < length && happens(edit, ANCHORED_PIECE_CHANCE);
    if (is_anchored) {
        const size_t end = anchor + below(edit, 2);
        stretch.size = draw_size(edit, MIN(end, LONGEST_TOKEN));
        stretch.start = end - stretch.size;
    }
    const size_t start = happens(edit, TO_EDGE_CHANCE) ? 0 : stretch.start;
    const size_t end =
        !is_anchored && happens(edit, TO_EDGE_CHANCE) ? length : stretch.start + stretch.size;
    ARRAY_ASSIGN(*edit->piece, input_bytes(other.input, edit->source) + start, end - start);
}

static void (*const operators[])(const struct edit *) = {
    [CHOOSE_piece_nothing] = take_nothing, [CHOOSE_piece_byte] = take_byte,
    [CHOOSE_piece_number] = take_number,   [CHOOSE_piece_token] = take_token,
    [CHOOSE_piece_own] = take_own,         [CHOOSE_piece_run] = take_run,
    [CHOOSE_piece_other] = take_other,
};

void pieces_take_any(struct edit *edit)
{
    edit->piece->count = 0;
    operators[choose(edit, CHOOSE_piece_nothing)](edit);
}

/* Values, for edits in place */

static void put_field(const struct edit *edit, uint64_t value, size_t size, bool is_big_endian)
{
    value = is_big_endian ? __builtin_bswap64(value) >> (64 - 8 * size) : value;
    ARRAY_ASSIGN(*edit->piece, &value, size);
}

/* A field of 1, 2 or 4 bytes, in either order, gets a value near its own, a small one or an edge.
 */
static void take_field(const struct edit *edit, enum mutation_option option, size_t spot)
{
    const size_t wanted = (size_t)1 << below(edit, 3), size = MIN(wanted, length_of(edit) - spot);
    const bool is_big_endian = below(edit, 2);
    uint64_t value = 0;
    memcpy(&value, input_bytes(edit->input, edit->source) + spot, size);
    value = is_big_endian ? __builtin_bswap64(value) >> (64 - 8 * size) : value;
    if (option == CHOOSE_value_step)
        value += below(edit, 2) ? draw_size(edit, LONGEST_STEP) : -draw_size(edit, LONGEST_STEP);
    else if (option == CHOOSE_value_small)
        value = draw_size(edit, LONGEST_STEP) - 1;
    else
        value = (UINT64_C(1) << below(edit, 8 * size + 1)) + below(edit, 3) - 1;
    put_field(edit, value, size, is_big_endian);
}

/* What another input has in the same place. */
static void take_aligned(const struct edit *edit, size_t spot)
{
    const struct input *other = edit->mutator->borrow(edit->mutator->donors).input;
    const size_t length = input_length(other, edit->source), start = MIN(spot, length);
    const size_t size = draw_size(edit, length - start);
    ARRAY_ASSIGN(*edit->piece, input_bytes(other, edit->source) + start, size);
}

void pieces_take_value(struct edit *edit, size_t spot)
{
    edit->piece->count = 0;
    const enum mutation_option option = choose(edit, CHOOSE_value_byte);
    const uint8_t old = input_bytes(edit->input, edit->source)[spot];
    switch (option) {
    case CHOOSE_value_byte:
        put_field(edit, old ^ (1 + below(edit, UINT8_MAX)), 1, false);
        break;
    case CHOOSE_value_bit:
        put_field(edit, old ^ 1u << below(edit, 8), 1, false);
        break;
    case CHOOSE_value_token:
        take_token(edit);
        break;
    case CHOOSE_value_own:
        take_own(edit);
        break;
    case CHOOSE_value_other:
        take_other(edit);
        break;
    case CHOOSE_value_aligned:
        take_aligned(edit, spot);
        break;
    default:
        take_field(edit, option, spot);
    }
}
