#include "report/export/cover.h"

#include "base/cover.h"
#include "report/rerun.h"

static bool trace_tests(struct cover *cover, const struct report_model *report, struct error *err)
{
    struct rerun rerun;
    struct trace trace = {0};
    if (!rerun_open(&rerun, report, err))
        return false;
    uint32_t *seen_by = memory_new(report->program.branch_count, sizeof *seen_by);
    bool ok = true;
    for (uint32_t test = 0; ok && test < cover->sets.count; test++) {
        ok = rerun_input(&rerun, &report->inputs.items[test].input, &trace, err);
        ARRAY_EACH(branch, rerun.taken) {
            if (seen_by[*branch] != test + 1)
                ARRAY_PUSH(cover->sets.items[test].members, *branch);
            seen_by[*branch] = test + 1;
        }
    }
    free(seen_by);
    trace_free(&trace);
    rerun_close(&rerun);
    return ok;
}

void cover_choose(index_array *chosen, struct report_model *report)
{
    struct cover cover;
    cover_init(&cover, report->program.branch_count);
    ARRAY_EACH(kept, report->inputs)
        if (kept->is_test)
            ARRAY_PUSH(cover.sets, (struct cover_set){0});
    struct error cause;
    const bool is_traced = trace_tests(&cover, report, &cause);
    if (!is_traced)
        REPORT_LACKS(report, "every test is kept, not the fewest: %s", cause.message);
    cover_greedily(&cover);
    cover_prune(&cover);
    for (uint32_t test = 0; test < cover.sets.count; test++)
        if (cover.sets.items[test].is_chosen || !is_traced)
            ARRAY_PUSH(*chosen, test);
    if (!chosen->count && cover.sets.count) /* The program has no branches. */
        ARRAY_PUSH(*chosen, 0);
    cover_free(&cover);
}
