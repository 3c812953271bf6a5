/* A change to a program, in terms of its branches. */
#pragma once

#include "base/bitset.h"
#include "program/goal.h"

/* All zeros stands for a change that is not known. */
struct changed_code {
    bool is_known;
    /* The goals of the changed lines. Those that are alike are one, and one may be empty. */
    goal_array sites;
    index_array branches; /* Those of the decisions on changed lines. */
    index_array near;     /* Those of the sites, and of the functions that have a changed line. */
    ARRAY(struct source_line) places; /* The first line of each site. Other ranks have none. */

    /* changed_code_index derives these, for each branch. */
    uint32_t *site_of; /* From 1: the narrowest site that it shows to have run; else the empty one,
                          or 0. */
    uint64_t *is_changed; /* The two lists, as bitsets. */
    uint64_t *is_near;
};

void changed_code_locate(struct changed_code *code, const struct program *program,
                         const struct source_map *sources, const struct source_line *lines,
                         size_t count);
/* For one whose sites and lists have come from elsewhere. */
void changed_code_index(struct changed_code *code, const struct program *program);
void changed_code_free(struct changed_code *code);

static inline uint32_t changed_code_site(const struct changed_code *code, uint32_t branch)
{
    return code->site_of ? code->site_of[branch] : 0;
}

static inline bool changed_code_has(const struct changed_code *code, uint32_t branch)
{
    return code->is_changed && bitset_has(code->is_changed, branch);
}

/* False only if a run can take `branch` and be untouched by the change. */
static inline bool changed_code_is_near(const struct changed_code *code, uint32_t branch)
{
    return !code->is_near || bitset_has(code->is_near, branch);
}
