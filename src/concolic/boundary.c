#include "concolic/boundary.h"

enum { STEPS = 3 }; /* The operands differ by -1, 0 or 1. */

/* The comparison that a condition comes to, or NULL. C turns truth values into numbers and back. */
static const struct node *comparison_of(const struct node *nodes, expr_id expr)
{
    const struct node *node = &nodes[expr];
    while (node->op == OP_ZEXT || node->op == OP_XOR ||
           ((node->op == OP_EQ || node->op == OP_NE) && nodes[node->a].op == OP_ZEXT &&
            nodes[nodes[node->a].a].width == 1))
        node = &nodes[node->a];
    return op_infos[node->op].shape == SHAPE_COMPARE && nodes[node->a].width <= 64 ? node : NULL;
}

/* Neighbouring floats, too, have neighbouring patterns. */
static void ask_for_steps(struct path *derived, expr_id expr, uint64_t centre, uint32_t branch)
{
    const struct node node = derived->trace.nodes.items[expr];
    for (uint32_t step = 0; step < STEPS; step++) {
        const uint64_t value = (centre + step - 1) & width_mask(node.width);
        if (value != node.value)
            derivation_ask(derived, (struct constraint){value, expr, .equal = false},
                           branch / 2 * STEPS + step);
    }
}

static void ask_for_boundary(struct path *derived, const struct path *path,
                             const struct candidate *candidate)
{
    const struct node *nodes = path->trace.nodes.items;
    const struct constraint *test = &path->constraints.items[candidate->constraint];
    const struct node *node = comparison_of(nodes, test->expr);
    if (nodes[test->expr].width > 1) /* The label of a switch. */
        ask_for_steps(derived, test->expr, test->value, candidate->branch);
    else if (node && nodes[node->b].op == OP_CONST)
        ask_for_steps(derived, node->a, nodes[node->b].value, candidate->branch);
    else if (node && nodes[node->a].op == OP_CONST)
        ask_for_steps(derived, node->b, nodes[node->a].value, candidate->branch);
    else if (node)
        ask_for_steps(derived, derivation_add_node(derived, OP_SUB, node->a, node->b), 0,
                      candidate->branch);
}

void boundary_derive(struct state *state, struct path *derived, const struct path *path,
                     const struct changed_code *code)
{
    size_t kept = 0;
    derivation_begin(state, derived, path);
    ARRAY_EACH(candidate, path->candidates) {
        if (candidate->branch >= state->program->branch_count ||
            !changed_code_has(code, candidate->branch))
            continue;
        while (kept < candidate->constraint)
            derivation_keep(derived, path->constraints.items[kept++]);
        ask_for_boundary(derived, path, candidate);
    }
}
