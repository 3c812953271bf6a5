/* A campaign keeps no account of its failures, which would slow it. They are worked out here: each
 * kept input is traced again, and wherever it passes an uncovered branch, the solver is asked for
 * the other side. An answer counts only once the program has been seen to take it. */
#include "report/reasons.h"

#include "base/bitset.h"
#include "base/clock.h"
#include "report/rerun.h"
#include "concolic/path.h"
#include "input/image.h"

/* For each branch. */
enum { MOST_QUERIES = 48, MOST_QUERIES_ON_A_PATH = 6, MOST_UNKNOWNS = 2, MOST_RUNS = 4 };

const struct reason_info reason_infos[REASON_COUNT] = {
#define X(name, label, meaning) {#name, label, meaning},
    REASONS(X)
#undef X
};

struct effort {
    uint32_t queries, unknowns, runs;
    uint32_t exhibit, queries_on_path; /* Of the latest path that asked. */
    bool is_symbolic;                  /* On some path. */
};

struct inquiry {
    struct reasons *reasons;
    struct dossier *dossier;
    struct rerun rerun;
    struct solver *solver;
    struct effort *efforts;
    uint32_t exhibit; /* The one whose path this is: */
    struct path path;
    byte_array model;
    struct input model_input;
    struct trace model_trace;
    double solver_seconds; /* What is left. */
    struct error *err;
};

static bool is_uncovered(const struct dossier *dossier, uint32_t branch)
{
    return branch < dossier->program.branch_count && !bitset_has(dossier->covered, branch);
}

static void conclude(struct inquiry *inquiry, uint32_t branch, enum reason reason, uint32_t loss)
{
    struct explanation *explanation = &inquiry->reasons->explanations[branch];
    if (reason > explanation->reason)
        *explanation = (struct explanation){reason, inquiry->exhibit, loss};
}

/* Symbolic conditions */

static bool try_model(struct inquiry *inquiry, uint32_t branch, bool relaxed)
{
    inquiry->efforts[branch].runs++;
    image_read(&inquiry->model_input, inquiry->model.items, inquiry->model.count,
               &inquiry->dossier->commission.command->layout);
    if (!rerun_input(&inquiry->rerun, &inquiry->model_input, &inquiry->model_trace, inquiry->err))
        return false;
    if (!relaxed)
        conclude(inquiry, branch, REASON_diverges, 0);
    ARRAY_EACH(taken, inquiry->rerun.taken)
        if (*taken == branch && inquiry->model_trace.outcome != OUTCOME_REJECTED)
            conclude(inquiry, branch, REASON_within_reach, 0);
    return true;
}

static bool may_ask(struct inquiry *inquiry, uint32_t branch)
{
    struct effort *effort = &inquiry->efforts[branch];
    if (effort->exhibit != inquiry->exhibit)
        effort->queries_on_path = 0;
    effort->exhibit = inquiry->exhibit;
    return inquiry->solver_seconds > 0 && effort->queries < MOST_QUERIES &&
           effort->queries_on_path < MOST_QUERIES_ON_A_PATH && effort->unknowns < MOST_UNKNOWNS &&
           effort->runs < MOST_RUNS &&
           inquiry->reasons->explanations[branch].reason != REASON_within_reach;
}

/* A relaxed query may leave the path, so only its success means anything. */
static bool ask(struct inquiry *inquiry, const struct candidate *candidate, bool relaxed)
{
    const uint32_t branch = branch_opposite(candidate->branch);
    struct effort *effort = &inquiry->efforts[branch];
    enum verdict verdict = VERDICT_UNSAT;
    bool ok = true;
    if (!solver_rules_out(inquiry->solver, candidate->constraint, relaxed)) {
        if (!may_ask(inquiry, branch))
            return true;
        const double start = clock_now();
        const struct query query = {candidate->constraint, relaxed, .salt = effort->queries++};
        verdict = solver_solve(inquiry->solver, &query, inquiry->model.items);
        ok = verdict != VERDICT_SAT || try_model(inquiry, branch, relaxed);
        effort->queries_on_path++;
        effort->unknowns += verdict == VERDICT_UNKNOWN;
        inquiry->solver_seconds -= clock_now() - start;
    }
    if (relaxed || verdict == VERDICT_SAT)
        return ok;
    conclude(inquiry, branch, verdict == VERDICT_UNSAT ? REASON_unsatisfiable : REASON_gave_up, 0);
    const bool may_relax =
        verdict == VERDICT_UNSAT && inquiry->path.first_soft < candidate->constraint;
    return !may_relax || ask(inquiry, candidate, true);
}

static bool examine_candidates(struct inquiry *inquiry)
{
    const struct formula formula = path_formula(&inquiry->path);
    solver_reset(inquiry->solver);
    solver_load(inquiry->solver, &formula);
    ARRAY_RESIZE(inquiry->model, formula.input_size);
    ARRAY_EACH(candidate, inquiry->path.candidates) {
        const uint32_t branch = branch_opposite(candidate->branch);
        if (!is_uncovered(inquiry->dossier, branch))
            continue;
        inquiry->efforts[branch].is_symbolic = true;
        if (!ask(inquiry, candidate, false))
            return false;
    }
    return true;
}

/* Concrete conditions */

/* A site is "FUNCTION at FILE:LINE", or a model's own words, which start with its name. */
static bool is_site_of(const char *site, const struct place *call, const struct atlas *atlas)
{
    const char *at = strstr(site, " at "), *colon = strrchr(site, ':');
    const size_t length = strcspn(site, " ");
    if (!at || !colon)
        return call->callee && memmem(call->callee, strlen(call->callee), site, length);
    char *file = memory_format("%s:%u", basename(atlas->files.items[call->file].name), call->line);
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

static void examine_passed(struct inquiry *inquiry, uint32_t branch)
{
    const struct atlas *atlas = &inquiry->dossier->atlas;
    const struct trace *trace = &inquiry->path.trace;
    const struct place_span origins = atlas->origins[branch / 2];
    if (!trace->truncated)
        conclude(inquiry, branch, REASON_concrete, 0);
    for (size_t i = 0; i < origins.count; i++)
        ARRAY_EACH(loss, trace->losses)
            if (inquiry->reasons->explanations[branch].reason < REASON_lost &&
                is_site_of(loss->site, &origins.items[i], atlas))
                conclude(inquiry, branch, REASON_lost, intern_loss(inquiry->reasons, loss->site));
}

/* The whole */

static bool examine(struct inquiry *inquiry)
{
    struct dossier *dossier = inquiry->dossier;
    if (!rerun_input(&inquiry->rerun, &dossier->exhibits.items[inquiry->exhibit].input,
                     &inquiry->path.trace, inquiry->err))
        return false;
    path_build(&inquiry->path, &dossier->program, &dossier->commission.command->layout);
    ARRAY_EACH(branch, inquiry->rerun.taken) {
        if (is_uncovered(dossier, *branch))
            conclude(inquiry, *branch, REASON_within_reach, 0);
        else if (dossier->witnesses[*branch] == NO_EXHIBIT)
            dossier->witnesses[*branch] = inquiry->exhibit;
        if (is_uncovered(dossier, branch_opposite(*branch)))
            examine_passed(inquiry, branch_opposite(*branch));
    }
    return examine_candidates(inquiry);
}

/* Later inputs go deeper, so they come first. The solver has half of the time. */
static bool examine_all(struct inquiry *inquiry, double seconds)
{
    const double deadline = clock_now() + seconds;
    size_t left = inquiry->dossier->exhibits.count;
    bool ok = true;
    inquiry->solver_seconds = seconds / 2;
    for (; ok && left > 0 && clock_now() < deadline; left--) {
        inquiry->exhibit = (uint32_t)left - 1;
        ok = examine(inquiry);
    }
    if (ok && (left > 0 || inquiry->solver_seconds <= 0))
        DOSSIER_LACKS(inquiry->dossier, "time ran out before every path was tried, so some "
                                        "reasons are missing or provisional; give more with -t");
    for (uint32_t branch = 0; branch < inquiry->dossier->program.branch_count; branch++) {
        struct explanation *explanation = &inquiry->reasons->explanations[branch];
        if (inquiry->efforts[branch].is_symbolic && explanation->reason == REASON_concrete)
            explanation->reason = REASON_unexamined;
    }
    return ok;
}

static bool inquire(struct reasons *reasons, struct dossier *dossier, double seconds,
                    struct error *err)
{
    struct inquiry inquiry = {.reasons = reasons, .dossier = dossier, .err = err};
    if (!rerun_open(&inquiry.rerun, dossier, err))
        return false;
    inquiry.solver = solver_create();
    inquiry.efforts = memory_new(dossier->program.branch_count, sizeof *inquiry.efforts);
    const bool ok = examine_all(&inquiry, seconds);
    trace_free(&inquiry.model_trace);
    ARRAY_FREE(inquiry.model);
    ARRAY_FREE(inquiry.model_input);
    path_free(&inquiry.path);
    free(inquiry.efforts);
    solver_destroy(inquiry.solver);
    rerun_close(&inquiry.rerun);
    return ok;
}

void reasons_find(struct reasons *reasons, struct dossier *dossier, double seconds)
{
    const uint32_t count = dossier->program.branch_count;
    *reasons = (struct reasons){.explanations = memory_new(count, sizeof *reasons->explanations)};
    for (uint32_t branch = 0; branch < count; branch++) {
        const uint32_t opposite = branch_opposite(branch);
        reasons->explanations[branch] = (struct explanation){
            .reason = is_uncovered(dossier, opposite) ? REASON_unreached : REASON_unexamined,
            .exhibit = dossier->witnesses[opposite],
        };
    }
    struct error err;
    if (!inquire(reasons, dossier, seconds, &err))
        DOSSIER_LACKS(dossier, "the tests could not be run again, so branches lack reasons: %s",
                      err.message);
    for (uint32_t branch = 0; branch < count; branch++)
        reasons->counts[reasons->explanations[branch].reason] += is_uncovered(dossier, branch);
}

void reasons_free(struct reasons *reasons)
{
    free(reasons->explanations);
    strings_free(&reasons->losses);
}
