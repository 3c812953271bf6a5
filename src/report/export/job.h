/* What the writers of all formats have in common. */
#pragma once

#include "report/export/formats.h"
#include "report/memstream.h"
#include "report/model.h"

struct export_job {
    struct report_model *report;
    const char *part;   /* Of the campaign, or "". */
    const char *suite;  /* The one that `folder` will be added to, or NULL. */
    FILE *out;          /* For a format that is a file... */
    const char *folder; /* ...and for one that is a folder. */
    size_t count;
    struct error *err;
};

typedef bool export_writer(struct export_job *job);

/* Closes a memstream, and saves it as test-000012SUFFIX or crash-001SUFFIX. */
bool export_job_add(struct export_job *job, const struct kept_input *kept, const char *suffix,
                    struct memstream *buffer);
