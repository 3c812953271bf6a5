/* Makes an input smaller and plainer, for as long as it keeps some property. */
#pragma once

#include "input/input.h"

struct property {
    bool (*holds)(void *context, const struct input *input);
    void *context;
};

/* `input` must have the property. At most `attempts` others are tried; false if they ran out. */
bool shrink(struct input *input, const struct layout *layout, struct property property,
            uint32_t attempts);
