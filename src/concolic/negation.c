/* How hard to try. A query is strict at first: it keeps the soft constraints, which pin addresses
 * and sizes, so its answer should stay on the path. A branch that has never been taken is worth
 * more: Z3's time, and a relaxed query whose answer may well diverge. Each branch gets only so many
 * of those, since some can never be taken. */
#include "concolic/negation.h"

#include "base/clock.h"

enum {
    MAX_IMPORTANT_QUERIES = 12,
    MAX_RELAXED_QUERIES = 24,
    MAX_RELAXED_SOLUTIONS = 3,
    MAX_RUNAWAYS = 3,
    MAX_STRAYS = 2,
    STRAY_SHARE = 8, /* One stray in this many negations is always borne. */
};

/* Choosing is counted with loading. */
static const double NODE_WORK = 20, CONSTRAINT_WORK = 100, QUERY_WORK = 10000;

static void load_formula(struct state *state, const struct formula *formula, uint64_t serial)
{
    const double start = clock_cpu();
    solver_load(state->solver, formula);
    state->solver_cpu_seconds += clock_cpu() - start;
    state->work += NODE_WORK * (double)formula->node_count +
                   CONSTRAINT_WORK * (double)formula->constraint_count;
    state->loaded = serial;
}

static void load(struct state *state, const struct path *path)
{
    if (state->loaded == path->serial)
        return;
    const struct formula formula = path_formula(path);
    load_formula(state, &formula, path->serial);
}

static enum verdict put(struct state *state, struct query query, uint8_t *model)
{
    query.salt = state->salt;
    const double start = clock_cpu();
    const enum verdict verdict = solver_solve(state->solver, &query, model);
    state->solver_cpu_seconds += clock_cpu() - start;
    state->work += QUERY_WORK;
    return verdict;
}

static bool leads_to_new_branch(const struct state *state, const struct candidate *candidate)
{
    return coverage_is_open(&state->coverage, candidate->branch);
}

static bool may_relax(const struct state *state, const struct path *path, uint32_t index)
{
    const struct candidate *candidate = &path->candidates.items[index];
    const struct branch_record *record = &state->records[candidate->branch];
    return path->first_soft < candidate->constraint && leads_to_new_branch(state, candidate) &&
           record->relaxed_queries < MAX_RELAXED_QUERIES &&
           record->relaxed_solutions < MAX_RELAXED_SOLUTIONS && !path_is_concretisation(path, index) &&
           !solver_rules_out(state->solver, candidate->constraint, true);
}

/* Code that is not traced, such as a library's check of the input, may turn every solution away. */
static bool is_futile(const struct branch_record *record)
{
    return record->runaways >= MAX_RUNAWAYS ||
           (record->strays >= MAX_STRAYS && record->strays > record->negations / STRAY_SHARE);
}

bool negation_is_hopeless(struct state *state, const struct path *path, uint32_t candidate)
{
    load(state, path);
    if (is_futile(&state->records[path_branch(path, candidate)]))
        return true;
    return solver_rules_out(state->solver, path->candidates.items[candidate].constraint, false) &&
           !may_relax(state, path, candidate);
}

static enum verdict ask(struct state *state, const struct candidate *candidate, bool relaxed,
                        uint8_t *model)
{
    if (solver_rules_out(state->solver, candidate->constraint, relaxed))
        return VERDICT_UNSAT;
    struct branch_record *record = &state->records[candidate->branch];
    const struct query query = {
        .negated = candidate->constraint,
        .relaxed = relaxed,
        .important = leads_to_new_branch(state, candidate) &&
                     record->important_queries < MAX_IMPORTANT_QUERIES,
    };
    const enum verdict verdict = put(state, query, model);
    record->important_queries += query.important;
    record->relaxed_queries += relaxed;
    if (relaxed && verdict == VERDICT_SAT)
        record->relaxed_solutions++;
    return verdict;
}

bool negation_solve(struct state *state, const struct path *path, uint32_t candidate,
                    byte_array *input)
{
    if (negation_is_hopeless(state, path, candidate))
        return false;
    ARRAY_RESIZE(*input, path->trace.input.count);
    enum verdict verdict = ask(state, &path->candidates.items[candidate], false, input->items);
    if (verdict == VERDICT_UNSAT && may_relax(state, path, candidate))
        verdict = ask(state, &path->candidates.items[candidate], true, input->items);
    return verdict == VERDICT_SAT;
}

bool negation_solve_alone(struct state *state, const struct path *path, uint32_t candidate,
                          byte_array *input)
{
    struct formula formula = path_formula(path);
    formula.constraints += path->candidates.items[candidate].constraint;
    formula.constraint_count = 1;
    formula.node_count = formula.constraints->expr + 1;
    load_formula(state, &formula, 0);
    ARRAY_RESIZE(*input, path->trace.input.count);
    if (put(state, (struct query){.negated = 0}, input->items) != VERDICT_SAT)
        return false;
    input_clamp_lengths(input, state->layout); /* The prefix had their bounds. */
    return true;
}

enum verdict negation_decide(struct state *state, const struct path *path, uint32_t candidate,
                             byte_array *input)
{
    const size_t negated = path->candidates.items[candidate].constraint;
    load(state, path);
    if (solver_rules_out(state->solver, negated, false))
        return VERDICT_UNSAT;
    ARRAY_RESIZE(*input, path->trace.input.count);
    return put(state, (struct query){.negated = negated, .important = true}, input->items);
}

void negation_record(struct state *state, const struct path *path, uint32_t candidate,
                     enum outcome outcome)
{
    struct branch_record *record = &state->records[path_branch(path, candidate)];
    record->negated_at = state->coverage.executions;
    record->negations += record->negations < UINT32_MAX;
    record->runaways += outcome_ran_away(outcome);
    coverage_add_negation(&state->coverage, path, candidate);
}
