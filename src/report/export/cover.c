#include "report/export/cover.h"

#include "base/cover.h"
#include "report/rerun.h"

static bool add_set(struct cover *cover, struct rerun *rerun, const struct input *input,
                    struct error *err)
{
    struct trace trace = {0};
    struct cover_set set = {0};
    const bool ok = rerun_input(rerun, input, &trace, err);
    bool *is_listed = memory_new(rerun->report->program.branch_count + 1, sizeof *is_listed);
    ARRAY_EACH(branch, rerun->taken) {
        if (!is_listed[*branch])
            ARRAY_PUSH(set.members, *branch);
        is_listed[*branch] = true;
    }
    ARRAY_PUSH(cover->sets, set);
    free(is_listed);
    trace_free(&trace);
    return ok;
}

/* The campaign's tests come first, in their order. */
static bool trace_tests(struct cover *cover, const struct report_model *report,
                        const struct test *given, size_t given_count, struct error *err)
{
    struct rerun rerun;
    struct input input = {0};
    if (!rerun_open(&rerun, report, err))
        return false;
    bool ok = true;
    ARRAY_EACH(kept, report->inputs)
        ok = ok && (!kept->is_test || add_set(cover, &rerun, &kept->input, err));
    for (size_t i = 0; ok && i < given_count; i++) {
        test_make_input(&given[i], &report->request.command->layout, &input);
        ok = add_set(cover, &rerun, &input, err);
        cover_set_chosen(cover, cover->sets.count - 1, true);
    }
    ARRAY_FREE(input);
    rerun_close(&rerun);
    return ok;
}

void cover_choose(index_array *chosen, struct report_model *report, const struct test *given,
                  size_t given_count)
{
    struct cover cover;
    struct error cause;
    cover_init(&cover, report->program.branch_count);
    const bool is_traced = trace_tests(&cover, report, given, given_count, &cause);
    if (!is_traced)
        REPORT_LACKS(report, "every test is kept, not the fewest: %s", cause.message);
    cover_greedily(&cover);
    cover_prune(&cover, cover.sets.count - (is_traced ? given_count : 0));
    uint32_t test = 0;
    for (; test < report->inputs.count && report->inputs.items[test].is_test; test++)
        if (!is_traced || cover.sets.items[test].is_chosen)
            ARRAY_PUSH(*chosen, test);
    if (!chosen->count && test && !given_count) /* The program has no branches. */
        ARRAY_PUSH(*chosen, 0);
    cover_free(&cover);
}
