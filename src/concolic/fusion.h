/* Brings expressions of another build's trace into a derived path. */
#pragma once

#include "concolic/derivation.h"

typedef ARRAY(uint64_t) hash_array;

/* For each node, a hash of what it computes, which is the same in another build. Where they lie
 * differs between builds, so an address counts only by its place in its page. */
void fusion_hash(const struct trace *trace, hash_array *hashes);

/* All zeros is ready for use. */
struct fusion {
    struct map known;       /* The hash of a node of the derived path -> that node. */
    ARRAY(expr_id) adopted; /* For each of the other trace's, its node there, or 0. */
    ARRAY(expr_id) pending;
    struct path *derived;
    const struct trace *other;
    uint32_t first_table; /* Where the other's tables have gone. */
};

/* The two have had one input. */
void fusion_begin(struct fusion *fusion, struct path *derived, const struct trace *other);
/* The node for one of the other's. What the two have in common is shared. */
expr_id fusion_adopt(struct fusion *fusion, expr_id expr);
void fusion_free(struct fusion *fusion);
