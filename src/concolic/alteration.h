/* Changes to the input bytes on which a solution does not depend. */
#pragma once

#include "concolic/state.h"

enum alteration {
    ALTER_REDRAW = 1, /* Give them fresh random values. */
    ALTER_CUT = 2,    /* End the source soon after the last byte that does matter. */
    ALTER_SHIFT = 4,  /* Let the bytes that the solution replaced follow that one. */
};

/* Room to work in. All zeros is ready for use. */
struct scrambler {
    ARRAY(bool) used_nodes;
    ARRAY(uint16_t) uses; /* For each byte: free, used, or one value that it must not have. */
    byte_array solution;
};

/* `input` negates `candidate`. Makes `alterations` to what no constraint up to there mentions. */
void scramble(struct scrambler *scrambler, struct state *state, const struct path *path,
              uint32_t candidate, uint32_t alterations, byte_array *input);
void scramble_free(struct scrambler *scrambler);
