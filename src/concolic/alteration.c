/* A scan such as strlen mentions every byte, but only to say that it is not one value. That leaves
 * the byte free. */
#include "concolic/alteration.h"

#include "concolic/tuning.h"
#include "input/image.h"

enum use { BYTE_FREE, BYTE_USED, BYTE_AVOIDS = 0x100 /* The value in the low byte. */ };

static void note_use(struct alterer *alterer, uint32_t offset, uint16_t use)
{
    uint16_t *known = &alterer->uses.items[offset];
    if (*known == BYTE_FREE)
        ARRAY_PUSH(alterer->mentioned, offset);
    *known = *known == BYTE_FREE || *known == use ? use : BYTE_USED;
}

/* True if the constraint only keeps one byte from one value, and that has been noted. */
static bool note_avoidance(struct alterer *alterer, const struct node *nodes,
                           const struct constraint *constraint)
{
    const struct node *test = &nodes[constraint->expr];
    if (!constraint->equal || test->op != (constraint->value ? OP_NE : OP_EQ) ||
        nodes[test->a].op != OP_INPUT || nodes[test->b].op != OP_CONST)
        return false;
    note_use(alterer, nodes[test->a].a, (uint16_t)(BYTE_AVOIDS | nodes[test->b].value));
    return true;
}

void alterer_survey(struct alterer *alterer, const struct program *program, const struct path *path,
                    uint32_t candidate)
{
    ARRAY_EACH(offset, alterer->mentioned)
        alterer->uses.items[*offset] = BYTE_FREE;
    alterer->mentioned.count = 0;
    const size_t size = image_size(&path->trace.input, path->layout);
    ARRAY_WIDEN_ZEROS(alterer->uses, size);
    cone_clear(&alterer->cone);
    for (uint32_t i = 0, next = 0; next <= candidate; i++) {
        const struct constraint *constraint = &path->constraints.items[i];
        const bool is_candidate = path->candidates.items[next].constraint == i;
        const bool is_scan =
            is_candidate && next < candidate && path_branch(path, next) >= program->branch_count;
        next += is_candidate;
        if (!is_scan || !note_avoidance(alterer, path->trace.nodes.items, constraint))
            cone_add(&alterer->cone, constraint->expr);
    }
    cone_close(&alterer->cone, &path->trace);
    ARRAY_EACH(offset, alterer->cone.bytes)
        note_use(alterer, *offset, BYTE_USED);
}

/* Where a string ends is up to its bytes, so the NULs that fill it up are redrawn too. */
void alterer_redraw(const struct alterer *alterer, const struct layout *layout,
                    struct random *random, struct input *solution)
{
    LAYOUT_EACH(source, layout) {
        if (source_is_auxiliary(source))
            continue;
        const uint64_t least = source_is_string(source);
        const size_t length = least ? source->capacity : input_length(solution, source);
        uint8_t *bytes = input_open(solution, source, length);
        for (size_t i = 0; i < length; i++) {
            const uint16_t use = alterer->uses.items[source->offset + i];
            const uint8_t value = (uint8_t)(least + random_below(random, 256 - least));
            if (use != BYTE_USED && use != (BYTE_AVOIDS | value))
                bytes[i] = value;
        }
        input_close(solution, source);
    }
}

/* The position just past the last byte of `source` that matters; 0 if none does. */
static size_t end_of_used(const struct alterer *alterer, const struct source *source)
{
    size_t end = 0;
    ARRAY_EACH(offset, alterer->mentioned)
        if (*offset - source->offset < source->capacity &&
            alterer->uses.items[*offset] == BYTE_USED)
            end = MAX(end, *offset - source->offset + 1);
    return end;
}

static size_t end_of_changes(const struct input *solution, const struct input *original,
                             const struct source *source)
{
    const uint8_t *new = input_bytes(solution, source), *old = input_bytes(original, source);
    size_t end = MIN(input_length(solution, source), input_length(original, source));
    while (end && new[end - 1] == old[end - 1])
        end--;
    return end;
}

/* Marked variables have no end, but the program may take them for a string. */
static void cut(struct input *input, const struct source *source, size_t end)
{
    if (end < input_length(input, source) && source->kind == SOURCE_VARIABLES)
        input_replace(input, source, end, 1, &(uint8_t){0}, 1);
    else if (end < input_length(input, source))
        input_delete(input, source, end, SIZE_MAX);
}

void alterer_resize(struct alterer *alterer, const struct layout *layout, struct random *random,
                    uint32_t alterations, const struct input *solution,
                    const struct input *original)
{
    struct input *altered = &alterer->altered;
    input_copy(altered, solution);
    LAYOUT_EACH(source, layout) {
        if (source_is_auxiliary(source))
            continue;
        const size_t used =
            alterations & (ALTER_SHIFT | ALTER_CUT) ? end_of_used(alterer, source) : 0;
        if (alterations & ALTER_INSERT && source->kind != SOURCE_VARIABLES)
            input_keep_overwritten(altered, original, source,
                                   end_of_changes(solution, original, source));
        /* Text that was well formed from the changed place on may well be so after the new bytes.
         */
        if (alterations & ALTER_SHIFT)
            input_keep_overwritten(altered, original, source, used);
        if (alterations & ALTER_CUT && used)
            cut(altered, source, used + random_below(random, MOST_KEPT_AFTER_CUT + 1));
    }
    const struct source *variables = layout_variables(layout);
    input_delete(altered, variables, input_length(solution, variables), SIZE_MAX);
}

void alterer_compare(struct alterer *alterer, const struct path *path)
{
    alterer->changes.count = 0;
    ARRAY_EACH(offset, alterer->mentioned) {
        const uint8_t value = image_byte(&alterer->altered, path->layout, *offset);
        if (value != image_byte(&path->trace.input, path->layout, *offset))
            ARRAY_PUSH(alterer->changes, (struct byte_change){*offset, value});
    }
}

void alterer_free(struct alterer *alterer)
{
    ARRAY_FREE(alterer->mentioned);
    ARRAY_FREE(alterer->changes);
    cone_free(&alterer->cone);
    ARRAY_FREE(alterer->uses);
    ARRAY_FREE(alterer->altered);
}
