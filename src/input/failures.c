#include "input/failures.h"

struct failure_plan input_failures(const struct input *input, const struct layout *layout)
{
    const struct source *source = layout_failures(layout);
    struct failure_plan plan = {0};
    if (source)
        failure_plan_read(&plan, input_bytes(input, source), input_length(input, source));
    return plan;
}

char *failure_text(const struct failure *failure)
{
    const bool says_manner = failure->kind != FAILURE_alloc;
    return memory_format("%s %u%s%s%s", failure_kind_name(failure->kind), failure->ordinal,
                         failure->lasts ? "+" : "", says_manner ? " " : "",
                         says_manner ? failure_manner_name(failure->manner) : "");
}

void input_set_failures(struct input *input, const struct layout *layout,
                        const struct failure_plan *plan)
{
    char text[FAILURES_SIZE] = "", *end = text;
    for (uint32_t i = 0; i < plan->count; i++) {
        char *line = failure_text(&plan->items[i]);
        end = stpcpy(stpcpy(end, line), "\n");
        free(line);
    }
    input_set(input, layout_failures(layout), (const uint8_t *)text, (size_t)(end - text));
}
