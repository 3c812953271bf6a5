/* Expressions over the input, as the runtime records them and the solver reads them.
 *
 * An expression is the index of a node in one array. Operands come before their users, and index 0
 * stands for "concrete". Every value is a bit-vector of 1 to 128 bits: a truth value has one bit, a
 * pointer 64, and a float, a double or a long double is its pattern in memory. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef uint32_t expr_id;
typedef unsigned __int128 uint128;
typedef __int128 int128;

enum { MAX_WIDTH = 128, LONG_DOUBLE_WIDTH = 80 };

/* How an operator's width follows from its operands'. */
enum shape {
    SHAPE_LEAF,
    SHAPE_SAME,    /* Operands and result have one width. */
    SHAPE_COMPARE, /* Two operands of one width give one bit. */
    SHAPE_WIDEN,
    SHAPE_OTHER, /* As the operator's line says. */
};

/* X(name, operands, shape). Division by zero gives what SMT-LIB says. A shift takes its count
 * modulo the width, and modulo 32 below that, as x86-64 does. */
#define OPERATORS(X)                                                                              \
    X(INPUT, 0, SHAPE_LEAF) /* The input byte at offset `a`. */                                   \
    X(CONST, 0, SHAPE_LEAF) /* `value`; at most 64 bits. */                                       \
    X(ZEXT, 1, SHAPE_WIDEN)                                                                       \
    X(SEXT, 1, SHAPE_WIDEN)                                                                       \
    X(EXTRACT, 1, SHAPE_OTHER) /* The bits of a from bit `detail` up. */                          \
    X(CONCAT, 2, SHAPE_OTHER)  /* a above b. */                                                   \
    X(ADD, 2, SHAPE_SAME)                                                                         \
    X(SUB, 2, SHAPE_SAME)                                                                         \
    X(MUL, 2, SHAPE_SAME) /* In an address, `detail` is the array's length, or 0: only a hint. */ \
    X(UDIV, 2, SHAPE_SAME)                                                                        \
    X(SDIV, 2, SHAPE_SAME)                                                                        \
    X(UREM, 2, SHAPE_SAME)                                                                        \
    X(SREM, 2, SHAPE_SAME)                                                                        \
    X(SHL, 2, SHAPE_SAME)                                                                         \
    X(LSHR, 2, SHAPE_SAME)                                                                        \
    X(ASHR, 2, SHAPE_SAME)                                                                        \
    X(AND, 2, SHAPE_SAME)                                                                         \
    X(OR, 2, SHAPE_SAME)                                                                          \
    X(XOR, 2, SHAPE_SAME)                                                                         \
    X(POPCOUNT, 1, SHAPE_SAME)                                                                    \
    X(CLZ, 1, SHAPE_SAME) /* Of zero, these two give the width. */                                \
    X(CTZ, 1, SHAPE_SAME)                                                                         \
    X(EQ, 2, SHAPE_COMPARE)                                                                       \
    X(NE, 2, SHAPE_COMPARE)                                                                       \
    X(ULT, 2, SHAPE_COMPARE)                                                                      \
    X(ULE, 2, SHAPE_COMPARE)                                                                      \
    X(SLT, 2, SHAPE_COMPARE)                                                                      \
    X(SLE, 2, SHAPE_COMPARE)                                                                      \
    X(ITE, 3, SHAPE_OTHER)    /* a ? b : c */                                                     \
    X(LOOKUP, 1, SHAPE_OTHER) /* Entry a of the `c` entries at byte `b` of the tables, or 0. */   \
    X(FADD, 2, SHAPE_SAME)    /* From here on, floating point: 32, 64 or 80 bits. */              \
    X(FSUB, 2, SHAPE_SAME)                                                                        \
    X(FMUL, 2, SHAPE_SAME)                                                                        \
    X(FDIV, 2, SHAPE_SAME)                                                                        \
    X(FCMP, 2, SHAPE_COMPARE) /* True if the operands' float_order is in the mask `detail`. */    \
    X(FCAST, 1, SHAPE_OTHER)  /* From one width to another. */                                    \
    X(SITOF, 1, SHAPE_OTHER)  /* From an integer of at most 64 bits. */                           \
    X(UITOF, 1, SHAPE_OTHER)                                                                      \
    X(FTOSI, 1, SHAPE_OTHER) /* To one, towards zero. Out of range, C defines no result. */       \
    X(FTOUI, 1, SHAPE_OTHER)                                                                      \
    X(FCALL, 2, SHAPE_SAME) /* The enum libm_function `detail`. One of one operand has it twice.  \
                             */

enum op {
#define X(name, operands, shape) OP_##name,
    OPERATORS(X)
#undef X
        OP_COUNT
};

enum float_order { FLOAT_EQUAL = 1, FLOAT_GREATER = 2, FLOAT_LESS = 4, FLOAT_UNORDERED = 8 };

struct node {
    uint8_t op;    /* An enum op. */
    uint8_t width; /* In bits. */
    uint16_t detail;
    uint32_t a, b, c; /* Operands first; then what the operator's line says, or 0. */
    uint64_t value;   /* What the run saw; of a wider node, the low 64 bits. */
};

struct op_info {
    const char *name;
    uint8_t operands;
    enum shape shape;
};

extern const struct op_info op_infos[OP_COUNT];

enum { MAX_OPERANDS = 3 };

/* A node's first, second or third operand, or 0 if it has fewer. */
static inline expr_id node_operand(const struct node *node, uint32_t which)
{
    if (which >= op_infos[node->op].operands)
        return 0;
    return which == 0 ? node->a : which == 1 ? node->b : node->c;
}

static inline uint64_t width_mask(uint32_t width)
{
    return width >= 64 ? UINT64_MAX : (UINT64_C(1) << width) - 1;
}

/* The signed reading of the low `width` bits, for a width of at most 64. */
static inline int64_t sign_extend(uint64_t value, uint32_t width)
{
    return (int64_t)(value << (64 - width)) >> (64 - width);
}

/* What is left of a shift's count is `count & shift_mask(width)`. */
static inline uint32_t shift_mask(uint32_t width)
{
    return width > 64 ? 127 : width > 32 ? 63 : 31;
}

/* What a LOOKUP gives for an index. Entries are little-endian, of width / 8 bytes each. */
static inline uint64_t node_table_entry(const struct node *node, uint64_t index,
                                        const uint8_t *tables)
{
    const uint32_t size = node->width / 8;
    uint64_t entry = 0;
    if (index >= node->c)
        return 0;
    const uint8_t *bytes = tables + node->b + index * size;
    if (size == 8)
        __builtin_memcpy(&entry, bytes, 8);
    else if (size == 4)
        __builtin_memcpy(&entry, bytes, 4);
    else
        for (uint32_t i = 0; i < size; i++)
            entry |= (uint64_t)bytes[i] << 8 * i;
    return entry;
}
