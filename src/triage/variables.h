/* The marked variables of an examined run. */
#pragma once

#include "exec/target.h"
#include "triage/symbols.h"

/* Where each of the latest traced run's ends in its source. */
void variables_list_ends(const struct target *target, index_array *ends);

/* Gives the diagnosis their names, types and values. */
void variables_describe(struct diagnosis *diagnosis, const struct target *target,
                        const struct input *input, const struct layout *layout,
                        struct symbols *symbols);
