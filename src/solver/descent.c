/* Korel's alternating variable method. The bytes are grouped into the numbers that the program
 * makes of them. One number at a time is moved by steps that halve, for as long as that brings the
 * broken requirements nearer. A float moves through its neighbours in order, so a long step changes
 * its magnitude and a short one its last digit. */
#include "solver/descent.h"

#include "base/random.h"
#include "protocol/floats.h"

#include <math.h>

enum { MOST_NUMBERS = 8, MOST_DEPTH = 16, MOST_STEPS = 1 << 10, RESTARTS = 24, ROUNDS = 6 };
enum { NEIGHBOURS = 16 }; /* Rounding may hide an exact hit among so many on either side. */

/* A broken requirement counts for this, plus the logarithm of how far it is from holding. */
static const double BROKEN = 17000, HOPELESS = 3 * 17000;

struct number {
    struct variable *bytes[sizeof(uint64_t)]; /* The lowest first; NULL where it has none. */
    uint32_t width;
    bool is_real;
};

struct descent {
    struct slice *slice;
    struct number numbers[MOST_NUMBERS];
    uint32_t count;
    int64_t spared; /* The fuel that it leaves. */
    double distance;
    struct random random;
};

/* Numbers */

/* False unless the step only puts bytes of the input in their places, from `place` up. */
static bool gather(const struct slice *slice, slot_id slot, uint32_t place, uint32_t depth,
                   struct number *number)
{
    const struct node *steps = slice->tape.steps.items, *step = &steps[slot];
    if (!depth || place >= LENGTH(number->bytes))
        return false;
    switch (step->op) {
    case OP_INPUT:
        if (number->bytes[place])
            return false;
        number->bytes[place] = slice_variable(slice, step->a);
        number->width = MAX(number->width, 8 * (place + 1));
        return true;
    case OP_ZEXT:
        return gather(slice, step->a, place, depth - 1, number);
    case OP_SHL:
        return steps[step->b].op == OP_CONST && steps[step->b].value % 8 == 0 &&
               steps[step->b].value < 64 &&
               gather(slice, step->a, place + (uint32_t)steps[step->b].value / 8, depth - 1,
                      number);
    case OP_CONCAT:
    case OP_OR:
    case OP_ADD:
        return gather(slice, step->b, place, depth - 1, number) &&
               gather(slice, step->a,
                      place + (step->op == OP_CONCAT ? steps[step->b].width / 8 : 0), depth - 1,
                      number);
    default:
        return false;
    }
}

enum use { USE_NONE, USE_INTEGER, USE_REAL };

static void pass_use(const struct node *step, uint8_t use, uint8_t *uses)
{
    const bool takes_real = step->op >= OP_FADD && step->op != OP_SITOF && step->op != OP_UITOF;
    const bool keeps_real = step->op == OP_ITE || step->op == OP_AND || step->op == OP_XOR;
    const uint8_t passed = takes_real || (keeps_real && use == USE_REAL) ? USE_REAL : USE_INTEGER;
    for (uint32_t which = 0; which < MAX_OPERANDS; which++) {
        uint8_t *own = &uses[node_operand(step, which)];
        if (*own < passed)
            *own = passed;
    }
}

/* The goal's requirements come first on the tape, so its numbers are found last, and kept. */
static void find_numbers(struct descent *descent)
{
    const struct slice *slice = descent->slice;
    uint8_t uses[MOST_STEPS] = {0};
    uint32_t found = 0;
    ARRAY_EACH(requirement, slice->requirements)
        uses[requirement->slot] = USE_INTEGER;
    for (slot_id slot = (slot_id)slice->tape.steps.count; --slot;) {
        struct number number = {0};
        if (!uses[slot])
            continue;
        if (!gather(slice, slot, 0, MOST_DEPTH, &number)) {
            pass_use(&slice->tape.steps.items[slot], uses[slot], uses);
            continue;
        }
        number.is_real = uses[slot] == USE_REAL && (number.width == 32 || number.width == 64);
        descent->numbers[found++ % MOST_NUMBERS] = number;
    }
    descent->count = MIN(found, MOST_NUMBERS);
}

/* Between a float's bits and its rank among all floats, either way. */
static uint64_t reordered(const struct number *number, uint64_t bits)
{
    const uint64_t sign = sign_bit(number->width);
    return number->is_real && bits & sign ? bits ^ (sign - 1) : bits;
}

static uint64_t rank_of(const struct number *number)
{
    uint64_t bits = 0;
    for (uint32_t i = 0; i < LENGTH(number->bytes); i++)
        bits |= number->bytes[i] ? (uint64_t)number->bytes[i]->value << 8 * i : 0;
    return reordered(number, bits);
}

static void set_rank(const struct number *number, uint64_t rank)
{
    const uint64_t bits = reordered(number, rank);
    for (uint32_t i = 0; i < LENGTH(number->bytes); i++)
        if (number->bytes[i])
            number->bytes[i]->value = (uint8_t)(bits >> 8 * i);
}

/* Distances */

static long double gap_of(const struct tape *tape, const struct requirement *requirement)
{
    const struct node *step = &tape->steps.items[requirement->slot];
    const uint128 *values = tape->values.items;
    const struct arc arc = requirement->literal.arc;
    if (op_infos[step->op].shape != SHAPE_COMPARE) {
        const uint64_t value = (uint64_t)values[requirement->slot], mask = width_mask(arc.width);
        return MIN((arc.low - value) & mask, (value - arc_high(arc)) & mask);
    }
    const uint32_t width = tape->steps.items[step->a].width;
    return step->op == OP_FCMP
               ? floats_value(values[step->a], width) - floats_value(values[step->b], width)
               : sign_extend((uint64_t)(values[step->a] - values[step->b]), MIN(width, 64));
}

/* 0 if the candidate satisfies the slice. */
static double measure(struct slice *slice)
{
    double distance = 0;
    ARRAY_EACH(variable, slice->variables)
        distance += byte_set_has(&variable->set, variable->value) ? 0 : HOPELESS;
    if (!slice_evaluate(slice))
        return distance;
    ARRAY_EACH(requirement, slice->requirements) {
        if (arc_has(requirement->literal.arc,
                    (uint64_t)slice->tape.values.items[requirement->slot]))
            continue;
        const long double gap = fabsl(gap_of(&slice->tape, requirement));
        distance += !isfinite(gap) ? HOPELESS : gap > 0 ? BROKEN + (double)log2l(gap) : 1;
    }
    return distance;
}

/* Searching */

static bool goes_on(const struct descent *descent)
{
    return descent->distance > 0 && descent->slice->fuel > descent->spared;
}

static bool try_step(struct descent *descent, const struct number *number, uint64_t step)
{
    if (!goes_on(descent))
        return false;
    const uint64_t rank = rank_of(number);
    set_rank(number, rank + step);
    const double distance = measure(descent->slice);
    if (distance >= descent->distance) {
        set_rank(number, rank);
        return false;
    }
    descent->distance = distance;
    return true;
}

static void descend(struct descent *descent, const struct number *number)
{
    enum { MOST_REPEATS = 4 };
    for (uint64_t step = sign_bit(number->width); step; step /= 2)
        for (uint32_t i = 0; i < MOST_REPEATS; i++)
            if (!try_step(descent, number, step) && !try_step(descent, number, -step))
                break;
    for (uint64_t step = 3; step <= NEIGHBOURS; step++)
        if (!try_step(descent, number, step))
            try_step(descent, number, -step);
}

/* Programs compute with numbers of ordinary size, which few random bits are. */
static void scatter(struct descent *descent, const struct number *number)
{
    struct random *random = &descent->random;
    const bool is_negative = random_below(random, 3) == 0;
    const uint64_t whole = random_next(random) >> (64 - 1 - random_below(random, number->width));
    const double real = ldexp((is_negative ? -1 : 1) * (1 + random_unit(random)),
                              (int)random_below(random, 16) - 5);
    const union {
        float single;
        double twice;
        uint64_t bits;
    } single = {.single = (float)real}, twice = {.twice = real};
    if (!number->is_real)
        set_rank(number, is_negative ? -whole : whole);
    else
        set_rank(number, reordered(number, number->width == 32 ? single.bits : twice.bits));
}

static bool has_floats(const struct tape *tape)
{
    ARRAY_EACH(step, tape->steps)
        if (step->op >= OP_FADD)
            return true;
    return false;
}

bool descent_search(struct slice *slice)
{
    if (slice->tape.steps.count > MOST_STEPS || !has_floats(&slice->tape))
        return false;
    struct descent descent = {slice, .spared = slice->fuel / 2, .distance = 1,
                              .random = {slice->query.salt}};
    find_numbers(&descent);
    for (uint32_t start = 0; start < RESTARTS && goes_on(&descent); start++) {
        slice_restart(slice);
        for (uint32_t i = 0; start && i < descent.count; i++)
            if (start % 2 || random_below(&descent.random, 2))
                scatter(&descent, &descent.numbers[i]);
        descent.distance = measure(slice);
        double before = INFINITY;
        for (uint32_t round = 0; round < ROUNDS && descent.distance < before; round++) {
            before = descent.distance;
            for (uint32_t i = 0; i < descent.count; i++)
                descend(&descent, &descent.numbers[(i + start) % descent.count]);
        }
    }
    return descent.distance == 0;
}
