/* What the branches of the two builds say of why they differ on an input. */
#pragma once

#include "program/changed_code.h"
#include "reference/reference.h"

struct blame {
    uint32_t site;   /* Of the change, from 1; 0 if no one stands out. */
    bool is_cause;   /* Else the new build has only run it. The builds decide otherwise... */
    uint32_t branch; /* ...here. */
    uint64_t hash;   /* Of that decision, or else of all the changed code that it has run. */
};

/* An ordinary build has no hits. */
struct blame blame_of(const struct reference *reference, const struct changed_code *code,
                      struct hit_list old, struct hit_list new);

/* True if they have not taken the branches that both have equally often. The reference is ours. */
bool blame_have_parted(const struct reference *reference, struct hit_list old, struct hit_list new);

/* False only if a run with these hits is untouched by the change. */
bool blame_is_near(const struct changed_code *code, struct hit_list new);
