/* From a trace to a formula. Most conditions give one constraint; a switch, which the trace records
 * once, gives one for each test that it made. The program could write to its trace, so a condition
 * that contradicts itself is left out. */
#include "concolic/path.h"

#include "concolic/tuning.h"
#include "input/image.h"

static inline void add_constraint(struct path *path, expr_id expr, uint64_t value, bool equal,
                                  bool soft)
{
    if (soft && path->first_soft == SIZE_MAX)
        path->first_soft = path->constraints.count;
    ARRAY_PUSH(path->constraints, (struct constraint){value, expr, equal, soft});
}

/* Its constraint is the next to be added. */
static inline void add_candidate(struct path *path, uint32_t condition, uint32_t branch)
{
    ARRAY_PUSH(path->candidates,
               (struct candidate){branch, (uint32_t)path->constraints.count, condition});
}

static void add_switch(struct path *path, const struct program *program, uint32_t index)
{
    const struct condition *condition = &path->trace.conditions.items[index];
    const struct node *node = &path->trace.nodes.items[condition->expr];
    const uint64_t mask = width_mask(node->width);
    const uint32_t last = condition->branch;
    for (uint32_t test = program_first_test(program, last); test <= (last | 1); test += 2) {
        const uint32_t branch = MIN(test, last);
        const uint64_t label = program_decision(program, branch)->label & mask;
        const bool matches = branch % 2 == 0;
        if (matches != ((node->value & mask) == label))
            return;
        add_candidate(path, index, branch);
        add_constraint(path, condition->expr, label, matches, false);
    }
}

static void add_condition(struct path *path, const struct program *program, uint32_t index)
{
    const struct condition *condition = &path->trace.conditions.items[index];
    const struct node *node = &path->trace.nodes.items[condition->expr];
    if (!condition->expr || node->width > 64)
        return;
    const bool is_hidden = condition->branch >= program->branch_count;
    const bool is_branch = condition->kind == CONDITION_BRANCH;
    const bool is_concretisation = condition->kind == CONDITION_CONCRETISATION && is_hidden;
    if (is_branch && !is_hidden && program_decision(program, condition->branch)->case_position) {
        add_switch(path, program, index);
        return;
    }
    if (is_branch && node->width != 1)
        return;
    if (is_branch || is_concretisation)
        add_candidate(path, index, condition->branch);
    add_constraint(path, condition->expr, node->value & width_mask(node->width), true,
                   condition->is_soft || condition->kind == CONDITION_CONCRETISATION ||
                       condition->kind == CONDITION_PREFERENCE);
}

void path_build(struct path *path, const struct program *program, const struct layout *layout)
{
    path->layout = layout;
    path->constraints.count = path->candidates.count = 0;
    path->first_soft = SIZE_MAX;
    uint32_t index = 0;
    while (index < path->trace.conditions.count && path->constraints.count < MAX_CONSTRAINTS)
        add_condition(path, program, index++);
    path->trace.truncated |= index < path->trace.conditions.count;
}

void path_swap(struct path *a, struct path *b)
{
    SWAP(*a, *b);
}

void path_free(struct path *path)
{
    trace_free(&path->trace);
    ARRAY_FREE(path->constraints);
    ARRAY_FREE(path->candidates);
}

#define IS_ROOMY(array)                                        \
    ((array).capacity * sizeof *(array).items > ROOMY_BYTES && \
     (array).capacity > ROOMY_FACTOR * (array).count)

void path_free_if_roomy(struct path *path)
{
    const struct trace *trace = &path->trace;
    if (IS_ROOMY(trace->nodes) || IS_ROOMY(trace->path) || IS_ROOMY(path->constraints))
        path_free(path);
}

struct formula path_formula(const struct path *path)
{
    struct formula formula = {
        .nodes = path->trace.nodes.items,
        .node_count = path->trace.nodes.count,
        .tables = path->trace.tables.items,
        .constraints = path->constraints.items,
        .constraint_count = path->constraints.count,
        .input_size = image_size(&path->trace.input, path->layout),
    };
    _Static_assert((int)MAX_LENGTHS >= MAX_SOURCES, "any source may have a length");
    LAYOUT_EACH(source, path->layout)
        if (source->length_size)
            formula.lengths[formula.length_count++] =
                (struct length){source->offset + source->capacity, source->length_size,
                                (uint32_t)input_length(&path->trace.input, source)};
    return formula;
}

void path_solution(const struct path *path, const patch *model, struct input *input)
{
    input_copy(input, &path->trace.input);
    image_patch(input, path->layout, model);
}
