/* What the next campaign should start from. Unlike a fuzzer's corpus, it has every source of an
 * input, and those that went wrong or showed a difference. */
#include "report/export/cover.h"
#include "report/export/job.h"
#include "store/finding.h"

static bool add_seed(struct export_job *job, const char *name, const struct input *input)
{
    char *path = folder_join(job->folder, name);
    for (char *slash; (slash = strchr(path + strlen(job->folder) + 1, '/'));)
        *slash = '-';
    const bool ok = folder_make(path, job->err) &&
                    test_write(path, &job->report->request.command->layout, input, job->err);
    job->count++;
    free(path);
    return ok;
}

static bool add_differences(struct export_job *job)
{
    const struct report_model *report = job->report;
    json_t *differences = finding_list(report->store.path, STORE_DIFFERENCES);
    struct input input = {0};
    bool ok = true;
    for (void *it = json_object_iter(differences); ok && it;
         it = json_object_iter_next(differences, it)) {
        char *path = store_path(&report->store, json_object_iter_key(it));
        ok = !test_read_input(path, &report->request.command->layout, &input) ||
             add_seed(job, json_object_iter_key(it), &input);
        free(path);
    }
    ARRAY_FREE(input);
    json_decref(differences);
    return ok;
}

bool export_seeds(struct export_job *job)
{
    struct report_model *report = job->report;
    index_array chosen = {0};
    bool ok = true;
    cover_choose(&chosen, report, NULL, 0);
    for (uint32_t kept = 0; kept < report->inputs.count; kept++)
        if (kept_input_is_fault(&report->inputs.items[kept]))
            ARRAY_PUSH(chosen, kept);
    ARRAY_EACH(kept, chosen)
        ok = ok &&
             add_seed(job, report->inputs.items[*kept].name, &report->inputs.items[*kept].input);
    ARRAY_FREE(chosen);
    return ok && add_differences(job);
}
