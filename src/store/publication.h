/* Puts an input into the output folder, so that it appears whole or not at all. */
#pragma once

#include "store/finding.h"
#include "store/store.h"

#define PUBLICATION_ORIGINAL "original"

struct publication {
    const struct store *store;
    const struct layout *layout;
    const char *name; /* Of its folder, in the store. */
};

/* With a finding, which may be NULL, `input` is kept as its original if the two differ. */
bool publication_make(struct publication publication, const struct input *input,
                      const struct finding *finding, struct error *err);
/* Replaces a finding's files. Its former input, `old`, becomes the original unless it has one. */
bool publication_revise(struct publication publication, const struct input *old,
                        const struct finding *finding, struct error *err);
/* True if the program would get the same from the folder as from `input`. */
bool publication_holds(struct publication publication, const struct input *input);

bool publication_has_original(const struct input *input, const struct finding *finding);
