/* Operands come before their users, so one backward pass over the nodes finds all the input bytes
 * that a prefix of the path mentions. A scan such as strlen mentions every byte, but only to say
 * that it is not one value. That leaves the byte free. */
#include "concolic/alteration.h"

enum { BYTE_FREE, BYTE_USED, BYTE_AVOIDS = 0x100 };
enum { MOST_KEPT_AFTER_CUT = 2 };

static void mark_operands(struct scrambler *scrambler, const struct node *node)
{
    if (node->op == OP_INPUT)
        scrambler->uses.items[node->a] = BYTE_USED;
    for (uint32_t i = 0; i < MAX_OPERANDS; i++)
        scrambler->used_nodes.items[node_operand(node, i)] = true;
}

/* True if the constraint only keeps one byte from one value, and that has been noted. */
static bool note_avoidance(struct scrambler *scrambler, const struct node *nodes,
                           const struct constraint *constraint)
{
    const struct node *test = &nodes[constraint->expr];
    if (!constraint->equal || test->op != (constraint->value ? OP_NE : OP_EQ) ||
        nodes[test->a].op != OP_INPUT || nodes[test->b].op != OP_CONST)
        return false;
    const uint16_t avoidance = (uint16_t)(BYTE_AVOIDS | nodes[test->b].value);
    uint16_t *use = &scrambler->uses.items[nodes[test->a].a];
    *use = *use == BYTE_FREE || *use == avoidance ? avoidance : BYTE_USED;
    return true;
}

static void mark_prefix(struct scrambler *scrambler, const struct program *program,
                        const struct path *path, uint32_t negated)
{
    const struct trace *trace = &path->trace;
    ARRAY_RESIZE(scrambler->used_nodes, trace->nodes.count);
    ARRAY_RESIZE(scrambler->uses, trace->input.count);
    memset(scrambler->used_nodes.items, 0, trace->nodes.count * sizeof(bool));
    memset(scrambler->uses.items, 0, trace->input.count * sizeof *scrambler->uses.items);
    expr_id newest = 0;
    for (uint32_t i = 0, next = 0; next <= negated; i++) {
        const struct constraint *constraint = &path->constraints.items[i];
        const bool is_candidate = path->candidates.items[next].constraint == i;
        const bool is_scan =
            is_candidate && next < negated && path_branch(path, next) >= program->branch_count;
        next += is_candidate;
        if (is_scan && note_avoidance(scrambler, trace->nodes.items, constraint))
            continue;
        scrambler->used_nodes.items[constraint->expr] = true;
        newest = MAX(newest, constraint->expr);
    }
    for (expr_id expr = newest; expr; expr--)
        if (scrambler->used_nodes.items[expr])
            mark_operands(scrambler, &trace->nodes.items[expr]);
}

static size_t end_of(const struct source *source, const byte_array *input)
{
    return MIN(input->count, (size_t)source->offset + source->capacity);
}

static void redraw(const struct scrambler *scrambler, const struct source *source,
                   struct random *random, byte_array *input)
{
    const uint64_t least = source->kind == SOURCE_ARG || source->kind == SOURCE_ENV;
    for (size_t i = source->offset; i < end_of(source, input); i++) {
        const uint16_t use = scrambler->uses.items[i];
        const uint8_t value = (uint8_t)(least + random_below(random, 256 - least));
        if (use != BYTE_USED && use != (BYTE_AVOIDS | value))
            input->items[i] = value;
    }
}

/* Just past the last byte of `source` that matters; its offset if none does. */
static size_t end_of_used(const struct scrambler *scrambler, const struct source *source,
                          const byte_array *input)
{
    size_t end = end_of(source, input);
    while (end > source->offset && scrambler->uses.items[end - 1] != BYTE_USED)
        end--;
    return end;
}

/* Text that was well formed from the changed place on may well be so again after the new bytes. */
static void shift(const struct scrambler *scrambler, const struct source *source,
                  const byte_array *old, byte_array *input)
{
    const size_t end = end_of_used(scrambler, source, input);
    size_t changed = source->offset;
    while (changed < end && input->items[changed] == old->items[changed])
        changed++;
    if (changed == end)
        return;
    memcpy(input->items + end, old->items + changed, end_of(source, input) - end);
    const size_t length = input_length(old, source) + end - changed;
    if (source->length_size && length > input_length(input, source))
        input_set_length(input, source, (uint32_t)MIN(length, source->capacity));
}

/* A source without a length of its own is ended by a NUL. */
static void cut(const struct scrambler *scrambler, const struct source *source,
                struct random *random, byte_array *input)
{
    size_t end = end_of_used(scrambler, source, input);
    if (end == source->offset)
        return;
    end += random_below(random, MOST_KEPT_AFTER_CUT + 1);
    if (end - source->offset >= input_length(input, source))
        return;
    if (source->length_size)
        input_set_length(input, source, (uint32_t)(end - source->offset));
    else
        input->items[end] = 0;
}

void scramble(struct scrambler *scrambler, struct state *state, const struct path *path,
              uint32_t candidate, uint32_t alterations, byte_array *input)
{
    mark_prefix(scrambler, state->program, path, candidate);
    ARRAY_ASSIGN(scrambler->solution, input->items, input->count);
    for (uint32_t i = 0; i < state->layout->count; i++) {
        if (alterations & ALTER_REDRAW)
            redraw(scrambler, &state->layout->sources[i], &state->random, input);
        if (alterations & ALTER_SHIFT)
            shift(scrambler, &state->layout->sources[i], &path->trace.input, input);
        if (alterations & ALTER_CUT)
            cut(scrambler, &state->layout->sources[i], &state->random, input);
    }
    /* These change the length, on which the path may depend too. */
    if (alterations & (ALTER_CUT | ALTER_SHIFT) &&
        !solver_accepts(state->solver, path->candidates.items[candidate].constraint, input->items))
        ARRAY_ASSIGN(*input, scrambler->solution.items, scrambler->solution.count);
}

void scramble_free(struct scrambler *scrambler)
{
    ARRAY_FREE(scrambler->solution);
    ARRAY_FREE(scrambler->used_nodes);
    ARRAY_FREE(scrambler->uses);
}
