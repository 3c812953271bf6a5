/* Peeling moves a literal from an expression to its operand, for as long as the operator can be
 * undone exactly: `sext(x) - 97 <u 26` becomes `x in [97, 122]`. Conditions that are spelled
 * differently so meet on one expression, which is often a word of the input. */
#include "solver/literal.h"

#include "solver/monotone.h"

/* An operator with two operands, of which one is a constant. */
struct with_constant {
    uint64_t constant;
    expr_id other;
    bool constant_first;
};

static bool find_constant(const struct node *nodes, const struct node *node,
                          struct with_constant *out)
{
    const bool first = nodes[node->b].op != OP_CONST;
    const struct node *constant = &nodes[first ? node->a : node->b];
    *out = (struct with_constant){constant->value, first ? node->b : node->a, first};
    return constant->op == OP_CONST;
}

static bool move_to(struct literal *literal, expr_id expr, struct arc arc)
{
    literal->expr = expr;
    literal->arc = arc;
    return true;
}

/* From an expression that is the low `width` bits of `inner`, extended. */
static bool peel_extension(struct literal *literal, expr_id inner, uint32_t width, bool is_signed)
{
    const struct arc arc = literal->arc;
    if (width >= arc.width)
        return move_to(literal, inner, arc);
    return move_to(literal, inner,
                   is_signed ? arc_before_sext(arc, width) : arc_before_zext(arc, width));
}

static bool peel_comparison(struct literal *literal, enum op op, const struct with_constant *with,
                            uint32_t width)
{
    const struct arc holds = arc_comparing(op, with->constant, with->constant_first, width);
    return move_to(literal, with->other, literal->arc.low ? holds : arc_complement(holds));
}

static bool peel_xor(struct literal *literal, const struct with_constant *with)
{
    const struct arc arc = literal->arc, rest = arc_complement(arc);
    if (arc_is_point(arc))
        return move_to(literal, with->other, arc_point(arc.low ^ with->constant, arc.width));
    return arc_is_point(rest) &&
           move_to(literal, with->other,
                   arc_complement(arc_point(rest.low ^ with->constant, arc.width)));
}

/* A mask that keeps the low bits is a truncation and an extension. */
static bool peel_mask(struct literal *literal, const struct with_constant *with)
{
    const uint64_t mask = with->constant & width_mask(literal->arc.width);
    return mask && !(mask & (mask + 1)) &&
           peel_extension(literal, with->other, 64 - (uint32_t)__builtin_clzll(mask), false);
}

static bool peel_binary(const struct node *nodes, const struct node *node, struct literal *literal)
{
    struct with_constant with;
    if (!find_constant(nodes, node, &with))
        return false;
    const struct arc arc = literal->arc;
    switch (node->op) {
    case OP_ADD:
        return move_to(literal, with.other, arc_add(arc, -with.constant));
    case OP_SUB:
        return move_to(literal, with.other,
                       arc_add(with.constant_first ? arc_negate(arc) : arc, with.constant));
    case OP_XOR:
        return peel_xor(literal, &with);
    case OP_AND:
        return peel_mask(literal, &with);
    default:
        return op_infos[node->op].shape == SHAPE_COMPARE &&
               peel_comparison(literal, node->op, &with, nodes[node->a].width);
    }
}

/* A choice between two constants is a statement about its condition. */
static bool peel_choice(const struct node *nodes, const struct node *node, struct literal *literal)
{
    if (nodes[node->b].op != OP_CONST || nodes[node->c].op != OP_CONST)
        return false;
    const bool if_true = arc_has(literal->arc, nodes[node->b].value);
    const bool if_false = arc_has(literal->arc, nodes[node->c].value);
    if (if_true == if_false)
        return move_to(literal, node->a, if_true ? arc_full(1) : arc_empty(1));
    return move_to(literal, node->a, arc_point(if_true, 1));
}

static bool peel_once(const struct node *nodes, struct literal *literal)
{
    const struct node *node = &nodes[literal->expr];
    const uint32_t width = literal->arc.width;
    switch (node->op) {
    case OP_CONST:
        return move_to(literal, literal->expr,
                       arc_has(literal->arc, node->value) ? arc_full(width) : arc_empty(width));
    case OP_ZEXT:
    case OP_SEXT:
        return peel_extension(literal, node->a, nodes[node->a].width, node->op == OP_SEXT);
    case OP_EXTRACT:
        return node->detail == 0 && move_to(literal, node->a, literal->arc);
    case OP_CONCAT:
        return nodes[node->b].width >= width && move_to(literal, node->b, literal->arc);
    case OP_ITE:
        return peel_choice(nodes, node, literal);
    case OP_FCMP:
        return monotone_peel(nodes, &literal->expr, &literal->arc);
    default:
        return node->op < OP_FADD && op_infos[node->op].operands == 2 &&
               peel_binary(nodes, node, literal);
    }
}

void literal_peel(const struct structure *structure, struct literal *literal)
{
    /* A counter that is tested in a loop grows by a layer each time round. */
    enum { MOST_LAYERS = 64 };
    for (uint32_t layer = 0; layer < MOST_LAYERS; layer++)
        if (literal_kind(structure, literal) <= LITERAL_BYTE ||
            !peel_once(structure->formula.nodes, literal))
            return;
}
