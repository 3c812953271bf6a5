/* From a script to statements of C. */
#pragma once

#include "unit/script.h"
#include "unit/stubs.h"

#define RENDER_FAIL_CALLS "pathsmith_fail_calls" /* The injector's. */

/* Where an assertion starts in the output. */
struct assertion {
    size_t offset;
    struct fact *fact;
};

struct rendering {
    FILE *out;
    const struct api *api;
    bool asserts; /* Else it is a finding: nothing is checked, and no array has a byte to spare. */
    stub_array stubs;
    ARRAY(struct assertion) assertions;
};

void render_script(struct rendering *rendering, const struct script *script);
