/* Lists the nodes below some roots, each once and after its operands. */
#pragma once

#include "base/memory.h"
#include "solver/formula.h"

/* All zeros is ready for walk_begin. */
struct walk {
    ARRAY(expr_id) order; /* The nodes met so far. order.items[0] is the null expression. */
    ARRAY(uint32_t) ranks;
    ARRAY(expr_id) stack;
    const struct node *nodes;
};

void walk_begin(struct walk *walk, const struct formula *formula);
/* Appends to `order` the nodes of `root` that are not in it yet. */
void walk_visit(struct walk *walk, expr_id root);
void walk_free(struct walk *walk);

/* Where `expr` is in `order`, or 0 if it has not been met. */
static inline uint32_t walk_rank(const struct walk *walk, expr_id expr)
{
    return walk->ranks.items[expr];
}
