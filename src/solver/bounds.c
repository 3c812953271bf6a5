/* One forward pass of range analysis. It shows, for instance, that three decimal digits never make
 * 1,000, or that a sum known to be below 10 is not above 20: proofs that would take Z3 long. */
#include "solver/bounds.h"

#include "solver/budget.h"

/* An arc that has all that is in both. */
static struct arc meet(struct arc a, struct arc b)
{
    if (!arc_overlaps(a, b))
        return arc_empty(a.width);
    if (arc_is_full(a) || arc_is_full(b) || (arc_has(a, b.low) && arc_has(b, a.low)))
        return a.span < b.span ? a : b;
    const struct arc outer = arc_has(a, b.low) ? a : b, inner = arc_has(a, b.low) ? b : a;
    const uint64_t room = (arc_high(outer) - inner.low) & width_mask(a.width);
    return arc_between(inner.low, inner.low + MIN(room, inner.span), a.width);
}

/* The shortest arc that starts where `a` does and has all of `a` and `b`. */
static struct arc stretched(struct arc a, struct arc b)
{
    const uint128 end = (uint128)((b.low - a.low) & width_mask(a.width)) + b.span;
    if (end > width_mask(a.width))
        return arc_full(a.width);
    return arc_between(a.low, a.low + MAX((uint64_t)end, a.span), a.width);
}

static struct arc join(struct arc a, struct arc b)
{
    const struct arc from_a = stretched(a, b), from_b = stretched(b, a);
    return from_a.span < from_b.span ? from_a : from_b;
}

static struct arc spanning(uint64_t low, uint128 span, uint32_t width)
{
    return span > width_mask(width) ? arc_full(width)
                                    : arc_between(low, low + (uint64_t)span, width);
}

static uint64_t least(struct arc arc)
{
    return arc_wraps(arc) ? 0 : arc.low;
}

static uint64_t most(struct arc arc)
{
    return arc_wraps(arc) ? width_mask(arc.width) : arc_high(arc);
}

/* Makes signed order unsigned order. */
static struct arc biased(struct arc arc)
{
    return arc_add(arc, sign_bit(arc.width));
}

static struct arc truth(bool always, bool never)
{
    return always || never ? arc_point(always, 1) : arc_full(1);
}

static struct arc compared(enum op op, struct arc a, struct arc b)
{
    const bool equal = arc_is_point(a) && arc_is_point(b) && a.low == b.low;
    switch (op) {
    // clang-format off
    case OP_EQ:  return truth(equal, !arc_overlaps(a, b));
    case OP_NE:  return truth(!arc_overlaps(a, b), equal);
    case OP_ULT: return truth(most(a) < least(b), least(a) >= most(b));
    case OP_ULE: return truth(most(a) <= least(b), least(a) > most(b));
    case OP_SLT: return compared(OP_ULT, biased(a), biased(b));
    case OP_SLE: return compared(OP_ULE, biased(a), biased(b));
    default:     return arc_full(1);
        // clang-format on
    }
}

static struct arc product(struct arc a, struct arc b)
{
    if (arc_is_point(a) || arc_is_point(b))
        return spanning(a.low * b.low, (uint128)a.span * b.low + (uint128)b.span * a.low, a.width);
    const uint128 low = (uint128)least(a) * least(b);
    return spanning((uint64_t)low, (uint128)most(a) * most(b) - low, a.width);
}

static struct arc quotient(struct arc a, struct arc b)
{
    const uint64_t smallest = least(b), largest = MAX(most(b), 1);
    return smallest ? arc_between(least(a) / largest, most(a) / smallest, a.width)
                    : arc_full(a.width);
}

static struct arc concatenated(struct arc a, struct arc b, uint32_t width)
{
    const uint64_t scale = width_mask(b.width) + 1;
    return arc_between(least(a) * scale + least(b), most(a) * scale + most(b), width);
}

static struct arc shifted_right(struct arc a, uint32_t count, uint32_t width)
{
    return spanning(least(a) >> count, (most(a) >> count) - (least(a) >> count), width);
}

/* The largest number that has no more bits than `value`. */
static uint64_t all_ones_like(uint64_t value)
{
    return value ? UINT64_MAX >> __builtin_clzll(value) : 0;
}

static struct arc looked_up(struct slice *slice, const struct node *step, struct arc index)
{
    enum { MOST_ENTRIES = 1024 };
    if (index.span >= MOST_ENTRIES)
        return arc_full(step->width);
    uint64_t low = UINT64_MAX, high = 0;
    for (uint64_t i = 0; i <= index.span; i++) {
        const uint64_t entry = (uint64_t)node_evaluate(step, index.width, arc_add(index, i).low, 0,
                                                       0, slice->structure->formula.tables);
        low = MIN(low, entry);
        high = MAX(high, entry);
    }
    slice->fuel -= (int64_t)index.span * COST_STEP;
    return arc_between(low, high, step->width);
}

/* Signed operators act like their unsigned kin on numbers that are not negative. */
static enum op simplest_operator(enum op op, struct arc a, struct arc b)
{
    if ((most(a) | most(b)) & sign_bit(a.width))
        return op;
    return op == OP_SDIV ? OP_UDIV : op == OP_SREM ? OP_UREM : op == OP_ASHR ? OP_LSHR : op;
}

static struct arc computed(const struct node *step, struct arc a, struct arc b)
{
    const uint32_t width = step->width, count = (uint32_t)b.low & shift_mask(width);
    const struct arc any = arc_full(width);
    switch (simplest_operator(step->op, a, b)) {
    case OP_ZEXT:
        return arc_between(least(a), most(a), width);
    case OP_SEXT:
        return arc_add(arc_between(least(biased(a)), most(biased(a)), width), -sign_bit(a.width));
    case OP_EXTRACT:
        return step->detail ? shifted_right(a, step->detail, width)
                            : spanning(a.low, a.span, width);
    case OP_CONCAT:
        return concatenated(a, b, width);
    case OP_ADD:
        return spanning(a.low + b.low, (uint128)a.span + b.span, width);
    case OP_SUB:
        return spanning(a.low - arc_high(b), (uint128)a.span + b.span, width);
    case OP_MUL:
        return product(a, b);
    case OP_UDIV:
        return quotient(a, b);
    case OP_UREM:
        return arc_between(0, least(b) ? MIN(most(a), most(b) - 1) : most(a), width);
    case OP_SREM:
        return least(b) && most(b) < sign_bit(width) ? arc_between(1 - most(b), most(b) - 1, width)
                                                     : any;
    case OP_SHL:
        return arc_is_point(b) ? product(a, arc_point(UINT64_C(1) << count, width)) : any;
    case OP_LSHR:
        return arc_is_point(b) ? shifted_right(a, count, width) : arc_between(0, most(a), width);
    case OP_AND:
        return width == 1 ? arc_between(least(a) & least(b), most(a) & most(b), 1)
                          : arc_between(0, MIN(most(a), most(b)), width);
    case OP_OR:
        return arc_between(MAX(least(a), least(b)), all_ones_like(most(a) | most(b)), width);
    case OP_XOR:
        return arc_between(0, all_ones_like(most(a) | most(b)), width);
    case OP_POPCOUNT:
    case OP_CLZ:
    case OP_CTZ:
        return arc_between(0, width, width);
    default:
        return op_infos[step->op].shape == SHAPE_COMPARE ? compared(step->op, a, b) : any;
    }
}

static struct arc of_byte(const struct byte_set *set)
{
    const uint32_t count = byte_set_count(set);
    return count ? arc_between(byte_set_select(set, 0), byte_set_select(set, count - 1), 8)
                 : arc_empty(8);
}

static struct arc of_step(struct slice *slice, const struct arc *bounds, const struct node *step)
{
    if (step->op == OP_INPUT)
        return of_byte(&slice_variable(slice, step->a)->set);
    if (step->op == OP_CONST)
        return arc_point(step->value, step->width);
    if (step->width > 64 || slice->tape.steps.items[step->a].width > 64)
        return arc_full(MIN(step->width, 64));

    const struct arc a = bounds[step->a], b = bounds[node_operand(step, 1)];
    if (step->op == OP_ITE)
        return !arc_is_point(a) ? join(b, bounds[step->c]) : a.low ? b : bounds[step->c];
    if (arc_is_point(a) && arc_is_point(b))
        return arc_point((uint64_t)node_evaluate(step, a.width, a.low, b.low, 0,
                                                 slice->structure->formula.tables),
                         step->width);
    return step->op == OP_LOOKUP ? looked_up(slice, step, a) : computed(step, a, b);
}

bool bounds_compute(struct slice *slice, bounds_array *bounds)
{
    const struct node *steps = slice->tape.steps.items;
    ARRAY_RESIZE(*bounds, slice->tape.steps.count);
    struct arc *arcs = bounds->items;
    for (size_t i = 0; i < bounds->count; i++)
        arcs[i] = arc_full(MIN(steps[i].width, 64));
    ARRAY_EACH(required, slice->requirements)
        if (required->literal.arc.width == steps[required->slot].width)
            arcs[required->slot] = meet(arcs[required->slot], required->literal.arc);

    slice->fuel -= (int64_t)bounds->count * COST_COPY;
    for (size_t i = 0; i < bounds->count; i++) {
        arcs[i] = meet(arcs[i], of_step(slice, arcs, &steps[i]));
        if (arcs[i].empty)
            return false;
    }
    ARRAY_EACH(required, slice->requirements) {
        const struct arc bound = arcs[required->slot], wanted = required->literal.arc;
        if (!arc_overlaps(wanted, spanning(bound.low, bound.span, wanted.width)))
            return false;
    }
    return true;
}
