/* Whether a finding is the library's fault, or its caller's. */
#pragma once

#include "unit/rig.h"

struct verdict {
    struct script script; /* Of the reduced input. */
    bool passes;          /* It does not fail under the present rules. */
    const char *misuse;   /* What the caller may have done wrong, or NULL. */
    /* With a null argument that it needs, the call and the parameter; else NULL. */
    const struct script_call *null_call;
    uint32_t null_parameter;
    /* If a number looks like the length of an array that was overrun, these two parameters of the
     * last call; else UNIT_NONE. */
    int32_t number, array;
    struct parameter *stray; /* A length that goes with no argument, or NULL. */
    struct parameter *huge;  /* One whose argument is out of all proportion, or NULL. */
};

/* For the finding in `folder`, whose FINDING_FILE is `finding`. Free its script afterwards. */
struct verdict verdict_reach(struct rig *rig, const char *folder, const json_t *finding);

/* Reduces an input for as long as it fails as it does. The rig's latest run is then a clean one. */
void verdict_reduce(struct rig *rig, byte_array *bytes);
