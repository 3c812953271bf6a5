/* The boundary values of a comparison: its operands are equal, or one apart. */
#pragma once

#include "concolic/derivation.h"
#include "program/changed_code.h"

/* Derives a path that asks for them, wherever `path` makes a changed comparison. */
void boundary_derive(struct state *state, struct path *derived, const struct path *path,
                     const struct changed_code *code);
