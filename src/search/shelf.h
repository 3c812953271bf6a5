/* Executions put aside for later, by the strategies that come back to earlier paths.
 *
 * The shelf keeps what the solver needs of each, up to a budget. Beyond that it keeps only the
 * input, and runs it again when the path is wanted. */
#pragma once

#include "search/state.h"

enum { SHELF_BUDGET = 96 << 20 };

struct shelved;

struct shelf {
    struct state *state;
    size_t room;      /* The bytes that are left of its budget. */
    struct path path; /* The one last fetched. */
    const struct shelved *fetched;
    /* Of each trace, also `covered`, `counts`, and the steps of `path` that contexts read. Its
     * other steps come back unset. */
    bool keeps_branches;
};

void shelf_init(struct shelf *shelf, struct state *state, size_t budget);
/* All that was put must have been dropped. */
void shelf_free(struct shelf *shelf);

struct shelved *shelf_put(struct shelf *shelf, const struct path *path);
void shelf_drop(struct shelf *shelf, struct shelved *item);

const byte_array *shelf_input(const struct shelved *item);
/* The path, until the next fetch. Of its trace only the input, the expressions, the conditions and
 * any kept branches are there. If the program does not repeat itself, it may differ from the one
 * that was put. */
const struct path *shelf_fetch(struct shelf *shelf, const struct shelved *item);
/* The same, but swapped into `path`. */
void shelf_take(struct shelf *shelf, const struct shelved *item, struct path *path);
