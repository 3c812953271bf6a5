/* How hard to try. A query is strict at first: it keeps the soft constraints, which fix addresses
 * and sizes, so its answer should stay on the path. A branch that has never been taken is worth
 * more: Z3's time, and a relaxed query whose answer may well diverge. */
#include "concolic/negation.h"

#include "base/clock.h"
#include "concolic/divergence.h"
#include "concolic/tuning.h"

#include <assert.h>

static void load_formula(struct state *state, const struct formula *formula, uint64_t serial)
{
    const double start = clock_cpu();
    solver_load(state->solver, formula);
    state->solver_cpu_seconds += clock_cpu() - start;
    state->work += LOAD_NODE_WORK * (double)formula->node_count +
                   LOAD_CONSTRAINT_WORK * (double)formula->constraint_count;
    state->loaded = serial;
}

static void load(struct state *state, const struct path *path)
{
    if (state->loaded == path->serial)
        return;
    const struct formula formula = path_formula(path);
    load_formula(state, &formula, path->serial);
}

static enum verdict ask(struct state *state, struct query query)
{
    query.salt = state->salt;
    const uint64_t drawn = solver_stats(state->solver)->work;
    const double start = clock_cpu();
    const enum verdict verdict = solver_solve(state->solver, &query, &state->alterer.changes);
    state->solver_cpu_seconds += clock_cpu() - start;
    state->work += QUERY_WORK + (double)(solver_stats(state->solver)->work - drawn);
    return verdict;
}

/* Code that is not traced, such as a library's check of the input, may turn every solution away. */
static bool is_futile(const struct branch_record *record)
{
    return record->runaways >= MAX_RUNAWAYS ||
           (record->lossy_divergences >= MAX_LOSSY_DIVERGENCES &&
            record->lossy_divergences > record->negations / LOSSY_SHARE);
}

static bool may_relax(const struct state *state, const struct path *path, uint32_t index)
{
    const struct candidate *candidate = &path->candidates.items[index];
    const struct branch_record *record = &state->records[candidate->branch];
    return path->first_soft < candidate->constraint &&
           coverage_is_open(&state->coverage, candidate->branch) &&
           record->relaxed_queries < MAX_RELAXED_QUERIES &&
           record->relaxed_solutions < MAX_RELAXED_SOLUTIONS &&
           !path_is_concretisation(path, index) &&
           !solver_rules_out(state->solver, candidate->constraint, true);
}

bool negation_is_ruled_out(struct state *state, const struct path *path, uint32_t candidate)
{
    load(state, path);
    return solver_rules_out(state->solver, path->candidates.items[candidate].constraint, false);
}

bool negation_is_hopeless(struct state *state, const struct path *path, uint32_t candidate)
{
    const bool is_ruled_out = negation_is_ruled_out(state, path, candidate);
    return is_futile(&state->records[path_branch(path, candidate)]) ||
           (is_ruled_out && !may_relax(state, path, candidate));
}

static enum verdict ask_within_means(struct state *state, const struct candidate *candidate,
                                     bool relaxed)
{
    struct branch_record *record = &state->records[candidate->branch];
    const bool important = coverage_is_open(&state->coverage, candidate->branch) &&
                           record->important_queries < MAX_IMPORTANT_QUERIES;
    const enum verdict verdict =
        ask(state, (struct query){candidate->constraint, relaxed, .important = important,
                                  .most_work = state->most_query_work});
    if (important && !state->most_query_work)
        record->important_queries++;
    record->relaxed_queries += relaxed;
    if (relaxed && verdict == VERDICT_SAT)
        record->relaxed_solutions++;
    return verdict;
}

static enum verdict solve_strictly_then_relaxed(struct state *state, const struct path *path,
                                                uint32_t index)
{
    const struct candidate *candidate = &path->candidates.items[index];
    if (is_futile(&state->records[candidate->branch]))
        return VERDICT_UNKNOWN;
    const enum verdict verdict = solver_rules_out(state->solver, candidate->constraint, false)
                                     ? VERDICT_UNSAT
                                     : ask_within_means(state, candidate, false);
    return verdict == VERDICT_UNSAT && may_relax(state, path, index)
               ? ask_within_means(state, candidate, true)
               : verdict;
}

static enum verdict solve_optimistically(struct state *state, const struct path *path,
                                         size_t negated)
{
    struct formula formula = path_formula(path);
    formula.constraints += negated;
    formula.constraint_count = 1;
    formula.node_count = formula.constraints->expr + 1;
    load_formula(state, &formula, 0);
    return ask(state, (struct query){.most_work = state->most_query_work});
}

/* Fills state->alterer.changes. */
static enum verdict solve(struct state *state, const struct negation *negation, size_t negated)
{
    const struct path *path = negation->path;
    if (negation->solving == SOLVING_OPTIMISTIC)
        return solve_optimistically(state, path, negated);
    load(state, path);
    const bool is_firm = negation->solving == SOLVING_FIRM;
    const struct query only = {.negated = negated,
                               .important = is_firm || negation->solving == SOLVING_EXACT,
                               .most_work = is_firm ? state->most_query_work : 0,
                               .is_quick = negation->solving == SOLVING_QUICK};
    if (negation->solving != SOLVING_USUAL)
        return solver_rules_out(state->solver, negated, false) ? VERDICT_UNSAT : ask(state, only);
    const enum verdict verdict = solve_strictly_then_relaxed(state, path, negation->candidate);
    if (verdict != VERDICT_SAT)
        state_add_failure(state, path_branch(path, negation->candidate));
    return verdict;
}

/* The path may depend on a source's length too, so the result must be checked. */
static void resize(struct state *state, const struct negation *negation, size_t negated,
                   struct input *input)
{
    struct input *altered = &state->alterer.altered;
    alterer_resize(&state->alterer, state->layout, &state->random, negation->alterations, input,
                   &negation->path->trace.input);
    if (negation_keeps_to_path(negation)) {
        alterer_compare(&state->alterer, negation->path);
        if (!solver_accepts(state->solver, negated, &state->alterer.changes))
            return;
    }
    SWAP(*input, *altered);
}

enum verdict negation_solve(struct state *state, const struct negation *negation,
                            struct input *input)
{
    assert(negation->candidate < path_length(negation->path));
    assert(negation->solving == SOLVING_USUAL || negation->solving == SOLVING_QUICK ||
           !negation->alterations);
    const size_t negated = negation->path->candidates.items[negation->candidate].constraint;
    const enum verdict verdict = solve(state, negation, negated);
    if (verdict != VERDICT_SAT)
        return verdict;
    path_solution(negation->path, &state->alterer.changes, input);
    if (negation->alterations & ~(uint32_t)ALTER_INSERT)
        alterer_survey(&state->alterer, state->program, negation->path, negation->candidate);
    if (negation->alterations & ALTER_REDRAW)
        alterer_redraw(&state->alterer, state->layout, &state->random, input);
    if (negation->alterations & ~(uint32_t)ALTER_REDRAW)
        resize(state, negation, negated, input);
    return verdict;
}

uint32_t negation_conclude(struct state *state, const struct negation *negation,
                           const struct path *child)
{
    const uint32_t turn = divergence_find_turn(child, negation->path, negation->candidate);
    struct branch_record *record =
        &state->records[path_branch(negation->path, negation->candidate)];
    record->negated_at = state->coverage.executions;
    record->negations += record->negations < UINT32_MAX;
    record->lossy_divergences +=
        turn == NO_CANDIDATE && child->trace.losses.count && negation_keeps_to_path(negation);
    record->runaways += outcome_ran_away(child->trace.outcome);
    coverage_add_negation(&state->coverage, negation->path, negation->candidate);
    return turn;
}
