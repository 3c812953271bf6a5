#include "concolic/boundary.h"

#include "base/hash.h"

enum { STEPS = 3 };                /* The operands differ by -1, 0 or 1. */
enum { FIRST_NODE_KEY = 1 << 28 }; /* A decision's own are below. */
enum { NODE_KEYS = 1 << 20, MOST_QUESTIONS = 1 << 12 };

static bool is_comparison(const struct node *nodes, const struct node *node)
{
    const struct node *operand = &nodes[node->a];
    if (op_infos[node->op].shape != SHAPE_COMPARE || operand->width > 64)
        return false;
    return (operand->op == OP_ZEXT ? nodes[operand->a].width : operand->width) > 1;
}

/* The comparison that a condition comes to, or NULL. C turns truth values into numbers and back. */
static const struct node *comparison_of(const struct node *nodes, expr_id expr)
{
    const struct node *node = &nodes[expr];
    while (!is_comparison(nodes, node) &&
           (node->op == OP_ZEXT || node->op == OP_XOR || node->op == OP_EQ || node->op == OP_NE))
        node = &nodes[node->a];
    return is_comparison(nodes, node) ? node : NULL;
}

/* Neighbouring floats, too, have neighbouring patterns. */
static void ask_for_steps(struct path *derived, expr_id expr, uint64_t centre, uint32_t key)
{
    const struct node node = derived->trace.nodes.items[expr];
    for (uint32_t step = 0; step < STEPS; step++) {
        const uint64_t value = (centre + step - 1) & width_mask(node.width);
        if (value != node.value)
            derivation_ask(derived, (struct constraint){value, expr, .equal = false},
                           key * STEPS + step);
    }
}

static void ask_for_boundary(struct path *derived, const struct node *nodes,
                             const struct node *node, uint32_t key)
{
    if (nodes[node->b].op == OP_CONST)
        ask_for_steps(derived, node->a, nodes[node->b].value, key);
    else if (nodes[node->a].op == OP_CONST)
        ask_for_steps(derived, node->b, nodes[node->a].value, key);
    else
        ask_for_steps(derived, derivation_add_node(derived, OP_SUB, node->a, node->b), 0, key);
}

void boundary_derive_at_decisions(struct state *state, struct path *derived,
                                  const struct path *path, const struct changed_code *code)
{
    const struct node *nodes = path->trace.nodes.items;
    size_t kept = 0;
    derivation_begin(state, derived, path);
    ARRAY_EACH(candidate, path->candidates) {
        if (candidate->branch >= state->program->branch_count ||
            !changed_code_has(code, candidate->branch))
            continue;
        while (kept < candidate->constraint)
            derivation_keep(derived, path->constraints.items[kept++]);
        const struct constraint *test = &path->constraints.items[kept];
        if (nodes[test->expr].width > 1) /* The label of a switch. */
            ask_for_steps(derived, test->expr, test->value, candidate->branch / 2);
        else if (comparison_of(nodes, test->expr))
            ask_for_boundary(derived, nodes, comparison_of(nodes, test->expr),
                             candidate->branch / 2);
    }
}

/* Whether one of the steps from `first` to `last` shows a site. Those past the end may. */
static bool passes_site(const struct trace *trace, const struct changed_code *code, size_t first,
                        size_t last)
{
    for (size_t step = first; step <= last; step++)
        if (step >= trace->path.count || changed_code_site(code, trace->path.items[step]))
            return true;
    return false;
}

/* Nothing says where a node was made, so it is known by how it looks. */
static uint32_t key_of(const struct node *nodes, const struct node *node)
{
    const uint64_t constant = nodes[node->b].op == OP_CONST ? nodes[node->b].value : 0;
    return FIRST_NODE_KEY + hash_combine(node->op, (uint32_t)constant) % NODE_KEYS;
}

/* Nodes are numbered as they are made, so each lies between two candidates. */
void boundary_derive_after_sites(struct state *state, struct path *derived, const struct path *path,
                                 const struct changed_code *code)
{
    const struct trace *trace = &path->trace;
    const struct node *nodes = trace->nodes.items;
    size_t kept = 0, step = 0;
    expr_id next = 1;
    derivation_begin(state, derived, path);
    for (uint32_t i = 0; i <= path_length(path) && path_length(derived) < MOST_QUESTIONS; i++) {
        const bool is_last = i == path_length(path);
        const size_t end = is_last ? trace->nodes.count : path_condition(path, i)->expr + 1;
        const size_t until = is_last ? SIZE_MAX : path_condition(path, i)->position;
        if (passes_site(trace, code, step, until)) {
            while (kept < (i ? path->candidates.items[i - 1].constraint + 1 : 0))
                derivation_keep(derived, path->constraints.items[kept++]);
            for (; next < end; next++)
                if (is_comparison(nodes, &nodes[next]))
                    ask_for_boundary(derived, nodes, &nodes[next], key_of(nodes, &nodes[next]));
        }
        next = (expr_id)MAX(next, end);
        step = until;
    }
}
