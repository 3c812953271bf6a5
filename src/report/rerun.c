#include "report/rerun.h"

#include "report/rebuild.h"

bool rerun_open(struct rerun *rerun, const struct report_model *report, struct error *err)
{
    byte_array maps = {0};
    *rerun = (struct rerun){.report = report};
    if (rebuild_check(report, &maps, err))
        rerun->target = target_open(report->request.command, &maps, err);
    ARRAY_FREE(maps);
    return rerun->target != NULL;
}

void rerun_close(struct rerun *rerun)
{
    target_close(rerun->target);
    ARRAY_FREE(rerun->taken);
}

bool rerun_input(struct rerun *rerun, const struct input *input, struct trace *trace,
                 struct error *err)
{
    rerun->taken.count = 0;
    if (rerun->report->request.is_interrupted())
        return FAIL(err, "interrupted");
    if (!target_run(rerun->target, input, 0, trace, err))
        return false;
    ARRAY_EACH(last, trace->covered)
        for (uint32_t test = program_first_test(&rerun->report->program, *last);
             test <= (*last | 1); test += 2)
            ARRAY_PUSH(rerun->taken, MIN(test, *last));
    return true;
}
