#include "corpus/comparison.h"

#include "corpus/tuning.h"

/* Fills the offset, the letter, and whether it matched. False if the condition is no such test. */
static bool read_test(const struct program *program, const struct trace *trace, size_t index,
                      struct comparison_step *step)
{
    const struct condition *condition = &trace->conditions.items[index];
    const struct node *nodes = trace->nodes.items, *test = &nodes[condition->expr];
    if (condition->kind != CONDITION_BRANCH || condition->branch >= program->branch_count ||
        (test->op != OP_EQ && test->op != OP_NE) || nodes[test->b].op != OP_CONST)
        return false;
    const struct node *byte = &nodes[test->a];
    if (byte->op == OP_ZEXT || byte->op == OP_SEXT)
        byte = &nodes[byte->a];
    step->offset = byte->a;
    step->letter = (uint8_t)nodes[test->b].value;
    step->matched = byte->value == step->letter;
    return byte->op == OP_INPUT;
}

static uint32_t decision_at(const struct trace *trace, size_t index)
{
    return (uint32_t)trace->conditions.items[index].branch / 2;
}

static bool goes_on(const struct program *program, const struct trace *trace,
                    const struct comparison_step *step)
{
    const size_t next = step->next;
    struct comparison_step after;
    return step->matched && next < trace->conditions.count &&
           decision_at(trace, next) == decision_at(trace, next - 1) &&
           read_test(program, trace, next, &after) && after.offset > step->offset;
}

bool comparison_next(const struct program *program, const struct trace *trace,
                     struct comparison_step *step)
{
    step->place = step->next && !step->is_last ? step->place + 1 : 0;
    const uint8_t previous = step->letter;
    size_t index = step->next;
    while (index < trace->conditions.count && !read_test(program, trace, index, step))
        index++;
    if (index == trace->conditions.count)
        return false;
    if (step->place < FIRST_RUN_PLACE || step->letter != previous) {
        const uint32_t before = step->place ? step->key : decision_at(trace, index);
        step->key = before * 0x9e3779b1 + step->letter + 1;
    }
    step->next = index + 1;
    step->is_last = !goes_on(program, trace, step);
    return true;
}
