#include "concolic/derivation.h"

void derivation_begin(struct state *state, struct path *derived, const struct path *path)
{
    struct trace *trace = &derived->trace;
    input_copy(&trace->input, &path->trace.input);
    ARRAY_ASSIGN(trace->nodes, path->trace.nodes.items, path->trace.nodes.count);
    ARRAY_ASSIGN(trace->tables, path->trace.tables.items, path->trace.tables.count);
    trace->window = path->trace.window;
    state_build_path(state, derived);
}

expr_id derivation_add_node(struct path *derived, enum op op, expr_id a, expr_id b)
{
    const struct node *nodes = derived->trace.nodes.items;
    struct node node = {(uint8_t)op, nodes[a].width, .a = a, .b = b};
    node.value =
        (uint64_t)node_evaluate(&node, node.width, nodes[a].value, nodes[b].value, 0, NULL);
    ARRAY_PUSH(derived->trace.nodes, node);
    return (expr_id)derived->trace.nodes.count - 1;
}
