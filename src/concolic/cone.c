#include "concolic/cone.h"

#include <assert.h>

void cone_clear(struct cone *cone)
{
    cone->is_read.count = cone->bytes.count = 0;
}

void cone_add(struct cone *cone, expr_id root)
{
    const size_t known = cone->is_read.count;
    if (root >= known) {
        ARRAY_RESIZE(cone->is_read, (size_t)root + 1);
        memset(cone->is_read.items + known, 0, (root - known) * sizeof(bool));
    }
    cone->is_read.items[root] = true;
}

/* Operands come before their users, so one backward pass will do. */
void cone_close(struct cone *cone, const struct trace *trace)
{
    assert(cone->is_read.count <= trace->nodes.count);
    bool *is_read = cone->is_read.items;
    for (size_t expr = cone->is_read.count; expr-- > 1;) {
        const struct node *node = &trace->nodes.items[expr];
        if (!is_read[expr])
            continue;
        if (node->op == OP_INPUT)
            ARRAY_PUSH(cone->bytes, node->a);
        for (uint32_t i = 0; i < MAX_OPERANDS; i++)
            is_read[node_operand(node, i)] = true;
    }
}

void cone_free(struct cone *cone)
{
    ARRAY_FREE(cone->is_read);
    ARRAY_FREE(cone->bytes);
}
