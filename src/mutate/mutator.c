/* Every edit replaces one stretch of a source with a piece: nothing, as much as the piece has, a
 * little, or all the rest. In a mutant that is made in place, it is always as much. */
#include "mutate/mutator.h"

#include "mutate/pieces.h"
#include "mutate/tuning.h"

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
    const size_t start = draw_start(edit), size = edit->piece->count;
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
    pieces_take_any(edit);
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
    const size_t spot = draw_spot(edit);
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

/* The marked variables come last, and count only if the input has some. They do not grow. */
recipe_set mutator_apply(struct mutator *mutator, struct anchored_input original,
                         struct input *mutant)
{
    const struct layout *layout = mutator->layout;
    const size_t variables = input_length(original.input, layout_variables(layout));
    const struct source *source =
        mutator->fields
            ? mutator->fields->source
            : &layout->sources[random_below(mutator->random, layout->count - !variables)];
    struct edit edit = {
        .mutator = mutator,
        .input = mutant,
        .source = source,
        .capacity = source->kind == SOURCE_VARIABLES ? variables : source->capacity,
        .anchor = anchor_in(original, source),
        .piece = &mutator->piece,
    };
    input_copy(mutant, original.input);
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
}
