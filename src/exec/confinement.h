/* Keeps the program from changing anything outside its scratch folder, with whatever the kernel
 * has. docs/confinement.md says which mechanism enforces what. */
#pragma once

#include "exec/scratch.h"

struct confinement {
    bool is_on;
    bool has_namespaces;
    bool has_overlays;
    int32_t landlock; /* Its version, or 0. */
};

struct confinement confinement_for(const struct command *command);

/* The two steps of the process that is about to become the program, in the namespaces if there are
 * any. The first sends its overlays to `socket`. After the second it is in its working folder. */
bool confinement_mount(struct confinement confinement, struct scratch *scratch, int32_t socket,
                       struct error *err);
bool confinement_apply(struct confinement confinement, const struct scratch *scratch,
                       struct error *err);

/* What this kernel cannot enforce, in a line for the user, or NULL if it can enforce it all. */
const char *confinement_gaps(void);
