#include "protocol/expression.h"

#include "protocol/floats.h"

static uint128 truncated(uint128 value, uint32_t width)
{
    return width == MAX_WIDTH ? value : value & (((uint128)1 << width) - 1);
}

static int128 as_signed(uint128 value, uint32_t width)
{
    return (int128)(value << (MAX_WIDTH - width)) >> (MAX_WIDTH - width);
}

static uint128 magnitude(uint128 value, uint32_t width)
{
    const int128 number = as_signed(value, width);
    return number < 0 ? -(uint128)number : value;
}

static uint128 signed_quotient(uint128 a, uint128 b, uint32_t width)
{
    const uint128 quotient = b ? magnitude(a, width) / magnitude(b, width) : ~(uint128)0;
    return as_signed(a ^ b, width) < 0 ? -quotient : quotient;
}

static uint128 signed_remainder(uint128 a, uint128 b, uint32_t width)
{
    const uint128 remainder = b ? magnitude(a, width) % magnitude(b, width) : magnitude(a, width);
    return as_signed(a, width) < 0 ? -remainder : remainder;
}

static uint32_t ones(uint128 value)
{
    return (uint32_t)(__builtin_popcountll((uint64_t)value) +
                      __builtin_popcountll((uint64_t)(value >> 64)));
}

static uint32_t significant_bits(uint128 value)
{
    if (value >> 64)
        return 128 - (uint32_t)__builtin_clzll((uint64_t)(value >> 64));
    return value ? 64 - (uint32_t)__builtin_clzll((uint64_t)value) : 0;
}

static uint128 evaluate(const struct node *node, uint32_t width, uint128 a, uint128 b, uint128 c,
                        const uint8_t *tables)
{
    switch (node->op) {
    // clang-format off
    case OP_CONST:    return node->value;
    case OP_ZEXT:     return a;
    case OP_SEXT:     return (uint128)as_signed(a, width);
    case OP_EXTRACT:  return a >> node->detail;
    case OP_CONCAT:   return a << (node->width - width) | b;
    case OP_ADD:      return a + b;
    case OP_SUB:      return a - b;
    case OP_MUL:      return a * b;
    case OP_UDIV:     return b ? a / b : ~(uint128)0;
    case OP_SDIV:     return signed_quotient(a, b, width);
    case OP_UREM:     return b ? a % b : a;
    case OP_SREM:     return signed_remainder(a, b, width);
    case OP_SHL:      return a << (b & shift_mask(width));
    case OP_LSHR:     return a >> (b & shift_mask(width));
    case OP_ASHR:     return (uint128)(as_signed(a, width) >> (b & shift_mask(width)));
    case OP_AND:      return a & b;
    case OP_OR:       return a | b;
    case OP_XOR:      return a ^ b;
    case OP_POPCOUNT: return ones(a);
    case OP_CLZ:      return width - significant_bits(a);
    case OP_CTZ:      return a ? ones((a & -a) - 1) : width;
    case OP_EQ:       return a == b;
    case OP_NE:       return a != b;
    case OP_ULT:      return a < b;
    case OP_ULE:      return a <= b;
    case OP_SLT:      return as_signed(a, width) < as_signed(b, width);
    case OP_SLE:      return as_signed(a, width) <= as_signed(b, width);
    case OP_ITE:      return a ? b : c;
    case OP_LOOKUP:   return a >> 64 ? 0 : node_table_entry(node, (uint64_t)a, tables);
    default:          return floats_evaluate(node, width, a, b);
        // clang-format on
    }
}

uint128 node_evaluate(const struct node *node, uint32_t a_width, uint128 a, uint128 b, uint128 c,
                      const uint8_t *tables)
{
    return truncated(evaluate(node, a_width, a, b, c, tables), node->width);
}

static bool is_float_width(uint32_t width)
{
    return width == 32 || width == 64 || width == LONG_DOUBLE_WIDTH;
}

/* For the operators whose shape does not say it all. `a` and `b` are the operands' widths. */
static bool widths_fit(const struct node *nodes, const struct node *node, uint32_t a, uint32_t b)
{
    const uint32_t width = node->width;
    switch (node->op) {
    // clang-format off
    case OP_EXTRACT: return node->detail + width <= a;
    case OP_CONCAT:  return width == a + b;
    case OP_ITE:     return a == 1 && b == width && nodes[node->c].width == width;
    case OP_LOOKUP:  return width % 8 == 0 && width <= 64;
    case OP_FCAST:   return is_float_width(a) && is_float_width(width);
    case OP_SITOF:
    case OP_UITOF:   return a <= 64 && is_float_width(width);
    case OP_FTOSI:
    case OP_FTOUI:   return is_float_width(a) && width <= 64;
    default:         return node->op < OP_FADD || is_float_width(a);
        // clang-format on
    }
}

bool node_is_valid(const struct node *nodes, expr_id index, uint32_t input_size,
                   uint32_t tables_size)
{
    const struct node *node = &nodes[index];
    const uint32_t width = node->width;
    if (node->op >= OP_COUNT || width - 1 >= MAX_WIDTH || node->value > width_mask(width))
        return false;
    if (node->op == OP_CONST)
        return width <= 64;
    if (node->op == OP_INPUT)
        return width == 8 && node->a < input_size;

    const struct op_info *info = &op_infos[node->op];
    const expr_id second = info->operands > 1 ? node->b : node->a;
    const expr_id third = info->operands > 2 ? node->c : node->a;
    if (node->a - 1 >= index - 1 || second - 1 >= index - 1 || third - 1 >= index - 1)
        return false;
    if (node->op == OP_LOOKUP && node->b + (uint64_t)node->c * (width / 8) > tables_size)
        return false;

    const uint32_t a = nodes[node->a].width, b = nodes[second].width;
    if ((info->shape == SHAPE_SAME && (a != width || b != width)) ||
        (info->shape == SHAPE_COMPARE && (a != b || width != 1)) ||
        (info->shape == SHAPE_WIDEN && a >= width))
        return false;
    return widths_fit(nodes, node, a, b);
}
