/* Few sets that have all the members that any has. The smallest cover is hard to find, and the
 * greedy one is near it. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>

struct cover_set {
    index_array members; /* Each once. They must not change while it is chosen. */
    bool is_chosen;
};

struct cover {
    ARRAY(struct cover_set) sets;
    uint32_t *holders; /* For each member, how many of the chosen sets have it. */
};

/* Members are below `limit`. */
void cover_init(struct cover *cover, size_t limit);
void cover_free(struct cover *cover);

void cover_set_chosen(struct cover *cover, size_t set, bool is_chosen);
/* Adds to the chosen sets the one that adds most, until none adds any. */
void cover_greedily(struct cover *cover);
/* Of the first `count` sets, drops each that the other chosen ones have made needless. */
void cover_prune(struct cover *cover, size_t count);
/* Replaces `members` with those that only this chosen set has. */
void cover_list_own(const struct cover *cover, size_t set, index_array *members);
