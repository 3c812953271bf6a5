#include "report/rerun.h"

#include "report/rebuild.h"

#include <unistd.h>

bool rerun_open(struct rerun *rerun, const struct report_model *report, struct error *err)
{
    *rerun = (struct rerun){.report = report};
    return rerun_turn_to(rerun, &report->request, err);
}

bool rerun_turn_to(struct rerun *rerun, const struct report_request *request, struct error *err)
{
    const struct report_model *owner = rerun->report;
    byte_array maps = {0};
    if (request == rerun->request)
        return true;
    ARRAY_EACH(partner, rerun->report->partners)
        owner = request == &(*partner)->request ? *partner : owner;
    target_close(rerun->target);
    rerun->request = request;
    rerun->target =
        (chdir(request->folder) == 0 || FAIL(err, "cannot enter %s", request->folder)) &&
                rebuild_check(owner, &maps, err)
            ? target_open(request->command, &maps, err)
            : NULL;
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
