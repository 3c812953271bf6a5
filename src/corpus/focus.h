/* Feedback for testing a change. To reach it is not enough: what it does must also show. So a run
 * that has been through a site of the change is novel if it takes a branch that no such run has.
 * The same holds, apart, for one on which the old build goes another way. */
#pragma once

#include "corpus/feedback.h"
#include "exec/batch.h"
#include "program/changed_code.h"

/* Set `code`, or leave it NULL. */
struct focus {
    const struct changed_code *code;
    uint64_t *runs;        /* That have been counted for each site. */
    index_array seeded[2]; /* The feedback that has a seed: of runs that agree, and that part. */
};

/* Appends the feedback of a run to `list`. */
void focus_list(struct focus *focus, const struct program *program, struct hit_list hits,
                bool has_parted, index_array *list);

/* Hears that some has got its first seed. */
void focus_add_seeded(struct focus *focus, uint32_t feedback);
void focus_free(struct focus *focus);
