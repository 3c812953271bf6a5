/* To make `a + b` equal 7, keep b as it is and make a equal 7 - b; and so on down to the input.
 * Nothing here needs to be exact, since the candidate is evaluated afterwards. If the change breaks
 * another requirement, that one is repaired in turn. */
#include "solver/invert.h"

#include "base/random.h"
#include "solver/budget.h"
#include "solver/choice.h"

enum { MOST_REPAIRS = 12, MOST_PUSHES = 512 };

struct inverter {
    struct slice *slice;
    const struct node *nodes;
    const struct arc *bounds;
    struct random random;
    uint32_t attempt;
    bool adventurous;
    uint32_t pushes; /* In this repair. It also bounds the depth of the recursion. */
};

/* A binary operator, with one operand to change and one to keep. */
struct sides {
    expr_id changed;
    uint64_t kept;
    bool kept_first;
};

static void push(struct inverter *inverter, expr_id expr, struct arc wanted);

static uint64_t value_of(const struct inverter *inverter, expr_id expr)
{
    const struct tape *tape = &inverter->slice->tape;
    return (uint64_t)tape->values.items[tape_slot(tape, expr)];
}

static struct arc bound_of(const struct inverter *inverter, expr_id expr)
{
    return inverter->bounds[tape_slot(&inverter->slice->tape, expr)];
}

static bool toss(struct inverter *inverter)
{
    return random_next(&inverter->random) & 1;
}

static void push_value(struct inverter *inverter, expr_id expr, uint64_t value)
{
    push(inverter, expr, arc_point(value, MIN(inverter->nodes[expr].width, 64)));
}

/* A member of `wanted` for `expr` to aim at: an end, within the bounds if possible, or any. */
static uint64_t pick(struct inverter *inverter, expr_id expr, struct arc wanted)
{
    if (inverter->adventurous && toss(inverter)) {
        const uint64_t small =
            random_next(&inverter->random) >> random_below(&inverter->random, 64);
        return arc_add(wanted, small % (wanted.span | (wanted.span + 1))).low;
    }
    const struct arc bound = bound_of(inverter, expr);
    const bool low_fits = arc_has(bound, wanted.low), high_fits = arc_has(bound, arc_high(wanted));
    return (low_fits == high_fits ? toss(inverter) : low_fits) ? wanted.low : arc_high(wanted);
}

static struct sides choose_sides(struct inverter *inverter, const struct node *node)
{
    const struct structure *structure = inverter->slice->structure;
    bool keep_a = toss(inverter);
    if (!inverter->adventurous)
        keep_a = bound_of(inverter, node->a).span < bound_of(inverter, node->b).span;
    if (fact_is_constant(structure_fact(structure, keep_a ? node->b : node->a)))
        keep_a = !keep_a;
    return (struct sides){keep_a ? node->b : node->a,
                          value_of(inverter, keep_a ? node->a : node->b), keep_a};
}

static void push_byte(struct inverter *inverter, const struct literal *literal)
{
    struct slice *slice = inverter->slice;
    struct variable *variable =
        slice_variable(slice, structure_fact(slice->structure, literal->expr)->first);
    struct byte_set options = *byte_memo_set(slice->prefix->memo, slice->structure, literal);
    byte_set_intersect(&options, &variable->set);
    slice->fuel -= (int64_t)BYTE_SET_WORDS * COST_ROW;
    if (!byte_set_is_empty(&options) && !byte_set_has(&options, variable->value))
        variable->value = choice_byte(random_next(&inverter->random), variable->offset, &options);
}

static void push_comparison(struct inverter *inverter, const struct node *node, bool truth)
{
    const struct sides sides = choose_sides(inverter, node);
    const struct arc holds = arc_comparing(node->op, sides.kept, sides.kept_first,
                                           MIN(inverter->nodes[node->a].width, 64));
    push(inverter, sides.changed, truth ? holds : arc_complement(holds));
}

static void push_choice(struct inverter *inverter, const struct node *node, struct arc wanted)
{
    const bool taken = value_of(inverter, node->a);
    const expr_id arms[2] = {node->c, node->b};
    const bool other_fits = arc_has(wanted, value_of(inverter, arms[!taken]));
    const bool is_stuck = inverter->nodes[arms[taken]].op == OP_CONST;
    const bool take = taken ^ (is_stuck || (inverter->adventurous ? toss(inverter) : other_fits));
    push(inverter, arms[take], wanted);
    push_value(inverter, node->a, take);
}

static void push_lookup(struct inverter *inverter, const struct node *node, struct arc wanted)
{
    enum { MOST_ENTRIES = 4096 };
    const struct arc indices = bound_of(inverter, node->a);
    const uint64_t start = inverter->adventurous ? random_below(&inverter->random, node->c)
                                                 : value_of(inverter, node->a);
    for (uint32_t i = 0; i < MIN(node->c, MOST_ENTRIES); i++) {
        const uint64_t index = (start + i) % node->c;
        const uint128 entry =
            node_evaluate(node, 64, index, 0, 0, inverter->slice->structure->formula.tables);
        inverter->slice->fuel -= COST_STEP;
        if (arc_has(indices, index) && arc_has(wanted, (uint64_t)entry)) {
            push_value(inverter, node->a, index);
            return;
        }
    }
}

/* Some x with x * factor == product, modulo 2^64, if there is one. */
static uint64_t divide(uint64_t product, uint64_t factor)
{
    if (!factor || product % factor == 0)
        return factor ? product / factor : 0;
    const int twos = __builtin_ctzll(factor);
    const uint64_t odd = factor >> twos;
    uint64_t inverse = odd;
    while (inverse * odd != 1) /* Newton's method doubles the correct bits each time. */
        inverse *= 2 - inverse * odd;
    return (product >> twos) * inverse;
}

/* If `expr` is something times a constant, that constant; otherwise 0. */
static uint64_t radix_of(const struct node *nodes, expr_id expr)
{
    const struct node *node = &nodes[expr];
    if ((node->op != OP_MUL && node->op != OP_SHL) || nodes[node->b].op != OP_CONST)
        return node->op == OP_MUL && nodes[node->a].op == OP_CONST ? nodes[node->a].value : 0;
    return node->op == OP_MUL ? nodes[node->b].value : UINT64_C(1) << (nodes[node->b].value & 63);
}

/* `number * radix + digit`, as in parsing: the digit takes the remainder. */
static bool push_digit(struct inverter *inverter, expr_id scaled, expr_id digit, uint64_t sum)
{
    const uint64_t radix = radix_of(inverter->nodes, scaled);
    const struct arc digits = bound_of(inverter, digit);
    if (!radix || arc_is_point(digits) || (inverter->adventurous && toss(inverter)))
        return false;
    const uint64_t value = digits.low + ((sum - digits.low) & width_mask(digits.width)) % radix;
    push_value(inverter, digit, value);
    push_value(inverter, scaled, sum - value);
    return true;
}

/* Bits that one operand of an OR cannot have must come from the other. */
static void push_or(struct inverter *inverter, const struct node *node, uint64_t target)
{
    const struct arc a = bound_of(inverter, node->a), b = bound_of(inverter, node->b);
    const bool a_is_low = a.span < b.span;
    const struct arc low = a_is_low ? a : b;
    const uint64_t largest = arc_wraps(low) ? UINT64_MAX : arc_high(low);
    const uint64_t mask = largest ? UINT64_MAX >> __builtin_clzll(largest) : 0;
    const expr_id first = a_is_low ? node->a : node->b, second = a_is_low ? node->b : node->a;
    const uint64_t share = arc_is_point(low) ? low.low : target & mask;
    const uint64_t radix = radix_of(inverter->nodes, first);
    push_value(inverter, first, radix ? share & -radix : share);
    push_value(inverter, second, target & ~(radix ? share & -radix : share));
}

/* The value for the changed operand that gives `target`, or comes close. */
static uint64_t undo(const struct node *node, const struct sides *sides, uint64_t now,
                     uint64_t target)
{
    const uint64_t kept = sides->kept;
    const uint32_t count = (uint32_t)kept & shift_mask(node->width) & 63;
    const uint64_t low_bits = (UINT64_C(1) << count) - 1;
    switch (node->op) {
    // clang-format off
    case OP_ADD:  return target - kept;
    case OP_SUB:  return sides->kept_first ? kept - target : target + kept;
    case OP_MUL:  return divide(target, kept);
    case OP_AND:  return (now & ~kept) | (target & kept);
    case OP_XOR:  return target ^ kept;
    case OP_UDIV:
    case OP_SDIV: return sides->kept_first ? kept / MAX(target, 1) : target * kept;
    case OP_UREM:
    case OP_SREM: return sides->kept_first ? kept - target : target;
    case OP_SHL:  return target >> count;
    case OP_LSHR:
    case OP_ASHR: return target << count | (now & low_bits);
    default:      return target;
        // clang-format on
    }
}

/* A printed digit is `number / power % radix`. This changes one and keeps the others. */
static bool push_place(struct inverter *inverter, const struct node *node, uint64_t target)
{
    const uint64_t now = value_of(inverter, node->a), divisor = value_of(inverter, node->b);
    if ((node->op != OP_UDIV && node->op != OP_UREM) || inverter->nodes[node->b].op != OP_CONST ||
        !divisor || (inverter->attempt && toss(inverter)))
        return false;
    push_value(inverter, node->a,
               node->op == OP_UDIV ? target * divisor + now % divisor
                                   : now - now % divisor + target);
    return true;
}

static void push_arithmetic(struct inverter *inverter, const struct node *node, uint64_t target)
{
    if (push_place(inverter, node, target))
        return;
    if (node->op == OP_ADD && (push_digit(inverter, node->a, node->b, target) ||
                               push_digit(inverter, node->b, node->a, target)))
        return;
    const struct sides sides = choose_sides(inverter, node);
    push_value(inverter, sides.changed,
               undo(node, &sides, value_of(inverter, sides.changed), target));
}

/* Applies an operator to values, for the floating-point inverses. */
static uint64_t apply(enum op op, uint32_t width, uint32_t operand_width, uint64_t a, uint64_t b)
{
    const struct node node = {.op = (uint8_t)op, .width = (uint8_t)width};
    return (uint64_t)node_evaluate(&node, operand_width, a, b, 0, NULL);
}

/* Tries the other operand and its neighbours, near and far, and at last a NaN. */
static void push_float_comparison(struct inverter *inverter, const struct node *node, bool truth)
{
    const struct sides sides = choose_sides(inverter, node);
    const uint32_t width = inverter->nodes[node->a].width;
    const uint64_t kept = sides.kept, one = apply(OP_UITOF, width, 8, 1, 0);
    const uint64_t options[] = {
        apply(OP_FADD, width, width, kept, one),
        apply(OP_FSUB, width, width, kept, one),
        kept,
        kept + 1,
        kept - 1,
        apply(OP_FADD, width, width, kept, kept),
        0,
        UINT64_MAX,
    };
    const size_t start =
        inverter->adventurous ? random_below(&inverter->random, LENGTH(options) - 1) : 0;
    for (size_t i = 0; i < LENGTH(options); i++) {
        const uint64_t option = options[(start + i) % LENGTH(options)] & width_mask(width);
        if (node_evaluate(node, width, sides.kept_first ? kept : option,
                          sides.kept_first ? option : kept, 0, NULL) == truth) {
            push_value(inverter, sides.changed, option);
            return;
        }
    }
}

static void push_float_arithmetic(struct inverter *inverter, const struct node *node,
                                  uint64_t target)
{
    static const enum op inverses[] = {OP_FSUB, OP_FADD, OP_FDIV, OP_FMUL};
    const struct sides sides = choose_sides(inverter, node);
    const uint32_t width = node->width;
    const bool undoes_itself = sides.kept_first && (node->op == OP_FSUB || node->op == OP_FDIV);
    push_value(inverter, sides.changed,
               undoes_itself
                   ? apply(node->op, width, width, sides.kept, target)
                   : apply(inverses[node->op - OP_FADD], width, width, target, sides.kept));
}

static void push_conversion(struct inverter *inverter, const struct node *node, uint64_t target)
{
    static const enum op inverses[] = {OP_FCAST, OP_FTOSI, OP_FTOUI, OP_SITOF, OP_UITOF};
    push_value(inverter, node->a,
               apply(inverses[node->op - OP_FCAST], inverter->nodes[node->a].width, node->width,
                     target, 0));
}

static void push_concat(struct inverter *inverter, const struct node *node, uint64_t target)
{
    const uint32_t below = inverter->nodes[node->b].width;
    push_value(inverter, node->b, target);
    if (below < 64)
        push_value(inverter, node->a, target >> below);
}

static void push_extract(struct inverter *inverter, const struct node *node, uint64_t target)
{
    if (node->detail >= 64)
        return;
    const uint64_t others =
        value_of(inverter, node->a) & ~(width_mask(node->width) << node->detail);
    push_value(inverter, node->a, others | target << node->detail);
}

/* A value of `width` bits for which POPCOUNT, CLZ or CTZ gives `count`. */
static uint64_t with_count(enum op op, uint64_t count, uint32_t width)
{
    if (count >= MIN(width, 64))
        return op == OP_POPCOUNT ? UINT64_MAX : 0;
    const uint64_t bit = UINT64_C(1) << count;
    return op == OP_POPCOUNT ? bit - 1 : op == OP_CTZ ? bit : width_mask(width) >> count;
}

static void push_target(struct inverter *inverter, const struct node *node, uint64_t target)
{
    if (step_is_opaque(inverter->nodes, node))
        return;
    if (node->op >= OP_FCAST)
        push_conversion(inverter, node, target);
    else if (node->op == OP_FCMP)
        push_float_comparison(inverter, node, target);
    else if (node->op >= OP_FADD)
        push_float_arithmetic(inverter, node, target);
    else if (op_infos[node->op].shape == SHAPE_COMPARE)
        push_comparison(inverter, node, target);
    else if (node->op == OP_CONCAT)
        push_concat(inverter, node, target);
    else if (node->op == OP_EXTRACT)
        push_extract(inverter, node, target);
    else if (node->op == OP_OR)
        push_or(inverter, node, target);
    else if (op_infos[node->op].operands == 2)
        push_arithmetic(inverter, node, target);
    else if (op_infos[node->op].shape == SHAPE_SAME)
        push_value(inverter, node->a, with_count(node->op, target, node->width));
}

/* Changes the candidate in the hope that the low bits of `expr` come to lie in `wanted`. */
static void push(struct inverter *inverter, expr_id expr, struct arc wanted)
{
    if (arc_has(wanted, value_of(inverter, expr)) || inverter->pushes++ >= MOST_PUSHES)
        return;
    inverter->slice->fuel -= COST_ROW;
    struct literal literal = {wanted, expr};
    literal_peel(inverter->slice->structure, &literal);
    const enum literal_kind kind = literal_kind(inverter->slice->structure, &literal);
    const struct node *node = &inverter->nodes[literal.expr];
    if (kind == LITERAL_TRIVIAL)
        return;
    if (kind == LITERAL_BYTE) {
        push_byte(inverter, &literal);
    } else if (node->op == OP_ITE) {
        push_choice(inverter, node, literal.arc);
    } else if (node->op == OP_LOOKUP) {
        push_lookup(inverter, node, literal.arc);
    } else if (node->op == OP_AND && node->width == 1 && literal.arc.low) {
        push(inverter, node->a, literal.arc);
        push(inverter, node->b, literal.arc);
    } else {
        const uint64_t above = value_of(inverter, literal.expr) & ~width_mask(literal.arc.width);
        push_target(inverter, node, above | pick(inverter, literal.expr, literal.arc));
    }
}

bool invert_repair(struct slice *slice, const bounds_array *bounds, uint32_t attempt)
{
    struct inverter inverter = {
        .slice = slice,
        .nodes = slice->structure->formula.nodes,
        .bounds = bounds->items,
        .random = {hash_combine(slice->query.salt, attempt)},
        .attempt = attempt,
        .adventurous = attempt > 0,
    };
    const struct requirement *broken = slice_evaluate(slice);
    for (uint32_t i = 0; broken && i < MOST_REPAIRS && slice->fuel > 0; i++) {
        inverter.pushes = 0;
        push(&inverter, broken->literal.expr, broken->literal.arc);
        broken = slice_evaluate(slice);
        inverter.adventurous = true;
    }
    return !broken;
}
