/* The boundary values of a comparison: its operands are equal, or one apart. */
#pragma once

#include "concolic/derivation.h"
#include "program/changed_code.h"

/* Derives a path that asks for them, wherever `path` comes to a changed decision. */
void boundary_derive_at_decisions(struct state *state, struct path *derived,
                                  const struct path *path, const struct changed_code *code);

/* The same for any comparison that it makes from a site of the change up to its next condition.
 * That takes in those that decide nothing themselves, as in `return n < limit`, and the first use
 * of a changed value. The trace must have all its steps. */
void boundary_derive_after_sites(struct state *state, struct path *derived, const struct path *path,
                                 const struct changed_code *code);
