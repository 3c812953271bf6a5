/* The smallest cover is hard to find. The greedy one is near it: take the test that adds most,
 * until none adds any. Then drop those that later choices have made needless. */
#include "report/export/cover.h"

#include "report/rerun.h"

#include <assert.h>

struct cover {
    size_t test_count;
    index_array *branches; /* For each test. */
    uint32_t *takers;      /* For each branch, how many of the chosen tests take it. */
    bool *is_chosen;
};

static bool trace_tests(struct cover *cover, const struct report_model *report, struct error *err)
{
    struct rerun rerun;
    struct trace trace = {0};
    if (!rerun_open(&rerun, report, err))
        return false;
    uint32_t *seen_by = memory_new(report->program.branch_count, sizeof *seen_by);
    bool ok = true;
    for (uint32_t test = 0; ok && test < cover->test_count; test++) {
        ok = rerun_input(&rerun, &report->inputs.items[test].input, &trace, err);
        ARRAY_EACH(branch, rerun.taken) {
            if (seen_by[*branch] != test + 1)
                ARRAY_PUSH(cover->branches[test], *branch);
            seen_by[*branch] = test + 1;
        }
    }
    free(seen_by);
    trace_free(&trace);
    rerun_close(&rerun);
    return ok;
}

/* How many of a test's branches have exactly `takers`. */
static size_t count_with(const struct cover *cover, size_t test, uint32_t takers)
{
    size_t count = 0;
    ARRAY_EACH(branch, cover->branches[test])
        count += cover->takers[*branch] == takers;
    return count;
}

static void set_chosen(struct cover *cover, size_t test, bool is_chosen)
{
    assert(cover->is_chosen[test] != is_chosen); /* Or `takers` would count it twice. */
    cover->is_chosen[test] = is_chosen;
    ARRAY_EACH(branch, cover->branches[test])
        cover->takers[*branch] += is_chosen ? 1 : UINT32_MAX;
}

/* A gain only ever falls, so an old one that is too small need not be counted again. */
static void choose_greedily(struct cover *cover)
{
    size_t *gains = memory_new(cover->test_count, sizeof *gains);
    for (size_t test = 0; test < cover->test_count; test++)
        gains[test] = cover->branches[test].count;
    for (size_t most = 1; most > 0;) {
        size_t best = 0;
        most = 0;
        for (size_t test = 0; test < cover->test_count; test++) {
            if (gains[test] > most && (gains[test] = count_with(cover, test, 0)) > most) {
                most = gains[test];
                best = test;
            }
        }
        if (most > 0)
            set_chosen(cover, best, true);
    }
    free(gains);
}

void cover_choose(index_array *chosen, struct report_model *report)
{
    struct cover cover = {0};
    ARRAY_EACH(kept, report->inputs)
        cover.test_count += kept->is_test;
    cover.branches = memory_new(cover.test_count, sizeof *cover.branches);
    cover.is_chosen = memory_new(cover.test_count, sizeof *cover.is_chosen);
    cover.takers = memory_new(report->program.branch_count, sizeof *cover.takers);
    struct error cause;
    const bool is_traced = trace_tests(&cover, report, &cause);
    if (is_traced)
        choose_greedily(&cover);
    else
        REPORT_LACKS(report, "every test is kept, not the fewest: %s", cause.message);
    for (uint32_t test = 0; test < cover.test_count; test++) {
        if (cover.is_chosen[test] && count_with(&cover, test, 1) == 0)
            set_chosen(&cover, test, false);
        if (cover.is_chosen[test] || !is_traced)
            ARRAY_PUSH(*chosen, test);
        ARRAY_FREE(cover.branches[test]);
    }
    if (!chosen->count && cover.test_count) /* The program has no branches. */
        ARRAY_PUSH(*chosen, 0);
    free(cover.takers);
    free(cover.is_chosen);
    free(cover.branches);
}
