/* A term is a value with its shadow. These compute both at once, and record no node for what is
 * concrete. Equal expressions mostly share a node, and easy identities are applied on the way. */
#pragma once

#include "runtime/runtime.h"

struct term {
    uint64_t value; /* Zero-extended; of a wider term, the low 64 bits. */
    expr_id expr;   /* 0 if it is concrete. */
    uint32_t width;
};

#pragma GCC visibility push(hidden)

extern struct note *term_notes;
extern struct window term_window; /* The input bytes that are symbolic. */

void term_setup(void);

static inline struct term term_constant(uint32_t width, uint64_t value)
{
    return (struct term){value & width_mask(width), 0, width};
}

static inline const struct node *term_node(expr_id expr)
{
    return &runtime.channel->nodes[expr];
}

/* The term of a node; a concrete one if the node is a constant. */
static inline struct term term_of(expr_id expr)
{
    const struct node *node = term_node(expr);
    return (struct term){node->value, node->op == OP_CONST ? 0 : expr, node->width};
}

/* `value` with the shadow that came with it, unless that does not fit. */
static inline struct term term_checked(expr_id expr, uint32_t width, uint64_t value)
{
    value &= width_mask(width);
    const bool fits = expr && runtime.tracing &&
                      expr < MIN(runtime.channel->tally.node_count, MAX_NODES) &&
                      term_node(expr)->width == width && term_node(expr)->value == value &&
                      !term_notes[expr].is_settled;
    return (struct term){value, fits ? expr : 0, width};
}

/* Says that the path allows `expr` no other value, and works out what else that settles. */
void term_settle(expr_id expr);

static inline bool term_is_in_window(uint32_t offset)
{
    return offset >= term_window.start && offset < term_window.end;
}

/* Which of `size` bytes from `offset` on are in the window, counted from the first. */
static inline struct window term_window_within(uint32_t offset, uint64_t size)
{
    return (struct window){(uint32_t)MIN(size, term_window.start - MIN(term_window.start, offset)),
                           (uint32_t)MIN(size, term_window.end - MIN(term_window.end, offset))};
}

/* A byte of the input's image. That of a length is symbolic even outside the window. */
struct term term_input(uint32_t offset);
struct term term_length_byte(uint32_t offset);
/* Entry `index` of a table in the channel, which is `value`. */
struct term term_lookup(struct term index, uint32_t table, uint32_t count, uint32_t width,
                        uint64_t value);

/* These take the result's value from the caller, and so work at any width. */
struct term term_apply_unary(enum op op, uint32_t detail, struct term a, uint32_t width,
                             uint64_t value);
struct term term_apply_binary(enum op op, uint32_t detail, struct term a, struct term b,
                              uint64_t value);
/* A node for a constant of over 64 bits. */
struct term term_wide_constant(uint32_t width, uint64_t low, uint64_t high);

/* These compute it, from operands of at most 64 bits. */
struct term term_unary(enum op op, struct term a, uint32_t width);
struct term term_binary(enum op op, struct term a, struct term b);
struct term term_extract(struct term a, uint32_t from_bit, uint32_t width);
struct term term_select(struct term condition, struct term yes, struct term no);
/* Cuts or extends to `width`. */
struct term term_resize(struct term a, uint32_t width, bool is_signed);

static inline struct term term_with(enum op op, struct term a, uint64_t constant)
{
    return term_binary(op, a, term_constant(a.width, constant));
}

#pragma GCC visibility pop
