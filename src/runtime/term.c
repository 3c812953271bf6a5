#include "runtime/term.h"

#include "runtime/kernel.h"

/* Equal nodes are found through slots. A constant's slot is one of the first so many. Any other
 * node's is one of so many that move along with its newest operand, so a run touches slots in step
 * with its nodes, and finds a test again however long ago it made it. */
enum { CONSTANT_BITS = 12, NEAR_BITS = 7, SLOTS_PER_NODE = 2 };
enum { CONSTANT_SLOTS = 1 << CONSTANT_BITS, NEAR_SLOTS = 1 << NEAR_BITS };

struct note *term_notes;
struct window term_window = {0, UINT32_MAX};

/* Earlier runs have left their entries in these two, so one counts only if its node agrees. */
static uint32_t *slots;      /* A node, and above it some bits of its hash. */
static expr_id *input_nodes; /* By offset. */

void term_setup(void)
{
    term_notes = runtime.channel->notes;
    slots = kernel_workspace((CONSTANT_SLOTS + SLOTS_PER_NODE * MAX_NODES + NEAR_SLOTS) *
                             sizeof *slots);
    input_nodes = kernel_workspace(sizeof runtime.channel->input * sizeof *input_nodes);
}

/* A node as the three words that it is in memory. A struct of small fields would be put together
 * on the stack and then read as words, which stalls the CPU. */
struct words {
    uint64_t head, tail, value;
};

_Static_assert(sizeof(struct words) == sizeof(struct node) && offsetof(struct node, a) == 4 &&
                   offsetof(struct node, b) == 8,
               "words_of follows the layout of a node");

#define INLINE static inline __attribute__((always_inline))

INLINE struct words words_of(enum op op, uint32_t width, uint32_t detail, expr_id a, uint32_t b,
                             uint32_t c, uint64_t value)
{
    return (struct words){op | width << 8 | detail << 16 | (uint64_t)a << 32, b | (uint64_t)c << 32,
                          value};
}

/* 0 once the channel is full. */
INLINE expr_id append(struct words node, uint32_t first, uint32_t last, bool has_lookup)
{
    struct channel *channel = runtime.channel;
    const expr_id expr = channel->tally.node_count < MAX_NODES
                             ? runtime_reserve(&channel->tally.node_count, 1)
                             : MAX_NODES;
    if (expr >= MAX_NODES) {
        channel->tally.truncated = true;
        return 0;
    }
    struct words *place = (struct words *)&channel->nodes[expr];
    place->head = node.head;
    place->tail = node.tail;
    place->value = node.value;
    struct note *note = &term_notes[expr];
    note->first = first;
    note->last = last;
    note->has_lookup = has_lookup;
    note->is_concretised = note->is_settled = false;
    return expr;
}

INLINE expr_id intern(struct words node, uint32_t operands)
{
    uint32_t first = UINT32_MAX, last = 0;
    expr_id newest = 0;
    bool has_lookup = (uint8_t)node.head == OP_LOOKUP;
#pragma GCC unroll 3
    for (uint32_t i = 0; i < operands; i++) {
        const expr_id operand = (expr_id)(i ? node.tail >> 32 * (i - 1) : node.head >> 32);
        if (!operand)
            return 0;
        newest = MAX(newest, operand);
        first = MIN(first, term_notes[operand].first);
        last = MAX(last, term_notes[operand].last);
        has_lookup |= term_notes[operand].has_lookup;
    }

    const uint64_t hash =
        node.head * 0x9e3779b97f4a7c15 +
        (operands ? node.tail : runtime_steady_part(node.value)) * 0xd6e8feb86659fd93;
    uint32_t *slot =
        operands ? &slots[CONSTANT_SLOTS + SLOTS_PER_NODE * newest + (hash >> (64 - NEAR_BITS))]
                 : &slots[hash >> (64 - CONSTANT_BITS)];
    const uint32_t tag = (uint32_t)(hash >> 20) / MAX_NODES * MAX_NODES;
    const expr_id known = *slot ^ tag;
    if (known - 1 < MIN(runtime.channel->tally.node_count, MAX_NODES) - 1) {
        const struct words *old = (const struct words *)term_node(known);
        if (old->head == node.head && old->tail == node.tail && old->value == node.value)
            return term_notes[known].is_settled ? 0 : known;
    }
    const expr_id expr = append(node, first, last, has_lookup);
    *slot = tag | expr;
    return expr;
}

/* A node for `term`, even if it is concrete. A concrete term of over 64 bits has none. */
INLINE expr_id node_for(struct term term)
{
    if (term.expr || term.width > 64)
        return term.expr;
    return intern(words_of(OP_CONST, term.width, 0, 0, 0, 0, term.value), 0);
}

INLINE struct term make(struct words node, uint32_t operands)
{
    return (struct term){node.value, intern(node, operands), (uint8_t)(node.head >> 8)};
}

/* Most tests of a byte come after one that has fixed it. They cannot be negated, so they and all
 * their arithmetic need not be traced. */
void term_settle(expr_id expr)
{
    const struct node *node = term_node(expr);
    if (node->width > 64 || node->op == OP_CONST || term_notes[expr].is_settled)
        return;
    term_notes[expr].is_settled = true;
    const bool is_equality = node->op == (node->value ? OP_EQ : OP_NE);
    if (node->op == OP_ZEXT || node->op == OP_SEXT) {
        term_settle(node->a);
    } else if (node->op == OP_CONCAT ||
               (node->width == 1 && node->op == (node->value ? OP_AND : OP_OR))) {
        term_settle(node->a);
        term_settle(node->b);
    } else if (is_equality || node->op == OP_ADD || node->op == OP_XOR) {
        if (term_node(node->b)->op == OP_CONST)
            term_settle(node->a);
    }
}

INLINE struct term input_term(uint32_t offset)
{
    const uint8_t value = runtime.channel->input[offset];
    const expr_id known = input_nodes[offset];
    if (runtime_is_concrete())
        return (struct term){value, 0, 8};
    if (known && known < MIN(runtime.channel->tally.node_count, MAX_NODES) &&
        term_node(known)->op == OP_INPUT && term_node(known)->a == offset)
        return (struct term){value, term_notes[known].is_settled ? 0 : known, 8};
    runtime.channel->tally.read_input = true;
    input_nodes[offset] =
        append(words_of(OP_INPUT, 8, 0, offset, 0, 0, value), offset, offset, false);
    return (struct term){value, input_nodes[offset], 8};
}

struct term term_input(uint32_t offset)
{
    return term_is_in_window(offset) ? input_term(offset)
                                     : term_constant(8, runtime.channel->input[offset]);
}

struct term term_length_byte(uint32_t offset)
{
    return input_term(offset);
}

struct term term_lookup(struct term index, uint32_t table, uint32_t count, uint32_t width,
                        uint64_t value)
{
    return make(words_of(OP_LOOKUP, width, 0, index.expr, table, count, value), 1);
}

struct term term_wide_constant(uint32_t width, uint64_t low, uint64_t high)
{
    const expr_id above = node_for(term_constant(width - 64, high));
    return make(words_of(OP_CONCAT, width, 0, above, node_for(term_constant(64, low)), 0, low), 2);
}

/* Looks through extensions and concatenations for the bits that are wanted. */
static struct term apply_extract(struct term a, uint32_t from, uint32_t width, uint64_t value)
{
    while (a.expr && width != a.width) {
        const struct node *node = term_node(a.expr);
        const bool extends = node->op == OP_ZEXT || node->op == OP_SEXT;
        const uint32_t low = extends                 ? term_node(node->a)->width
                             : node->op == OP_CONCAT ? term_node(node->b)->width
                                                     : 0;
        if (node->op == OP_EXTRACT) {
            from += node->detail;
            a = term_of(node->a);
        } else if (from + width <= low) {
            a = term_of(extends ? node->a : node->b);
        } else if (node->op == OP_CONCAT && from >= low) {
            from -= low;
            a = term_of(node->a);
        } else if (node->op == OP_ZEXT && from >= low) {
            a.expr = 0;
        } else if (extends && from == 0) {
            return term_apply_unary(node->op, 0, term_of(node->a), width, value);
        } else {
            return make(words_of(OP_EXTRACT, width, from, a.expr, 0, 0, value), 1);
        }
    }
    return (struct term){value, a.expr, width};
}

struct term term_apply_unary(enum op op, uint32_t detail, struct term a, uint32_t width,
                             uint64_t value)
{
    if (!a.expr)
        return (struct term){value, 0, width};
    if (op == OP_EXTRACT)
        return apply_extract(a, detail, width, value);
    const struct node *inner = term_node(a.expr);
    if ((op == OP_ZEXT || op == OP_SEXT) && (inner->op == OP_ZEXT || inner->op == op))
        return make(words_of(inner->op, width, 0, inner->a, 0, 0, value), 1);
    return make(words_of(op, width, 0, a.expr, 0, 0, value), 1);
}

/* Takes `term` apart as a symbolic part plus `*constant`. */
static struct term without_constant(struct term term, uint64_t *constant)
{
    const struct node *node = term_node(term.expr);
    const bool has_one = node->op == OP_ADD && term_node(node->b)->op == OP_CONST;
    *constant = has_one ? term_node(node->b)->value : 0;
    return has_one ? term_of(node->a) : term;
}

static bool commutes(enum op op)
{
    return op == OP_ADD || op == OP_MUL || (op >= OP_AND && op <= OP_XOR) || op == OP_EQ ||
           op == OP_NE;
}

/* True if `a op b` comes to `a`, for a constant `b`. */
static bool is_neutral(enum op op, uint32_t detail, struct term b)
{
    switch (op) {
    case OP_ADD:
    case OP_OR:
    case OP_XOR:
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR:
        return b.value == 0;
    case OP_MUL:
    case OP_UDIV:
        return b.value == 1 && !detail;
    default:
        return op == OP_AND && b.value == width_mask(b.width);
    }
}

/* True if `a op b` has one value whatever the input is. */
static bool is_settled(enum op op, struct term a, struct term b)
{
    if (!b.expr)
        return (op == OP_AND || op == OP_MUL) ? b.value == 0
                                              : op == OP_OR && b.value == width_mask(b.width);
    if (a.expr == b.expr)
        return op == OP_SUB || op == OP_XOR || (op >= OP_EQ && op <= OP_SLE);
    uint64_t ignored;
    return a.expr && (op == OP_SUB || op == OP_EQ || op == OP_NE) &&
           without_constant(a, &ignored).expr == without_constant(b, &ignored).expr;
}

struct term term_apply_binary(enum op op, uint32_t detail, struct term a, struct term b,
                              uint64_t value)
{
    const uint32_t width = op == OP_CONCAT                       ? a.width + b.width
                           : op_infos[op].shape == SHAPE_COMPARE ? 1
                                                                 : a.width;
    if (!a.expr && commutes(op)) {
        const struct term constant = a;
        a = b;
        b = constant;
    }
    if ((!a.expr && !b.expr) || (a.width <= 64 && op != OP_CONCAT && is_settled(op, a, b)))
        return (struct term){value, 0, width};
    if (!b.expr && a.width <= 64) {
        if (op == OP_ADD || op == OP_SUB) { /* A counter or a pointer stays one node deep. */
            uint64_t before;
            a = without_constant(a, &before);
            b = term_constant(width, op == OP_ADD ? before + b.value : before - b.value);
            op = OP_ADD;
        }
        if (is_neutral(op, detail, b))
            return a;
    }
    const expr_id first = node_for(a);
    return make(words_of(op, width, (uint16_t)detail, first, node_for(b), 0, value), 2);
}

/* The models' commonest operators do without the general evaluation, which is at 128 bits. */
static uint64_t compute(enum op op, uint32_t width, struct term a, struct term b)
{
    if (op == OP_EQ || op == OP_NE)
        return (a.value == b.value) == (op == OP_EQ);
    if (op == OP_ZEXT)
        return a.value;
    if (op == OP_ULE)
        return a.value <= b.value;
    if (op == OP_CONCAT && width <= 64)
        return a.value << b.width | b.value;
    const struct node node = {.op = (uint8_t)op, .width = (uint8_t)width};
    return (uint64_t)node_evaluate(&node, a.width, a.value, b.value, 0, NULL);
}

struct term term_unary(enum op op, struct term a, uint32_t width)
{
    return term_apply_unary(op, 0, a, width, compute(op, width, a, a));
}

struct term term_binary(enum op op, struct term a, struct term b)
{
    return term_apply_binary(op, 0, a, b,
                             compute(op, op == OP_CONCAT ? a.width + b.width : a.width, a, b));
}

struct term term_extract(struct term a, uint32_t from_bit, uint32_t width)
{
    return apply_extract(a, from_bit, width, a.value >> from_bit & width_mask(width));
}

struct term term_select(struct term condition, struct term yes, struct term no)
{
    const struct term chosen = condition.value ? yes : no;
    if (!condition.expr || (yes.expr == no.expr && yes.value == no.value))
        return chosen;
    const expr_id first = node_for(yes);
    return make(words_of(OP_ITE, yes.width, 0, condition.expr, first, node_for(no), chosen.value),
                3);
}

struct term term_resize(struct term a, uint32_t width, bool is_signed)
{
    return width <= a.width ? term_extract(a, 0, width)
                            : term_unary(is_signed ? OP_SEXT : OP_ZEXT, a, width);
}
