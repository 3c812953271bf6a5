/* A parsed decimal is `(double)digits / 1000.0`, and Z3 takes seconds over such a division. But
 * conversions, and arithmetic with a finite constant, keep or reverse order and make no NaN. So the
 * integers fall into three runs, for which the float is on one side of the bound, equal to it, and
 * on the other side. Bisection finds where they meet, and any choice of the three is an arc. */
#include "solver/monotone.h"

#include "solver/walk.h"

enum { MOST_STEPS = 8 };

struct chain {
    const struct node *nodes;
    const struct node *steps[MOST_STEPS]; /* From the comparison down to the conversion. */
    uint32_t count;
    uint64_t least; /* Of the integers. */
    uint32_t width;
};

static bool is_constant(const struct node *nodes, expr_id expr)
{
    return nodes[expr].op == OP_CONST;
}

static bool is_finite_and_not_zero(const struct node *constant)
{
    const uint64_t magnitude = constant->value & ~sign_bit(constant->width);
    return magnitude && magnitude < (constant->width == 32 ? 0x7f800000 : 0x7ff0000000000000);
}

/* The operand with which `node` rises or falls; 0 if it has none. */
static expr_id driver_of(const struct node *nodes, const struct node *node)
{
    if (node->op == OP_FCAST || (node->op == OP_FCMP && node->a == node->b))
        return node->a;
    if (node->op != OP_XOR && (node->op < OP_FADD || node->op > OP_FCMP))
        return 0;
    const bool is_first = is_constant(nodes, node->b);
    const struct node *other = &nodes[is_first ? node->b : node->a];
    const bool fits = node->op == OP_XOR
                          ? other->value == sign_bit(node->width)
                          : (is_finite_and_not_zero(other) ||
                             (node->op == OP_FCMP && !(other->value & ~sign_bit(other->width)))) &&
                                (is_first || node->op != OP_FDIV);
    return other->op != OP_CONST || !fits ? 0 : is_first ? node->a : node->b;
}

static bool find_chain(struct chain *chain, expr_id expr)
{
    while (expr && chain->count < MOST_STEPS) {
        const struct node *node = chain->steps[chain->count++] = &chain->nodes[expr];
        if (node->width > 64)
            return false;
        if (node->op == OP_SITOF || node->op == OP_UITOF) {
            chain->width = chain->nodes[node->a].width;
            chain->least = node->op == OP_SITOF ? sign_bit(chain->width) : 0;
            return true;
        }
        expr = driver_of(chain->nodes, node);
    }
    return false;
}

/* Whether the comparison, with `orders` for its mask, holds of the integer `rank` above the least.
 */
static bool holds_at(const struct chain *chain, uint16_t orders, uint64_t rank)
{
    uint64_t value = (chain->least + rank) & width_mask(chain->width);
    for (uint32_t i = chain->count; i-- > 0;) {
        struct node step = *chain->steps[i];
        const struct node *a = &chain->nodes[step.a], *b = &chain->nodes[node_operand(&step, 1)];
        step.detail = i ? step.detail : orders;
        value = (uint64_t)node_evaluate(&step, a->width, a->op == OP_CONST ? a->value : value,
                                        b->op == OP_CONST ? b->value : value, 0, NULL);
    }
    return value;
}

/* The ranks for which the float is on one side of the bound. They are at one end. */
static struct arc side_of(const struct chain *chain, uint16_t order)
{
    uint64_t low = 0, high = width_mask(chain->width);
    const bool is_first = holds_at(chain, order, low);
    if (is_first == holds_at(chain, order, high))
        return is_first ? arc_full(chain->width) : arc_empty(chain->width);
    while (high - low > 1) {
        const uint64_t middle = low + (high - low) / 2;
        *(holds_at(chain, order, middle) == is_first ? &low : &high) = middle;
    }
    const struct arc first = arc_between(0, low, chain->width);
    return is_first ? first : arc_complement(first);
}

/* Both sides together. Where neither is empty, they meet as the ranks wrap around. */
static struct arc both_sides(struct arc a, struct arc b)
{
    if (a.empty || b.empty)
        return a.empty ? b : a;
    return a.low ? arc_between(a.low, arc_high(b), a.width)
                 : arc_between(b.low, arc_high(a), a.width);
}

bool monotone_peel(const struct node *nodes, expr_id *expr, struct arc *arc)
{
    struct chain chain = {.nodes = nodes};
    if (!find_chain(&chain, *expr))
        return false;
    const uint16_t mask = chain.steps[0]->detail;
    const bool if_equal = mask & FLOAT_EQUAL;
    struct arc unlike_equal = arc_empty(chain.width);
    for (uint32_t order = FLOAT_GREATER; order <= FLOAT_LESS; order *= 2)
        if (!(mask & order) == if_equal)
            unlike_equal = both_sides(unlike_equal, side_of(&chain, (uint16_t)order));
    const bool wants_like_equal = if_equal == arc->low;
    *arc = arc_add(wants_like_equal ? arc_complement(unlike_equal) : unlike_equal, chain.least);
    *expr = chain.steps[chain.count - 1]->a;
    return true;
}
