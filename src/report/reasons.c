/* A campaign keeps no account of its failures, which would slow it. They are worked out here: each
 * kept input is traced again, and wherever it passes an uncovered branch, the solver is asked for
 * the other side. An answer counts only once the program has been seen to take it. */
#include "report/reasons.h"

#include "base/bitset.h"
#include "base/clock.h"
#include "concolic/path.h"
#include "report/rerun.h"

/* For each branch. */
enum { MOST_QUERIES = 48, MOST_QUERIES_ON_A_PATH = 6, MOST_UNKNOWNS = 2, MOST_RUNS = 4 };

const struct reason_info reason_infos[REASON_COUNT] = {
#define X(name, label, meaning) {#name, label, meaning},
    REASONS(X)
#undef X
};

struct effort {
    uint32_t queries, unknowns, runs;
    uint32_t kept, queries_on_path; /* Of the latest path that asked. */
    bool is_symbolic;               /* On some path. */
    bool lacked_time;
};

struct analysis {
    struct reasons *reasons;
    struct report_model *report;
    const uint64_t *wanted;
    struct rerun rerun;
    struct solver *solver;
    struct effort *efforts;
    uint32_t kept; /* The one whose path this is: */
    struct path path;
    uint32_t *last_steps; /* For the first decision of each site that it passes. */
    patch model;
    struct input model_input;
    struct trace model_trace;
    double solver_seconds; /* What is left. */
    struct error *err;
};

static bool is_uncovered(const struct report_model *report, uint32_t branch)
{
    return branch < report->program.branch_count && !bitset_has(report->covered, branch);
}

static bool is_wanted(const struct analysis *analysis, uint32_t branch)
{
    return is_uncovered(analysis->report, branch) &&
           (!analysis->wanted || bitset_has(analysis->wanted, branch));
}

/* A test is a better example than an input that fails. */
static void conclude(struct analysis *analysis, uint32_t branch, enum reason reason, uint32_t loss)
{
    const struct kept_input *inputs = analysis->report->inputs.items;
    struct explanation *explanation = &analysis->reasons->explanations[branch];
    const bool has_test = explanation->kept != NO_INPUT && inputs[explanation->kept].is_test;
    if (inputs[analysis->kept].is_test ? !has_test || reason > explanation->reason
                                       : explanation->kept == NO_INPUT)
        explanation->kept = analysis->kept;
    if (reason > explanation->reason) {
        explanation->reason = reason;
        explanation->loss = loss;
    }
}

/* Symbolic conditions */

static bool try_model(struct analysis *analysis, uint32_t branch, bool relaxed)
{
    analysis->efforts[branch].runs++;
    path_solution(&analysis->path, &analysis->model, &analysis->model_input);
    if (!rerun_input(&analysis->rerun, &analysis->model_input, &analysis->model_trace,
                     analysis->err))
        return false;
    if (!relaxed)
        conclude(analysis, branch, REASON_diverges, 0);
    ARRAY_EACH(taken, analysis->rerun.taken)
        if (*taken == branch && analysis->model_trace.outcome != OUTCOME_REJECTED)
            conclude(analysis, branch, REASON_within_reach, 0);
    return true;
}

static bool may_ask(struct analysis *analysis, uint32_t branch)
{
    struct effort *effort = &analysis->efforts[branch];
    if (effort->kept != analysis->kept)
        effort->queries_on_path = 0;
    effort->kept = analysis->kept;
    const bool is_due = effort->queries < MOST_QUERIES &&
                        effort->queries_on_path < MOST_QUERIES_ON_A_PATH &&
                        effort->unknowns < MOST_UNKNOWNS && effort->runs < MOST_RUNS &&
                        analysis->reasons->explanations[branch].reason != REASON_within_reach;
    effort->lacked_time |= is_due && analysis->solver_seconds <= 0;
    return is_due && !effort->lacked_time;
}

/* A relaxed query may leave the path, so only its success means anything. */
static bool ask(struct analysis *analysis, const struct candidate *candidate, bool relaxed)
{
    const uint32_t branch = branch_opposite(candidate->branch);
    struct effort *effort = &analysis->efforts[branch];
    enum verdict verdict = VERDICT_UNSAT;
    bool ok = true;
    if (!solver_rules_out(analysis->solver, candidate->constraint, relaxed)) {
        if (!may_ask(analysis, branch))
            return true;
        const double start = clock_now();
        const struct query query = {candidate->constraint, relaxed, .salt = effort->queries++};
        verdict = solver_solve(analysis->solver, &query, &analysis->model);
        ok = verdict != VERDICT_SAT || try_model(analysis, branch, relaxed);
        effort->queries_on_path++;
        effort->unknowns += verdict == VERDICT_UNKNOWN;
        analysis->solver_seconds -= clock_now() - start;
    }
    if (relaxed || verdict == VERDICT_SAT)
        return ok;
    conclude(analysis, branch, verdict == VERDICT_UNSAT ? REASON_unsatisfiable : REASON_gave_up, 0);
    const bool may_relax =
        verdict == VERDICT_UNSAT && analysis->path.first_soft < candidate->constraint;
    return !may_relax || ask(analysis, candidate, true);
}

static bool examine_candidates(struct analysis *analysis)
{
    const struct formula formula = path_formula(&analysis->path);
    solver_reset(analysis->solver);
    solver_load(analysis->solver, &formula);
    ARRAY_EACH(candidate, analysis->path.candidates) {
        const uint32_t branch = branch_opposite(candidate->branch);
        if (!is_wanted(analysis, branch))
            continue;
        analysis->efforts[branch].is_symbolic = true;
        if (!ask(analysis, candidate, false))
            return false;
    }
    return true;
}

/* Concrete conditions */

/* A site is "FUNCTION at FILE:LINE", or a model's own words, which start with its name. */
static bool is_site_of(const char *site, const struct place *call, const struct source_map *sources)
{
    const char *at = strstr(site, " at "), *colon = strrchr(site, ':');
    const size_t length = strcspn(site, " ");
    if (!at || !colon)
        return call->callee && memmem(call->callee, strlen(call->callee), site, length);
    char *file =
        memory_format("%s:%u", basename(sources->files.items[call->file].name), call->line);
    const bool is_there = strcmp(basename(at + 4), file) == 0;
    free(file);
    return is_there && (!call->callee || strncmp(site, call->callee, length) == 0);
}

static uint32_t intern_loss(struct reasons *reasons, const char *site)
{
    uint32_t index = 0;
    while (index < reasons->losses.count && strcmp(reasons->losses.items[index], site) != 0)
        index++;
    if (index == reasons->losses.count)
        ARRAY_PUSH(reasons->losses, memory_format("%s", site));
    return index;
}

static uint32_t *last_step_at(const struct analysis *analysis, uint32_t branch)
{
    return &analysis->last_steps[program_first_test(&analysis->report->program, branch) / 2];
}

static void note_last_steps(struct analysis *analysis)
{
    const struct trace *trace = &analysis->path.trace;
    for (uint32_t step = 0; step < trace->path.count; step++)
        if (trace->path.items[step] < analysis->report->program.branch_count)
            *last_step_at(analysis, trace->path.items[step]) = step;
}

/* Only what came before the condition can be its cause. */
static void examine_passed(struct analysis *analysis, uint32_t branch)
{
    const struct source_map *sources = &analysis->report->sources;
    const struct trace *trace = &analysis->path.trace;
    const struct place_span origins = sources->origins[branch / 2];
    const uint32_t step = trace->truncated ? UINT32_MAX : *last_step_at(analysis, branch);
    const bool follows_input = trace->conditions.count && trace->conditions.items->position <= step;
    if (sources->wordings[branch / 2].flags &
        (branch % 2 ? WORDING_SECOND_FAILS : WORDING_FIRST_FAILS)) {
        conclude(analysis, branch, REASON_fallible, 0);
        return;
    }
    conclude(analysis, branch,
             trace->truncated ? REASON_unexamined
             : follows_input  ? REASON_indirect
                              : REASON_concrete,
             0);
    for (size_t i = 0; i < origins.count; i++)
        ARRAY_EACH(loss, trace->losses)
            if (analysis->reasons->explanations[branch].reason < REASON_lost &&
                loss->step <= step && is_site_of(loss->site, &origins.items[i], sources))
                conclude(analysis, branch, REASON_lost, intern_loss(analysis->reasons, loss->site));
}

/* The whole */

static bool examine(struct analysis *analysis)
{
    struct report_model *report = analysis->report;
    const struct kept_input *kept = &report->inputs.items[analysis->kept];
    if (!rerun_turn_to(&analysis->rerun, kept->request, analysis->err) ||
        !rerun_input(&analysis->rerun, &kept->input, &analysis->path.trace, analysis->err))
        return false;
    path_build(&analysis->path, &report->program, &kept->request->command->layout);
    note_last_steps(analysis);
    ARRAY_EACH(branch, analysis->rerun.taken) {
        if (is_uncovered(report, *branch))
            conclude(analysis, *branch, REASON_within_reach, 0);
        else if (report->witnesses[*branch] == NO_INPUT ||
                 (kept->is_test && !report->inputs.items[report->witnesses[*branch]].is_test))
            report->witnesses[*branch] = analysis->kept;
        if (is_uncovered(report, branch_opposite(*branch)))
            examine_passed(analysis, branch_opposite(*branch));
    }
    return examine_candidates(analysis);
}

/* The last is examined first. Later inputs go deeper; but where only some branches are wanted, an
 * input that is known to pass one is better. */
static index_array order_inputs(const struct analysis *analysis)
{
    const struct report_model *report = analysis->report;
    bool *is_known = memory_new(report->inputs.count, sizeof *is_known);
    index_array order = {0};
    for (uint32_t branch = 0; analysis->wanted && branch < report->program.branch_count; branch++)
        if (is_wanted(analysis, branch) && report->witnesses[branch_opposite(branch)] != NO_INPUT)
            is_known[report->witnesses[branch_opposite(branch)]] = true;
    for (uint32_t pass = 0; pass < 2; pass++)
        for (uint32_t kept = 0; kept < report->inputs.count; kept++)
            if (is_known[kept] == pass)
                ARRAY_PUSH(order, kept);
    free(is_known);
    return order;
}

/* The solver has half of the time. */
static bool examine_all(struct analysis *analysis, double seconds)
{
    const double deadline = clock_now() + seconds;
    index_array order = order_inputs(analysis);
    size_t left = order.count;
    bool ok = true;
    analysis->solver_seconds = seconds / 2;
    for (; ok && left > 0 && clock_now() < deadline; left--) {
        analysis->kept = order.items[left - 1];
        ok = examine(analysis);
    }
    ARRAY_FREE(order);
    for (uint32_t branch = 0; branch < analysis->report->program.branch_count; branch++) {
        struct explanation *explanation = &analysis->reasons->explanations[branch];
        const struct effort *effort = &analysis->efforts[branch];
        if (effort->is_symbolic && explanation->reason < REASON_lost)
            explanation->reason = REASON_unexamined;
        explanation->is_provisional =
            ok && is_wanted(analysis, branch) && (left > 0 || effort->lacked_time) &&
            explanation->reason != REASON_unreached && explanation->reason != REASON_within_reach;
        analysis->reasons->provisional_count += explanation->is_provisional;
    }
    return ok;
}

static bool inquire(struct reasons *reasons, struct report_model *report, const uint64_t *wanted,
                    double seconds, struct error *err)
{
    struct analysis analysis = {reasons, report, wanted, .path.trace.wants_whole_path = true,
                                .err = err};
    if (!rerun_open(&analysis.rerun, report, err))
        return false;
    analysis.solver = solver_create();
    analysis.efforts = memory_new(report->program.branch_count, sizeof *analysis.efforts);
    analysis.last_steps = memory_new(report->program.decisions.count, sizeof *analysis.last_steps);
    const bool ok = examine_all(&analysis, seconds);
    trace_free(&analysis.model_trace);
    ARRAY_FREE(analysis.model);
    ARRAY_FREE(analysis.model_input);
    path_free(&analysis.path);
    free(analysis.efforts);
    free(analysis.last_steps);
    solver_destroy(analysis.solver);
    rerun_close(&analysis.rerun);
    return ok;
}

void reasons_find(struct reasons *reasons, struct report_model *report, const uint64_t *wanted,
                  double seconds)
{
    const uint32_t count = report->program.branch_count;
    *reasons = (struct reasons){.explanations = memory_new(count, sizeof *reasons->explanations)};
    for (uint32_t branch = 0; branch < count; branch++) {
        const uint32_t opposite = branch_opposite(branch);
        reasons->explanations[branch] = (struct explanation){
            .reason = is_uncovered(report, opposite) ? REASON_unreached : REASON_unexamined,
            .kept = report->witnesses[opposite],
        };
    }
    struct error err;
    if (!inquire(reasons, report, wanted, seconds, &err))
        REPORT_LACKS(report, "the tests could not be run again, so branches lack reasons: %s",
                     err.message);
    for (uint32_t branch = 0; branch < count; branch++)
        reasons->counts[reasons->explanations[branch].reason] += is_uncovered(report, branch);
}

void reasons_free(struct reasons *reasons)
{
    free(reasons->explanations);
    strings_free(&reasons->losses);
}
