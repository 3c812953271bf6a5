#include "search/anchor.h"

/* The latest operand has the highest index, and mostly the latest byte. */
static uint32_t latest_byte(const struct node *nodes, expr_id expr)
{
    while (expr && nodes[expr].op != OP_INPUT) {
        const struct node *node = &nodes[expr];
        const expr_id operands[] = {node->a, node->b, node->c};
        expr = 0;
        for (size_t i = 0; i < MIN(op_infos[node->op].operands, LENGTH(operands)); i++)
            if (nodes[operands[i]].op != OP_CONST)
                expr = MAX(expr, operands[i]);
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
        if (condition->kind <= CONDITION_PIN)
            latest = condition->expr;
        if (condition->branch == branch)
            break;
    }
    return latest_byte(trace->nodes.items, latest);
}
