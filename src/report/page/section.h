/* What the sections of the page share. Each writes whole elements, or nothing if it has nothing to
 * tell. */
#pragma once

#include "base/label.h"
#include "report/listing.h"
#include "report/reasons.h"

struct page {
    FILE *out;
    struct report_model *report;
    struct listing listing;
    struct reasons reasons;
};

static inline double share_percent(struct share share)
{
    return share.total ? 100.0 * (double)share.covered / (double)share.total : 100;
}
