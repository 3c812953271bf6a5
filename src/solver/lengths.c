#include "solver/lengths.h"

#include "base/hash.h"

enum { MOST_FIRST_STEP = 16 }; /* In bytes. Later steps double. */

static bool is_upper_byte(const struct formula *formula, uint32_t offset)
{
    for (const struct length *length = formula->lengths;
         length < formula->lengths + formula->length_count; length++)
        if (offset > length->offset && offset - length->offset < length->size)
            return true;
    return false;
}

bool lengths_pin(struct slice *slice, struct pins *pins)
{
    const uint8_t *input = slice->structure->input.items;
    pins->count = 0;
    ARRAY_EACH(variable, slice->variables) {
        if (!is_upper_byte(&slice->structure->formula, variable->offset))
            continue;
        if (!byte_set_has(&variable->set, input[variable->offset]))
            return false;
        if (byte_set_count(&variable->set) > 1)
            pins->variables[pins->count++] = *variable;
    }
    for (size_t i = 0; i < pins->count; i++) {
        struct variable *variable = slice_variable(slice, pins->variables[i].offset);
        variable->value = input[variable->offset];
        variable->set = (struct byte_set){0};
        bitset_add(variable->set.words, variable->value);
    }
    return pins->count;
}

void lengths_unpin(struct slice *slice, const struct pins *pins)
{
    for (size_t i = 0; i < pins->count; i++)
        slice_variable(slice, pins->variables[i].offset)->set = pins->variables[i].set;
}

static void set_length(patch *model, const struct length *length, uint32_t value)
{
    size_t kept = 0;
    ARRAY_EACH(change, *model)
        if (change->offset - length->offset >= length->size)
            model->items[kept++] = *change;
    model->count = kept;
    for (uint32_t i = 0; i < length->size; i++)
        if ((uint8_t)((value ^ length->value) >> 8 * i))
            ARRAY_PUSH(*model, (struct byte_change){length->offset + i, (uint8_t)(value >> 8 * i)});
}

/* True if the model has passed its check with a smaller step. Otherwise it means what it did. */
static bool shorten(struct checker *checker, const struct structure *structure,
                    const struct query *query, patch *model, const struct length *length)
{
    const uint32_t found = patch_number(model, length->offset, length->size, length->value);
    if (length->size < 2 || found <= length->value)
        return false;
    for (uint64_t step = 1 + hash_combine(query->salt, length->value) % MOST_FIRST_STEP;
         length->value + step < found; step *= 2) {
        set_length(model, length, (uint32_t)(length->value + step));
        if (check_model(checker, structure, query, model))
            return true;
    }
    set_length(model, length, found);
    return false;
}

bool lengths_shorten_and_check(struct checker *checker, const struct structure *structure,
                               const struct query *query, patch *model)
{
    bool is_checked = false;
    for (size_t i = 0; i < structure->formula.length_count; i++)
        is_checked |= shorten(checker, structure, query, model, &structure->formula.lengths[i]);
    return is_checked || check_model(checker, structure, query, model);
}
