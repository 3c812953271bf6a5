#include "report/export/job.h"

#include "report/memstream.h"

#include <assert.h>

bool export_job_add(struct export_job *job, const struct kept_input *kept, const char *suffix,
                    struct memstream *buffer)
{
    assert(job->folder); /* Only a format that is a folder has files to add. */
    const char *inner = strchr(kept->name, '/');
    char *name = memory_format("%s%s%s", kept->is_test ? "test-" : "",
                               inner ? inner + 1 : kept->name, suffix);
    for (char *slash = name; (slash = strchr(slash, '/'));)
        *slash = '-';
    const bool ok = memstream_save(buffer, job->folder, name, job->err);
    job->count++;
    free(name);
    return ok;
}
