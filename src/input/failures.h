/* The part of an input that says which calls fail. */
#pragma once

#include "input/input.h"
#include "protocol/failures.h"

/* It is empty if the layout has no such part. */
struct failure_plan input_failures(const struct input *input, const struct layout *layout);
void input_set_failures(struct input *input, const struct layout *layout,
                        const struct failure_plan *plan);

/* As a line of a plan, without its end. The caller frees it. */
char *failure_text(const struct failure *failure);

static inline bool input_has_failures(const struct input *input, const struct layout *layout)
{
    return layout_failures(layout) && input_length(input, layout_failures(layout));
}
