#include "corpus/comparison.h"

/* From this place in a row, a letter that repeats keeps its key: that is a run, as of spaces. */
enum { FIRST_RUN_PLACE = 16 };

/* Fills the offset, the letter, and whether it matched. False if the condition is no such test. */
static bool read_test(const struct program *program, const struct trace *trace, size_t index,
                      struct spelling *spelling)
{
    const struct condition *condition = &trace->conditions.items[index];
    const struct node *nodes = trace->nodes.items, *test = &nodes[condition->expr];
    if (condition->kind != CONDITION_BRANCH || condition->branch >= program->branch_count ||
        (test->op != OP_EQ && test->op != OP_NE) || nodes[test->b].op != OP_CONST)
        return false;
    const struct node *byte = &nodes[test->a];
    if (byte->op == OP_ZEXT || byte->op == OP_SEXT)
        byte = &nodes[byte->a];
    spelling->offset = byte->a;
    spelling->letter = (uint8_t)nodes[test->b].value;
    spelling->matched = byte->value == spelling->letter;
    return byte->op == OP_INPUT;
}

static uint32_t decision_at(const struct trace *trace, size_t index)
{
    return trace->conditions.items[index].branch / 2;
}

static bool goes_on(const struct program *program, const struct trace *trace,
                    const struct spelling *spelling)
{
    const size_t next = spelling->next;
    struct spelling after;
    return spelling->matched && next < trace->conditions.count &&
           decision_at(trace, next) == decision_at(trace, next - 1) &&
           read_test(program, trace, next, &after) && after.offset > spelling->offset;
}

bool comparison_next(const struct program *program, const struct trace *trace,
                   struct spelling *spelling)
{
    spelling->place = spelling->next && !spelling->is_last ? spelling->place + 1 : 0;
    const uint8_t previous = spelling->letter;
    size_t index = spelling->next;
    while (index < trace->conditions.count && !read_test(program, trace, index, spelling))
        index++;
    if (index == trace->conditions.count)
        return false;
    if (spelling->place < FIRST_RUN_PLACE || spelling->letter != previous) {
        const uint32_t before = spelling->place ? spelling->key : decision_at(trace, index);
        spelling->key = before * 0x9e3779b1 + spelling->letter + 1;
    }
    spelling->next = index + 1;
    spelling->is_last = !goes_on(program, trace, spelling);
    return true;
}
