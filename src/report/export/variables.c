/* Only the program knows where one variable ends and the next begins, so it is run again. */
#include "report/export/variables.h"

#include "report/memstream.h"
#include "report/rerun.h"

static bool split(struct rerun *rerun, const struct kept_input *kept, variable_values *variables,
                  struct error *err)
{
    const struct report_request *request = &rerun->report->request;
    const struct source *source = layout_find(&request->command->layout, SOURCE_VARIABLES);
    const struct examination examination = {.limits = request->command->limits};
    struct trace trace = {0};
    const bool ok = (!request->is_interrupted() || FAIL(err, "interrupted")) &&
                    target_examine(rerun->target, &kept->input, &examination, &trace, err);
    size_t count = 0, offset = 0;
    const struct mark *marks = ok ? target_marks(rerun->target, &count) : NULL;
    for (size_t i = 0; i < count; i++) {
        struct variable_value value = {marks[i], input_bytes(&kept->input, source) + offset};
        value.mark.name[sizeof value.mark.name - 1] = '\0';
        offset += value.mark.size;
        if (offset > input_length(&kept->input, source))
            break;
        ARRAY_PUSH(*variables, value);
    }
    trace_free(&trace);
    return ok;
}

bool variables_ship(struct export_job *job, const char *suffix, variables_writer *write)
{
    const struct report_model *report = job->report;
    const bool has_variables = report->has_variables;
    struct rerun rerun;
    if (has_variables && !rerun_open(&rerun, report, job->err))
        return FAIL(job->err,
                    "%s; only the campaign's build can tell the marked variables apart, so "
                    "restore it, or start again with -i",
                    job->err->message);
    variable_values variables = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < report->inputs.count; i++) {
        const struct kept_input *kept = &report->inputs.items[i];
        struct memstream buffer;
        variables.count = 0;
        ok = !has_variables || split(&rerun, kept, &variables, job->err);
        if (ok) {
            write(memstream_open(&buffer), report, kept, &variables);
            ok = export_job_add(job, kept, suffix, &buffer);
        }
    }
    ARRAY_FREE(variables);
    if (has_variables)
        rerun_close(&rerun);
    return ok;
}
