/* Makes an input smaller and plainer, for as long as it keeps some property. */
#pragma once

#include "input/input.h"

struct property {
    bool (*holds)(void *context, const struct input *input);
    void *context;
    /* These two may be NULL. The first changes an input that has just been found to lack the
     * property, so that its failures meet the same calls as before; false if they do already. */
    bool (*refit)(void *context, struct input *input);
    const index_array *variable_ends; /* Of the latest input that had it. */
};

/* `input` must have the property. At most `attempts` others are tried; false if they ran out. */
bool shrink(struct input *input, const struct layout *layout, struct property property,
            uint32_t attempts);
