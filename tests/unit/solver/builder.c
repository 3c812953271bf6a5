#include "builder.h"

#include "solver/walk.h"

static ARRAY(struct node) nodes;
static ARRAY(uint128) values, trial_values;
static ARRAY(struct constraint) constraints;
static ARRAY(uint8_t) bytes, tables;
static struct length length;

void build_begin(const void *input, size_t size)
{
    nodes.count = values.count = constraints.count = tables.count = 0;
    ARRAY_PUSH(nodes, (struct node){0});
    ARRAY_PUSH(values, 0);
    ARRAY_ASSIGN(bytes, input, size);
    length = (struct length){0};
}

struct formula build_formula(void)
{
    return (struct formula){nodes.items,       tables.items, constraints.items, nodes.count,
                            constraints.count, bytes.count,  {length},          length.size > 0};
}

static uint128 evaluate(const struct node *node, const uint128 *known, const uint8_t *input)
{
    if (node->op == OP_INPUT)
        return input[node->a];
    return node_evaluate(node, width_of(node_operand(node, 0)), known[node_operand(node, 0)],
                         known[node_operand(node, 1)], known[node_operand(node, 2)], tables.items);
}

expr_id build_node(struct node node)
{
    const expr_id expr = (expr_id)nodes.count;
    ARRAY_PUSH(nodes, node);
    assert_true(node_is_valid(nodes.items, expr, (uint32_t)bytes.count, (uint32_t)tables.count));
    const uint128 value = evaluate(&node, values.items, bytes.items);
    ARRAY_PUSH(values, value);
    nodes.items[expr].value = (uint64_t)value;
    return expr;
}

uint32_t width_of(expr_id expr)
{
    return nodes.items[expr].width;
}

expr_id byte_at(uint32_t offset)
{
    return build_node((struct node){.op = OP_INPUT, .width = 8, .a = offset});
}

expr_id word_at(uint32_t offset, uint32_t size)
{
    expr_id word = byte_at(offset);
    for (uint32_t i = 1; i < size; i++)
        word = binary(OP_CONCAT, byte_at(offset + i), word);
    return word;
}

expr_id length_at(uint32_t offset, uint32_t size)
{
    const expr_id word = word_at(offset, size);
    length = (struct length){offset, size, (uint32_t)values.items[word]};
    return word;
}

expr_id constant(uint64_t value, uint32_t width)
{
    if (width > 64)
        return cast(OP_SEXT, constant(value, 64), width);
    return build_node(
        (struct node){.op = OP_CONST, .width = (uint8_t)width, .value = value & width_mask(width)});
}

expr_id cast(enum op op, expr_id a, uint32_t width)
{
    return build_node((struct node){.op = (uint8_t)op, .width = (uint8_t)width, .a = a});
}

expr_id extract(expr_id a, uint32_t from, uint32_t width)
{
    return build_node(
        (struct node){.op = OP_EXTRACT, .width = (uint8_t)width, .detail = (uint16_t)from, .a = a});
}

expr_id binary(enum op op, expr_id a, expr_id b)
{
    uint32_t width = op == OP_CONCAT ? width_of(a) + width_of(b) : width_of(a);
    if (op_infos[op].shape == SHAPE_COMPARE)
        width = 1;
    return build_node((struct node){.op = (uint8_t)op, .width = (uint8_t)width, .a = a, .b = b});
}

expr_id with(enum op op, expr_id a, uint64_t value)
{
    return binary(op, a, constant(value, width_of(a)));
}

expr_id ite(expr_id condition, expr_id a, expr_id b)
{
    return build_node(
        (struct node){.op = OP_ITE, .width = (uint8_t)width_of(a), .a = condition, .b = a, .c = b});
}

expr_id compare_floats(uint32_t orders, expr_id a, expr_id b)
{
    return build_node(
        (struct node){.op = OP_FCMP, .width = 1, .detail = (uint16_t)orders, .a = a, .b = b});
}

expr_id lookup(expr_id index, const uint8_t *table, uint32_t count)
{
    const uint32_t start = (uint32_t)tables.count;
    for (uint32_t i = 0; i < count; i++)
        ARRAY_PUSH(tables, table[i]);
    return build_node(
        (struct node){.op = OP_LOOKUP, .width = 8, .a = index, .b = start, .c = count});
}

size_t case_test(expr_id expr, uint64_t label)
{
    ARRAY_PUSH(constraints, (struct constraint){label, expr, values.items[expr] == label, false});
    return constraints.count - 1;
}

size_t branch_on(expr_id expr)
{
    return case_test(expr, (uint64_t)values.items[expr]);
}

size_t concretise(expr_id expr)
{
    const size_t index = branch_on(expr);
    constraints.items[index].soft = true;
    return index;
}

enum verdict solve_into(struct solver *solver, const struct query *query, uint8_t *model)
{
    patch changes = {0};
    const enum verdict verdict = solver_solve(solver, query, &changes);
    if (verdict == VERDICT_SAT) {
        memcpy(model, bytes.items, bytes.count);
        ARRAY_EACH(change, changes)
            model[change->offset] = change->value;
    }
    ARRAY_FREE(changes);
    return verdict;
}

bool model_answers(const struct query *query, const uint8_t *model)
{
    ARRAY_RESIZE(trial_values, nodes.count);
    trial_values.items[0] = 0;
    for (size_t i = 1; i < nodes.count; i++)
        trial_values.items[i] = evaluate(&nodes.items[i], trial_values.items, model);
    for (size_t i = 0; i <= query->negated; i++) {
        const struct constraint *constraint = &constraints.items[i];
        const bool holds =
            (trial_values.items[constraint->expr] == constraint->value) == constraint->equal;
        if (i == query->negated ? holds : !holds && !(query->relaxed && constraint->soft))
            return false;
    }
    return true;
}

int open_solver(void **state)
{
    *state = solver_create();
    return 0;
}

int close_solver(void **state)
{
    solver_destroy(*state);
    return 0;
}
