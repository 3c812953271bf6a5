#include "protocol/floats.h"

#include "protocol/libm.h"

union float_bits {
    uint128 bits;
    float single;
    double twice;
    long double extended;
};

long double floats_value(uint128 bits, uint32_t width)
{
    const union float_bits number = {bits};
    return width == 32 ? number.single : width == 64 ? number.twice : number.extended;
}

/* What lies above `width` bits is left to the caller to cut off. */
static uint128 bits_of(long double exact, uint32_t width)
{
    union float_bits number = {0};
    if (width == 32)
        number.single = (float)exact;
    else if (width == 64)
        number.twice = (double)exact;
    else
        number.extended = exact;
    return number.bits;
}

#define APPLY(op, x, y)            \
    ((op) == OP_FADD   ? (x) + (y) \
     : (op) == OP_FSUB ? (x) - (y) \
     : (op) == OP_FMUL ? (x) * (y) \
                       : (x) / (y))

/* In the type itself, since to round twice would give other results. */
static uint128 calculate(enum op op, uint32_t width, union float_bits a, union float_bits b)
{
    union float_bits result = {0};
    if (width == 32)
        result.single = APPLY(op, a.single, b.single);
    else if (width == 64)
        result.twice = APPLY(op, a.twice, b.twice);
    else
        result.extended = APPLY(op, a.extended, b.extended);
    return result.bits;
}

/* Out of range, this gives what x86-64 does. */
static uint64_t to_integer(long double number, uint32_t width, bool is_signed)
{
    if (!is_signed && width == 64 && number >= 0x1p63 && number < 0x1p64)
        return (uint64_t)number;
    const uint32_t sign_bit = width < 32 || (width == 32 && is_signed) ? 31 : 63;
    const long double limit = (long double)(UINT64_C(1) << sign_bit);
    return number >= -limit && number < limit ? (uint64_t)(int64_t)number : UINT64_C(1) << sign_bit;
}

static enum float_order order(long double a, long double b)
{
    return a == b ? FLOAT_EQUAL : a > b ? FLOAT_GREATER : a < b ? FLOAT_LESS : FLOAT_UNORDERED;
}

uint128 floats_evaluate(const struct node *node, uint32_t a_width, uint128 a, uint128 b)
{
    const uint32_t width = node->width;
    switch (node->op) {
    case OP_FCMP:
        return (order(floats_value(a, a_width), floats_value(b, a_width)) & node->detail) != 0;
    case OP_FCAST:
        return bits_of(floats_value(a, a_width), width);
    case OP_SITOF:
        return bits_of(sign_extend((uint64_t)a, a_width), width);
    case OP_UITOF:
        return bits_of((uint64_t)a, width);
    case OP_FTOSI:
    case OP_FTOUI:
        return to_integer(floats_value(a, a_width), width, node->op == OP_FTOSI);
    case OP_FCALL:
        return bits_of(
            libm_evaluate(node->detail, width, floats_value(a, width), floats_value(b, width)),
            width);
    default:
        return calculate(node->op, width, (union float_bits){a}, (union float_bits){b});
    }
}
