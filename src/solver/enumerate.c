/* Brute force understands every operator, and with 64 lanes it gets through all values of a 16-bit
 * word faster than Z3 starts. It also proves: if no combination passes the requirements that read
 * only the varied bytes, then the other bytes cannot help. */
#include "solver/enumerate.h"

#include "solver/budget.h"
#include "solver/choice.h"

enum {
    MOST_COMBINATIONS = 1 << 17,
    MOST_DIALS = 17,     /* Each has at least two positions. */
    MOST_STEPS = 1 << 15 /* Their rows take 16 MB. */
};

static bool begin(struct enumerator *enumerator, struct slice *slice, const slot_id *varied,
                  size_t count)
{
    if (slice->fuel <= 0 || slice->tape.steps.count > MOST_STEPS)
        return false;
    lanes_begin(&enumerator->lanes, &slice->tape, varied, count);
    slice->fuel -=
        (int64_t)(slice->tape.steps.count * COST_STEP + enumerator->lanes.program.count * COST_ROW);
    return true;
}

/* Those of the lanes `live` that meet `requirement`. */
static uint64_t passing(struct lanes *lanes, struct slice *slice,
                        const struct requirement *requirement, uint64_t live)
{
    const struct arc arc = requirement->literal.arc;
    slice->fuel -= COST_LINK;
    if (!lanes_vary(lanes, requirement->slot))
        return arc_has(arc, (uint64_t)slice->tape.values.items[requirement->slot]) ? live : 0;
    const size_t done = lanes->done;
    live &= row_within(lanes_value(lanes, requirement->slot), arc);
    slice->fuel -= (int64_t)(lanes->done - done + 1) * COST_ROW;
    return live;
}

static uint64_t passing_all(struct lanes *lanes, struct slice *slice, uint64_t live)
{
    for (size_t i = 0; live && i < slice->requirements.count; i++)
        live = passing(lanes, slice, &slice->requirements.items[i], live);
    return live;
}

static bool can_vary(const struct variable *variable)
{
    return variable->slot && byte_set_count(&variable->set) > 1;
}

static bool vary_byte(struct enumerator *enumerator, struct slice *slice, struct variable *variable)
{
    if (!can_vary(variable) || !begin(enumerator, slice, &variable->slot, 1))
        return false;
    struct byte_set options = variable->set;
    for (uint32_t i = 0; i < BYTE_SET_WORDS; i++) {
        lanes_count_from(&enumerator->lanes, variable->slot, i * LANES);
        options.words[i] = passing_all(&enumerator->lanes, slice, options.words[i]);
    }
    if (byte_set_is_empty(&options))
        return false;
    variable->value = choice_byte(slice->query.salt, variable->offset, &options);
    return true;
}

bool enumerate_each_byte(struct enumerator *enumerator, struct slice *slice)
{
    enum { MOST_BYTES = 64 };
    if (!slice_evaluate(slice))
        return true;
    for (size_t i = 0; i < MIN(slice->variables.count, MOST_BYTES); i++)
        if (vary_byte(enumerator, slice, &slice->variables.items[i]))
            return true;
    return false;
}

/* Counts through the combinations like the dials of an odometer, from the candidate on. */
struct odometer {
    struct dial {
        struct variable *variable;
        uint8_t values[BYTE_VALUES];
        uint32_t count, position;
    } dials[MOST_DIALS];
    slot_id slots[MOST_DIALS];
    size_t dial_count;
    uint64_t combinations;
};

static void add_dial(struct odometer *odometer, struct variable *variable)
{
    odometer->slots[odometer->dial_count] = variable->slot;
    struct dial *dial = &odometer->dials[odometer->dial_count++];
    dial->variable = variable;
    dial->count = dial->position = 0;
    for (uint32_t i = 0; i < BYTE_VALUES; i++)
        if (byte_set_has(&variable->set, (uint8_t)(variable->value + i)))
            dial->values[dial->count++] = (uint8_t)(variable->value + i);
}

/* False if there are too many combinations. */
static bool set_up(struct odometer *odometer, struct slice *slice, size_t count)
{
    odometer->dial_count = 0;
    odometer->combinations = 1;
    for (size_t i = 0; i < count; i++) {
        struct variable *variable = &slice->variables.items[i];
        if (!can_vary(variable))
            continue;
        odometer->combinations *= byte_set_count(&variable->set);
        if (odometer->combinations > MOST_COMBINATIONS)
            return false;
        add_dial(odometer, variable);
    }
    return true;
}

static void fill_lanes(struct odometer *odometer, struct lanes *lanes)
{
    uint64_t turning = UINT64_MAX; /* The lanes after which this dial moves on. */
    for (size_t i = 0; i < odometer->dial_count; i++) {
        struct dial *dial = &odometer->dials[i];
        struct row *row = lanes_input(lanes, odometer->slots[i]);
        uint64_t carries = 0;
        uint32_t position = dial->position;
        for (uint32_t lane = 0; lane < LANES; lane++) {
            row->lane[lane] = dial->values[position];
            position += turning >> lane & 1;
            if (position == dial->count) {
                position = 0;
                carries |= UINT64_C(1) << lane;
            }
        }
        dial->position = position;
        turning = carries;
    }
}

static void mark_open(struct enumerator *enumerator, const struct slice *slice, size_t count)
{
    ARRAY_RESIZE(enumerator->is_open, slice->tape.steps.count);
    bool *is_open = enumerator->is_open.items;
    memset(is_open, false, slice->tape.steps.count);
    for (size_t i = count; i < slice->variables.count; i++)
        is_open[slice->variables.items[i].slot] = can_vary(&slice->variables.items[i]);
    for (size_t i = 1; i < slice->tape.steps.count; i++)
        for (uint32_t which = 0; which < 3; which++)
            is_open[i] |= is_open[node_operand(&slice->tape.steps.items[i], which)];
}

/* Those of the lanes `live` that meet the open requirements, or the others. */
static uint64_t passing_some(struct enumerator *enumerator, struct slice *slice, bool open,
                             uint64_t live)
{
    for (size_t i = 0; live && i < slice->requirements.count; i++) {
        const struct requirement *requirement = &slice->requirements.items[i];
        if (enumerator->is_open.items[requirement->slot] == open)
            live = passing(&enumerator->lanes, slice, requirement, live);
    }
    return live;
}

static void adopt_lane(const struct odometer *odometer, struct lanes *lanes, int lane)
{
    for (size_t i = 0; i < odometer->dial_count; i++)
        odometer->dials[i].variable->value =
            (uint8_t)lanes_value(lanes, odometer->slots[i])->lane[lane];
}

enum verdict enumerate_together(struct enumerator *enumerator, struct slice *slice, size_t count)
{
    struct odometer odometer;
    if (!set_up(&odometer, slice, count))
        return VERDICT_UNKNOWN;
    if (!slice_evaluate(slice))
        return VERDICT_SAT;
    if (!begin(enumerator, slice, odometer.slots, odometer.dial_count))
        return VERDICT_UNKNOWN;
    mark_open(enumerator, slice, count);

    enum verdict verdict = VERDICT_UNSAT;
    for (uint64_t tried = 0; tried < odometer.combinations; tried += LANES) {
        if (slice->fuel <= 0)
            return VERDICT_UNKNOWN;
        slice->fuel -= (int64_t)odometer.dial_count * COST_ROW;
        fill_lanes(&odometer, &enumerator->lanes);
        const uint64_t possible = passing_some(enumerator, slice, false, UINT64_MAX);
        const uint64_t found = passing_some(enumerator, slice, true, possible);
        if (found) {
            adopt_lane(&odometer, &enumerator->lanes, __builtin_ctzll(found));
            return VERDICT_SAT;
        }
        if (possible)
            verdict = VERDICT_UNKNOWN;
    }
    return verdict;
}

void enumerate_free(struct enumerator *enumerator)
{
    lanes_free(&enumerator->lanes);
    ARRAY_FREE(enumerator->is_open);
}
