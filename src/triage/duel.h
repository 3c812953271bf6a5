/* The two builds, run in turn on one input. */
#pragma once

#include "reference/blame.h"
#include "reference/contrast.h"

/* Set the first three. Each program starts when it is first needed. */
struct duel {
    const struct command *command;
    const struct program *program;
    const struct reference *reference;
    struct command launched[BUILD_COUNT];
    struct target *targets[2][BUILD_COUNT]; /* Launched, and quick. */
    struct fast_batch batches[BUILD_COUNT][MOST_SAMPLES];
    struct samples samples; /* Of the latest input. */
};

struct duel_terms {
    bool is_quick; /* Our builds run under their own servers. Only then do they have hits. */
    size_t samples;
    struct limits limits;
};

/* Takes samples, until there are enough or they have no contrast. Gives how many contrasts are then
 * in `found`, which has room for `most`, or -1 if a build can no longer be run. */
ptrdiff_t duel_fight(struct duel *duel, const struct input *input, struct duel_terms terms,
                     struct contrast *found, size_t most, struct error *err);

/* True if either build met a limit in the latest. */
bool duel_ran_away(const struct duel *duel);
void duel_free(struct duel *duel);
