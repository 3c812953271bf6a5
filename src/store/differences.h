/* The inputs on which the old build behaves otherwise: one for each cause. They lie in folders like
 * those of findings, and the database does not know them. */
#pragma once

#include "store/publication.h"

/* True if it has one that stands for this. */
bool differences_have(struct store *store, const struct diagnosis *diagnosis);
/* Unless it has. `found` is the input before it was minimised. */
bool differences_keep(struct store *store, const struct layout *layout, const struct input *found,
                      const struct finding *difference, struct error *err);

/* Adds the fields of a campaign's JSON that tell of them. */
void differences_describe(struct store *store, json_t *overview);
