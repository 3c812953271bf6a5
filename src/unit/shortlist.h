/* The fewest sequences that keep the coverage, each reduced and named. */
#pragma once

#include "unit/rig.h"

struct unit_test {
    char *name;
    struct script script;
    index_array branches;
    bool is_last;    /* It may set globals. */
    bool is_dropped; /* It failed where it was compiled. */
};

typedef ARRAY(struct unit_test) test_array;

void shortlist_make(test_array *tests, struct rig *rig, const sequence_array *sequences);
/* Of those that are not dropped. */
uint32_t shortlist_count_branches(const test_array *tests, uint32_t branch_count);
void shortlist_free(test_array *tests);
