/* Rules that are learned from a short first campaign. None replaces one that the user has given. */
#pragma once

#include "unit/rig.h"

/* A failure that no later run can have, since a rule now forbids the argument. */
struct lesson {
    bool is_null; /* Or else a number. */
    const struct api_function *function;
    const struct parameter *parameter;
    struct script script;
};

struct lessons {
    struct api *api;
    sequence_array
        seeds; /* The starters, the campaign's inputs, and those with a null that passed. */
    ARRAY(struct lesson) crashes;
};

/* Lets each pointer be null. A harness that is built then can try each. */
void lessons_allow_nulls(struct api *api);

/* `out` is the campaign's folder, and the rig's harness allows nulls. Afterwards the rules are new,
 * and it no longer fits them. */
void lessons_learn(struct lessons *lessons, struct rig *rig, const char *out);
void lessons_free(struct lessons *lessons);
