#include "report/rerun.h"

#include "report/rebuild.h"

bool rerun_open(struct rerun *rerun, const struct dossier *dossier, struct error *err)
{
    byte_array maps = {0};
    *rerun = (struct rerun){.dossier = dossier};
    if (rebuild_check(dossier, &maps, err))
        rerun->target = target_open(dossier->commission.command, &maps, err);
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
    if (rerun->dossier->commission.is_interrupted())
        return FAIL(err, "interrupted");
    if (!target_run(rerun->target, input, 0, trace, err))
        return false;
    ARRAY_EACH(last, trace->covered)
        for (uint32_t test = program_first_test(&rerun->dossier->program, *last);
             test <= (*last | 1); test += 2)
            ARRAY_PUSH(rerun->taken, MIN(test, *last));
    return true;
}
