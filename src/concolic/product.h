/* The paths of two builds on one input, as one formula. That asks for inputs on which they
 * disagree, as in shadow symbolic execution (Palikareva, Kuchta and Cadar, 2016). */
#pragma once

#include "concolic/fusion.h"

/* A condition that only one of the two paths has. */
struct lone_test {
    uint32_t candidate;
    uint32_t gap; /* How many constraints of the new path come before the row that it is in. */
};

struct product_side {
    const struct program *program;
    struct path path; /* The caller fills it. */
    hash_array hashes;
    struct map constraints; /* The hash of each -> its index. */
    ARRAY(struct lone_test) lone;
};

/* Set the two programs. */
struct product {
    struct product_side old, new;
    struct fusion fusion;
};

/* Finds what the two paths do not share. */
void product_match(struct product *product);

/* Then derives a path that asks for one build to keep to its own, and for the other to leave it.
 * Where the new build keeps to it, that also asks for outputs to differ. */
void product_derive(struct product *product, struct state *state, struct path *derived,
                    bool new_leaves);

void product_free(struct product *product);
