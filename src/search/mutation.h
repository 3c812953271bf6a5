/* Cheap random edits of an input. They make what no negation can: the same text in another place,
 * twice, or joined to another input's. */
#pragma once

#include "search/state.h"

/* Set the first three; the rest starts as zeros. */
struct mutator {
    struct state *state;
    /* The bytes of `source` in some other input, which `donors` has. */
    const uint8_t *(*borrow)(void *donors, const struct source *source, size_t *length);
    void *donors;
    byte_array text; /* The source that is being edited. */
    size_t capacity;
    byte_array piece; /* What goes into it. */
};

void mutation_apply(struct mutator *mutator, byte_array *input);
void mutation_free(struct mutator *mutator);
