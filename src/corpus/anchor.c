#include "corpus/anchor.h"

/* The latest operand has the highest index, and mostly the latest byte. */
static uint32_t latest_byte(const struct node *nodes, expr_id expr)
{
    while (expr && nodes[expr].op != OP_INPUT) {
        const struct node *node = &nodes[expr];
        expr = 0;
        for (uint32_t i = 0; i < MAX_OPERANDS; i++)
            if (nodes[node_operand(node, i)].op != OP_CONST)
                expr = MAX(expr, node_operand(node, i));
    }
    return expr ? nodes[expr].a : NO_ANCHOR;
}

uint32_t anchor_of(const struct trace *trace, uint32_t branch)
{
    size_t position = 0;
    while (position < trace->path.count && trace->path.items[position] != branch)
        position++;
    expr_id latest = 0;
    ARRAY_EACH(condition, trace->conditions) {
        if (condition->position > position)
            break;
        if (condition_has_branch(condition))
            latest = condition->expr;
        if (condition->branch == branch)
            break;
    }
    return latest_byte(trace->nodes.items, latest);
}
