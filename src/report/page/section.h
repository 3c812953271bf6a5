/* What the sections of the page share. Each writes whole elements, or nothing if it has nothing to
 * tell. */
#pragma once

#include "base/label.h"
#include "report/advice.h"
#include "report/bugs.h"

struct page {
    FILE *out;
    struct report_model *report;
    struct listing listing;
    struct reasons reasons;
    struct blockers blockers;
    json_t *advice;
    bug_array bugs;
};

static inline struct label count_at(const json_t *object, const char *key)
{
    return label_count((uint64_t)json_number_at(object, key));
}

static inline double share_percent(struct share share)
{
    return share.total ? 100.0 * (double)share.covered / (double)share.total : 100;
}
