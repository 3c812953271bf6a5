#include "runtime/operations.h"

#include "runtime/path.h"

/* Reverses the order of the groups of `step` bits. */
static struct term reversed(struct term a, uint32_t step)
{
    struct term result = term_extract(a, a.width - step, step);
    for (uint32_t from = a.width - step; from > 0; from -= step)
        result = term_binary(OP_CONCAT, term_extract(a, from - step, step), result);
    return result;
}

static uint64_t sign_bit(struct term a)
{
    return UINT64_C(1) << (a.width - 1);
}

static struct term compound_unary(enum compound op, struct term a)
{
    switch (op) {
    case COMPOUND_BSWAP:
        return reversed(a, 8);
    case COMPOUND_BITREVERSE:
        return reversed(a, 1);
    case COMPOUND_FNEG:
        return term_with(OP_XOR, a, sign_bit(a));
    case COMPOUND_FABS:
        return term_with(OP_AND, a, ~sign_bit(a));
    default:
        return term_select(term_with(OP_SLT, a, 0),
                           term_binary(OP_SUB, term_constant(a.width, 0), a), a);
    }
}

static struct term rotated(struct term a, struct term count, enum op towards, enum op back)
{
    const struct term near = term_with(OP_AND, count, a.width - 1);
    const struct term far =
        term_with(OP_AND, term_binary(OP_SUB, term_constant(a.width, 0), count), a.width - 1);
    return term_binary(OP_OR, term_binary(towards, a, near), term_binary(back, a, far));
}

/* At twice the width, where a concrete operand needs a node too. */
static struct term doubled(struct term a, bool is_signed)
{
    const struct term wide = term_resize(a, 2 * a.width, is_signed);
    if (wide.expr || wide.width <= 64)
        return wide;
    return term_wide_constant(wide.width, wide.value,
                              is_signed && (int64_t)wide.value < 0 ? UINT64_MAX : 0);
}

/* An operation overflows if doing it at twice the width gives another result. */
static struct term overflows(enum op op, struct term a, struct term b, bool is_signed,
                             uint64_t answer)
{
    const struct term wide_a = doubled(a, is_signed), wide_b = doubled(b, is_signed);
    const struct term exact = term_binary(op, wide_a, wide_b);
    return term_apply_binary(OP_NE, 0, exact, doubled(term_binary(op, a, b), is_signed), answer);
}

static struct term compound_binary(union operation operation, struct term a, struct term b,
                                   uint64_t result)
{
    switch (operation.op) {
    case COMPOUND_SMIN:
        return term_select(term_binary(OP_SLT, a, b), a, b);
    case COMPOUND_SMAX:
        return term_select(term_binary(OP_SLT, a, b), b, a);
    case COMPOUND_UMIN:
        return term_select(term_binary(OP_ULT, a, b), a, b);
    case COMPOUND_UMAX:
        return term_select(term_binary(OP_ULT, a, b), b, a);
    case COMPOUND_UADD_SAT:
        return term_select(term_binary(OP_ULT, term_binary(OP_ADD, a, b), a),
                           term_constant(a.width, UINT64_MAX), term_binary(OP_ADD, a, b));
    case COMPOUND_USUB_SAT:
        return term_select(term_binary(OP_ULT, a, b), term_constant(a.width, 0),
                           term_binary(OP_SUB, a, b));
    case COMPOUND_ROTL:
        return rotated(a, b, OP_SHL, OP_LSHR);
    case COMPOUND_ROTR:
        return rotated(a, b, OP_LSHR, OP_SHL);
    default:
        return overflows(operation.detail, a, b, operation.op == COMPOUND_SIGNED_OVERFLOW, result);
    }
}

struct term operations_unary(union operation operation, struct term a, uint64_t result)
{
    result &= width_mask(operation.width);
    if (!a.expr)
        return (struct term){result, 0, operation.width};
    if (operation.op >= OP_COUNT)
        return compound_unary(operation.op, a);
    return term_apply_unary(operation.op, operation.detail, a, operation.width, result);
}

struct term operations_binary(union operation operation, struct term a, struct term b,
                              uint64_t result)
{
    result &= width_mask(operation.width);
    if (!a.expr && !b.expr)
        return (struct term){result, 0, operation.width};
    if (operation.op >= OP_COUNT)
        return compound_binary(operation, a, b, result);
    return term_apply_binary(operation.op, operation.detail, a, b, result);
}

expr_id __pathsmith_unary(uint32_t code, expr_id ea, uint64_t a, uint64_t result)
{
    const union operation operation = {.code = code};
    return operations_unary(operation, term_checked(ea, operation.a_width, a), result).expr;
}

expr_id __pathsmith_binary(uint32_t code, expr_id ea, expr_id eb, uint64_t a, uint64_t b,
                           uint64_t result)
{
    const union operation operation = {.code = code};
    const uint32_t b_width = operation.op == OP_CONCAT
                                 ? (uint32_t)(operation.width - operation.a_width)
                                 : operation.a_width;
    return operations_binary(operation, term_checked(ea, operation.a_width, a),
                             term_checked(eb, b_width, b), result)
        .expr;
}

expr_id __pathsmith_select(expr_id econdition, expr_id eyes, expr_id eno, uint64_t yes, uint64_t no,
                           uint32_t shape)
{
    return term_select(term_checked(econdition, 1, shape), term_checked(eyes, shape >> 1, yes),
                       term_checked(eno, shape >> 1, no))
        .expr;
}

void __pathsmith_check(expr_id expr, uint64_t holds)
{
    path_decide(GATE_SITE(), term_checked(expr, 1, holds));
}

/* A division can fault. The hidden branches let the search ask for that, and keep it from stumbling
 * on it while it is after something else. */
void __pathsmith_divide(uint32_t code, expr_id ea, expr_id eb, uint64_t a, uint64_t b)
{
    const union operation operation = {.code = code};
    const struct term dividend = term_checked(ea, operation.a_width, a);
    const struct term divisor = term_checked(eb, operation.a_width, b);
    path_decide(GATE_SITE(), term_with(OP_NE, divisor, 0));
    if (operation.op != OP_SDIV && operation.op != OP_SREM)
        return;
    const struct term minus_one = term_with(OP_EQ, divisor, UINT64_MAX);
    if (minus_one.expr || minus_one.value)
        path_decide(path_site(GATE_SITE(), 1),
                    term_binary(OP_AND, term_with(OP_EQ, dividend, sign_bit(dividend)), minus_one));
}

expr_id __pathsmith_widen(uint32_t width, expr_id expr, expr_id other, uint64_t low, uint64_t high)
{
    if (!runtime.tracing || term_checked(expr, width, low).expr)
        return expr;
    return other ? term_wide_constant(width, low, high).expr : 0;
}
