/* Every edit replaces one stretch of a source with a piece: nothing, as much as the piece has, a
 * little, or all the rest. In a mutant that is made in place, it is always as much. */
#include "mutate/mutator.h"

#include "mutate/pieces.h"
#include "mutate/tuning.h"

/* Experience */

static size_t draw_promising_place(struct edit *edit, size_t (*draw)(struct edit *),
                                   bool is_in_place)
{
    struct mutator *mutator = edit->mutator;
    if (!mutator->experience)
        return draw(edit);
    struct edit chosen = *edit;
    struct prospect best = {.promise = -1};
    size_t best_place = 0;
    for (uint32_t i = 0; i < PLACE_PROSPECTS; i++) {
        struct edit drawn = *edit;
        const size_t place = draw(&drawn);
        const struct prospect prospect =
            experience_of_place(mutator->experience, input_bytes(edit->input, edit->source),
                                length_of(edit), place, is_in_place);
        if (prospect.promise > best.promise) {
            best = prospect;
            best_place = place;
            chosen = drawn;
        }
    }
    *edit = chosen;
    traits_add(&mutator->traits, best);
    return best_place;
}

static void take_promising_piece(struct edit *edit)
{
    struct mutator *mutator = edit->mutator;
    if (!mutator->experience) {
        pieces_take_any(edit);
        return;
    }
    struct edit chosen = *edit;
    struct prospect best = {.promise = -1};
    for (uint32_t i = 0; i < PIECE_PROSPECTS; i++) {
        struct edit drawn = *edit;
        pieces_take_any(&drawn);
        const struct prospect prospect = experience_of_piece(mutator->experience, edit->piece);
        if (prospect.promise > best.promise) {
            best = prospect;
            chosen = drawn;
            SWAP(*edit->piece, mutator->best_piece);
        }
    }
    SWAP(*edit->piece, mutator->best_piece);
    *edit = chosen;
    traits_add(&mutator->traits, best);
}

/* Makes one of the first `count` edits that have gained elsewhere, after the same bytes. False if
 * it finds no place. */
static bool replay(struct edit *edit, size_t count)
{
    const struct experience *experience = edit->mutator->experience;
    const uint8_t *bytes = input_bytes(edit->input, edit->source);
    const size_t length = length_of(edit);
    for (uint32_t i = 0; i < REPLAY_TRIES; i++) {
        const struct token token = experience_token(experience, below(edit, count));
        const size_t from = below(edit, 2) * below(edit, length);
        const size_t context = MIN(token.size, i < REPLAY_TRIES / 2 ? TOKEN_CONTEXT : 2);
        const uint8_t *found = memmem(bytes + from, length - from, token.bytes, context);
        const size_t start = found ? (size_t)(found - bytes) : 0;
        if (!found || (token.size <= length - start && !memcmp(found, token.bytes, token.size)))
            continue;
        input_replace(edit->input, edit->source, start,
                      happens(edit, REPLAY_INSERTION_CHANCE) ? context : token.size, token.bytes,
                      token.size);
        input_delete(edit->input, edit->source, MIN(edit->capacity, length_of(edit)), SIZE_MAX);
        edit->anchor = start + token.size - 1;
        return true;
    }
    return false;
}

/* True if the mutant is complete. What gained in this campaign has mostly nothing more to give, but
 * what gained in another has. So the two have odds of their own. */
static bool begin_with_replay(struct edit *edit)
{
    const struct experience *experience = edit->mutator->experience;
    if (!experience_token_count(experience) || !length_of(edit))
        return false;
    if (experience->inherited && edit->mutator->edits_in_place &&
        choose(edit, CHOOSE_heritage_unused) == CHOOSE_heritage_replayed)
        return replay(edit, experience->inherited);
    const enum mutation_option option = choose(edit, CHOOSE_replay_none);
    return option != CHOOSE_replay_none && replay(edit, experience_token_count(experience)) &&
           option == CHOOSE_replay_alone;
}

/* Edits that shift */

static size_t draw_start(struct edit *edit)
{
    const size_t length = length_of(edit);
    const enum mutation_option option = choose(edit, CHOOSE_start_anchor);
    if (option == CHOOSE_start_anchor && edit->anchor < length) {
        const size_t end = edit->anchor + 1;
        return end + 1 - draw_size(edit, MIN(end + 1, LONGEST_TOKEN / 2));
    }
    return option == CHOOSE_start_edge ? length * below(edit, 2) : below(edit, length + 1);
}

static struct stretch draw_place(struct edit *edit)
{
    const size_t start = draw_promising_place(edit, draw_start, false), size = edit->piece->count;
    const size_t rest = length_of(edit) - start;
    const enum mutation_option option = choose(edit, CHOOSE_replaces_rest);
    if (option == CHOOSE_replaces_rest)
        return (struct stretch){start, rest};
    if (!size || option == CHOOSE_replaces_some)
        return (struct stretch){start, draw_size(edit, rest)};
    return (struct stretch){start, option == CHOOSE_replaces_as_much ? MIN(size, rest) : 0};
}

static void edit_shifting(struct edit *edit)
{
    take_promising_piece(edit);
    const struct stretch place = draw_place(edit);
    const size_t end = place.start + edit->piece->count;
    if (edit->anchor < length_of(edit) && end)
        edit->anchor = end - 1; /* The next edit may carry on from this one. */
    input_replace(edit->input, edit->source, place.start, place.size, edit->piece->items,
                  edit->piece->count);
    if (length_of(edit) > edit->capacity)
        input_delete(edit->input, edit->source, edit->capacity, SIZE_MAX);
    if (edit->mutator->fields)
        length_fields_follow(
            edit->mutator->fields, edit->input,
            (struct replacement){place.start, place.size, edit->piece->count, SIZE_MAX});
}

/* Edits in place */

/* Headers come first, and decide the most. */
static size_t draw_spot(struct edit *edit)
{
    const size_t length = length_of(edit);
    const enum mutation_option option = choose(edit, CHOOSE_spot_anchor);
    if (option == CHOOSE_spot_anchor && edit->anchor < length) {
        const size_t distance = draw_size(edit, ANCHOR_REACH) - 1;
        return below(edit, 2) ? edit->anchor - MIN(distance, edit->anchor)
                              : MIN(edit->anchor + distance, length - 1);
    }
    return below(edit, option == CHOOSE_spot_early ? length - below(edit, length) * 7 / 8 : length);
}

static void edit_in_place(struct edit *edit)
{
    if (!length_of(edit)) /* A NUL has ended a string. */
        return;
    const size_t spot = draw_promising_place(edit, draw_spot, true);
    pieces_take_value(edit, spot);
    const size_t size = MIN(edit->piece->count, length_of(edit) - spot);
    input_replace(edit->input, edit->source, spot, size, edit->piece->items, size);
}

/* 1, 2, 3 or 4, and 5 to 12. */
static size_t draw_count(struct edit *edit, enum mutation_option first)
{
    static const size_t least[] = {1, 2, 3, 5}, spread[] = {1, 1, 2, 8};
    const size_t option = choose(edit, first) - first;
    return least[option] + below(edit, spread[option]);
}

/* The marked variables come last, and count only if the input has some. Where sources may be left
 * out, or only shape another, the main one gets half of the edits. */
static const struct source *draw_source(const struct mutator *mutator, const struct input *input)
{
    const struct layout *layout = mutator->layout;
    const uint32_t read = layout_count_read(layout);
    const uint64_t drawn =
        random_below(mutator->random, read + (input_length(input, layout_variables(layout)) > 0));
    const struct source *source = drawn < read ? &layout->sources[drawn] : layout_variables(layout);
    const bool is_uneven =
        layout_find(layout, SOURCE_COUNT) || layout_find(layout, SOURCE_MESSAGES);
    if (is_uneven && layout_main(layout)->length_size && random_below(mutator->random, 2))
        return layout_main(layout);
    while (!input_gives(input, source))
        source--;
    return source;
}

/* The marked variables do not grow. */
recipe_set mutator_apply(struct mutator *mutator, struct anchored_input original,
                         struct input *mutant)
{
    const struct layout *layout = mutator->layout;
    const size_t variables = input_length(original.input, layout_variables(layout));
    const struct source *source =
        mutator->fields ? mutator->fields->source : draw_source(mutator, original.input);
    struct edit edit = {
        .mutator = mutator,
        .input = mutant,
        .source = source,
        .capacity = source->kind == SOURCE_VARIABLES ? variables : source->capacity,
        .anchor = anchor_in(original, source),
        .piece = &mutator->piece,
    };
    input_copy(mutant, original.input);
    mutator->traits.count = 0;
    if (begin_with_replay(&edit))
        return edit.recipe;
    const bool is_in_place = mutator->edits_in_place && length_of(&edit) &&
                             choose(&edit, CHOOSE_style_shifting) == CHOOSE_style_in_place;
    for (size_t left = draw_count(&edit, is_in_place ? CHOOSE_overwrites_one : CHOOSE_edits_one);
         left; left--)
        (is_in_place ? edit_in_place : edit_shifting)(&edit);
    return edit.recipe;
}

void mutator_free(struct mutator *mutator)
{
    ARRAY_FREE(mutator->piece);
    ARRAY_FREE(mutator->best_piece);
}
