/* Cheap random edits of an input. They make what no negation can: the same text in another place,
 * twice, or joined to another input's. */
#pragma once

#include "corpus/anchor.h"
#include "concolic/state.h"

/* The bytes of one source of an input. */
struct text {
    const uint8_t *bytes;
    size_t length;
    uint32_t anchor; /* The input's; see anchor.h. */
};

/* Set the first three; the rest starts as zeros. */
struct mutator {
    struct state *state;
    struct text (*borrow)(void *donors, const struct source *source); /* From some other input. */
    void *donors;
    byte_array text; /* The source that is being edited. */
    size_t capacity;
    size_t anchor;    /* In `text`, or beyond it. */
    byte_array piece; /* What goes into it. */
};

void mutation_apply(struct mutator *mutator, byte_array *input, uint32_t anchor);
void mutation_free(struct mutator *mutator);
