/* Checks that traces tell the truth. Usage: audit PROGRAM ROUNDS
 *
 * The program uses audit.h. It is run on zeros, and then on one small change after another.
 *
 * Every node of every trace must evaluate to the value that the run recorded. That shows what was
 * recorded to be right, but not to be all. So each trace must also predict the next run, up to the
 * first condition that the change breaks: the branches that it takes, and the values that it
 * observes. A shadow that was dropped leaves a constant there, and the prediction fails. */
#include "exec/target.h"

#include <inttypes.h>
#include <stdio.h>

enum { BRANCH_LIMIT = 200000, MAX_CHANGES = 3 };

struct audit {
    struct trace before, after;
    ARRAY(uint128) values; /* Of a trace's nodes. */
    uint64_t nodes, wrong_nodes, predictions, wrong_predictions;
};

static struct layout layout;
static const struct source *const variables = layout.sources; /* There is no other. */

static void evaluate(struct audit *audit, const struct trace *trace, const struct input *input)
{
    ARRAY_RESIZE(audit->values, trace->nodes.count);
    uint128 *values = audit->values.items;
    values[0] = 0;
    for (size_t i = 1; i < trace->nodes.count; i++) {
        const struct node *node = &trace->nodes.items[i];
        const uint32_t count = op_infos[node->op].operands;
        const expr_id a = count > 0 ? node->a : 0, b = count > 1 ? node->b : 0;
        values[i] = node->op == OP_INPUT
                        ? input_bytes(input, variables)[node->a]
                        : node_evaluate(node, trace->nodes.items[a].width, values[a], values[b],
                                        values[count > 2 ? node->c : 0], trace->tables.items);
    }
}

static void check_nodes(struct audit *audit, const struct trace *trace)
{
    evaluate(audit, trace, &trace->input);
    for (size_t i = 1; i < trace->nodes.count; i++) {
        const struct node *node = &trace->nodes.items[i];
        const uint64_t value = (uint64_t)audit->values.items[i];
        if (value != node->value && !audit->wrong_nodes++)
            fprintf(stderr, "%s of %u bits is %#" PRIx64 ", but the run saw %#" PRIx64 "\n",
                    op_infos[node->op].name, node->width, value, node->value);
    }
    audit->nodes += trace->nodes.count - 1;
}

static bool is_observation(const struct trace *trace, const struct condition *condition)
{
    return condition->kind == CONDITION_BRANCH && trace->nodes.items[condition->expr].width == 64;
}

/* The first observation from `*index` on, or NULL. */
static const struct condition *next_observation(const struct trace *trace, size_t *index)
{
    while (*index < trace->conditions.count)
        if (is_observation(trace, &trace->conditions.items[(*index)++]))
            return &trace->conditions.items[*index - 1];
    return NULL;
}

static void check_predictions(struct audit *audit)
{
    const struct trace *before = &audit->before, *after = &audit->after;
    evaluate(audit, before, &after->input);
    size_t index = 0, number = 0;
    ARRAY_EACH(condition, before->conditions) {
        const uint64_t predicted = (uint64_t)audit->values.items[condition->expr];
        if (!is_observation(before, condition)) {
            if (predicted != before->nodes.items[condition->expr].value)
                return;
            continue;
        }
        const struct condition *seen = next_observation(after, &index);
        const bool is_right = seen && seen->history == condition->history &&
                              after->nodes.items[seen->expr].value == predicted;
        if (!is_right && !audit->wrong_predictions++)
            fprintf(stderr, "observation %zu is not as predicted\n", number);
        audit->predictions++;
        number++;
    }
}

static void change(struct input *input, struct random *random)
{
    static const uint8_t edges[] = {0, 0, 1, 0x7f, 0x80, 0xff, 0xff};
    for (uint64_t left = 1 + random_next(random) % MAX_CHANGES; left; left--) {
        const uint64_t kind = random_next(random) % (2 * LENGTH(edges));
        const size_t position = random_next(random) % input_length(input, variables);
        const uint8_t byte = kind < LENGTH(edges) ? edges[kind] : (uint8_t)random_next(random);
        input_replace(input, variables, position, 1, &byte, 1);
    }
}

static bool run_rounds(struct audit *audit, struct target *target, uint64_t rounds,
                       struct error *err)
{
    struct random random = {1};
    struct input input = {0};
    input_clear(&input, &layout);
    bool ok = target_run(target, &input, 0, &audit->before, err);
    const size_t size = ok ? input_length(&audit->before.input, variables) : 0;
    ok = ok && (size || FAIL(err, "the program marks no variable"));
    input_insert(&input, variables, 0, size, 0);
    for (uint64_t round = 0; ok && round < rounds; round++) {
        if (!(ok = target_run(target, &input, 0, &audit->after, err)))
            break;
        check_nodes(audit, &audit->after);
        if (round && !audit->before.truncated && !audit->after.truncated)
            check_predictions(audit);
        if (!round || audit->after.outcome == OUTCOME_EXIT)
            trace_copy(&audit->before, &audit->after);
        ARRAY_ASSIGN(input, audit->before.input.items, audit->before.input.count);
        change(&input, &random);
    }
    ARRAY_FREE(input);
    return ok;
}

int main(int argc, char **argv)
{
    layout_init(&layout);
    if (argc != 3) {
        fputs("usage: audit PROGRAM ROUNDS\n", stderr);
        return 2;
    }
    struct command command = {.argv = (const char *[]){argv[1], NULL}, .limits = DEFAULT_LIMITS};
    command.limits.branches = BRANCH_LIMIT;
    layout_init(&command.layout);
    static struct audit audit;
    struct error err;
    struct target *target = target_open(&command, NULL, &err);
    const bool ok = target && run_rounds(&audit, target, strtoull(argv[2], NULL, 10), &err);
    if (target)
        target_close(target);
    if (!ok) {
        fprintf(stderr, "audit: %s\n", err.message);
        return 2;
    }
    printf("{\"nodes\": %" PRIu64 ", \"wrong_nodes\": %" PRIu64 ", \"predictions\": %" PRIu64
           ", \"wrong_predictions\": %" PRIu64 "}\n",
           audit.nodes, audit.wrong_nodes, audit.predictions, audit.wrong_predictions);
    return audit.wrong_nodes || audit.wrong_predictions;
}
