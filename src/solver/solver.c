/* A query goes through the tiers, cheapest first, until one settles it: the pass over the path
 * (prefix.c), the goal's byte sets and intervals (slice.c, words.c), the cache, the guesses, Z3. */
#include "solver/solver.h"

#include "solver/budget.h"
#include "solver/cache.h"
#include "solver/check.h"
#include "solver/guess.h"
#include "solver/lengths.h"
#include "solver/smt.h"
#include "solver/words.h"

#include <assert.h>

/* The path as strict queries see it, and as relaxed ones do. */
struct views {
    struct prefix strict, relaxed;
    const struct prefix *for_relaxed; /* One of the two, or NULL until a relaxed query comes. */
};

struct solver {
    struct structure structure;
    struct byte_memo memo;
    struct views *views;

    struct solver_budget budget;
    struct cache cache;
    struct smt *smt;
    struct solver_stats stats;

    struct slice slice;
    interval_set word_values;
    struct guesser guesser;
    struct checker checker;
};

struct ruling {
    enum verdict verdict;
    enum solver_tier tier;
};

static const struct ruling gave_up = {VERDICT_UNKNOWN, TIER_gave_up};

struct solver *solver_create(void)
{
    struct solver *solver = memory_new(1, sizeof *solver);
    const struct prefix empty = {.structure = &solver->structure, .memo = &solver->memo};
    solver->views = memory_copy(&(struct views){empty, empty, NULL}, sizeof(struct views));
    solver->smt = smt_create();
    solver_reset(solver);
    return solver;
}

void solver_destroy(struct solver *solver)
{
    if (!solver)
        return;
    structure_free(&solver->structure);
    byte_memo_free(&solver->memo);
    prefix_free(&solver->views->strict);
    prefix_free(&solver->views->relaxed);
    free(solver->views);
    cache_free(&solver->cache);
    smt_destroy(solver->smt);
    slice_free(&solver->slice);
    ARRAY_FREE(solver->word_values);
    guess_free(&solver->guesser);
    check_free(&solver->checker);
    free(solver);
}

void solver_reset(struct solver *solver)
{
    solver->stats = (struct solver_stats){0};
    budget_reset(&solver->budget);
    cache_clear(&solver->cache);
    smt_reset(solver->smt);
}

void solver_economise(struct solver *solver, uint32_t divisor)
{
    assert(divisor > 0);
    for (size_t i = 0; i < ACCOUNT_COUNT; i++)
        solver->budget.balances[i] /= divisor;
}

void solver_earn(struct solver *solver)
{
    budget_earn(&solver->budget);
}

void solver_load(struct solver *solver, const struct formula *formula)
{
    structure_load(&solver->structure, formula);
    prefix_build(&solver->views->strict, false);
    solver->views->for_relaxed = NULL;
}

static const struct prefix *build_relaxed(struct views *views, const struct formula *formula)
{
    for (size_t i = 0; i < formula->constraint_count; i++) {
        if (formula->constraints[i].soft) {
            prefix_build(&views->relaxed, true);
            return &views->relaxed;
        }
    }
    return &views->strict;
}

/* Many paths never get a relaxed query, so the first one pays for the second pass. */
static const struct prefix *view(const struct solver *solver, bool relaxed)
{
    struct views *views = solver->views;
    if (relaxed && !views->for_relaxed)
        views->for_relaxed = build_relaxed(views, &solver->structure.formula);
    return relaxed ? views->for_relaxed : &views->strict;
}

bool solver_rules_out(const struct solver *solver, size_t negated, bool relaxed)
{
    assert(negated < solver->structure.formula.constraint_count);
    return view(solver, relaxed)->ruled_out_by.items[negated] != TIER_COUNT;
}

/* Writes the slice's candidate to `model`, and checks it. */
static bool deliver(struct solver *solver, patch *model)
{
    model->count = 0;
    ARRAY_EACH(variable, solver->slice.variables)
        if (variable->value != solver->structure.input.items[variable->offset])
            ARRAY_PUSH(*model, (struct byte_change){variable->offset, variable->value});
    return lengths_shorten_and_check(&solver->checker, &solver->structure, &solver->slice.query,
                                     model);
}

bool solver_accepts(struct solver *solver, size_t negated, const patch *changes)
{
    const struct query query = {.negated = negated, .relaxed = true};
    return check_model(&solver->checker, &solver->structure, &query, changes);
}

/* A tier that has failed on a slice tries it again only with a good deal more to spend. */
static bool is_much_more(int64_t grant, int64_t most_given)
{
    return grant > 2 * most_given;
}

static bool is_worth_trying(int64_t *most_given, int64_t grant)
{
    if (!is_much_more(grant, *most_given))
        return false;
    *most_given = grant;
    return true;
}

static enum account account_for_z3(const struct solver *solver)
{
    const struct solver_budget *budget = &solver->budget;
    return solver->slice.query.important &&
                   budget_grant(budget, ACCOUNT_important) > budget_grant(budget, ACCOUNT_z3)
               ? ACCOUNT_important
               : ACCOUNT_z3;
}

static int64_t grant_for_z3(const struct solver *solver)
{
    if (solver->slice.query.is_quick)
        return 0;
    const int64_t grant = budget_grant(&solver->budget, account_for_z3(solver));
    return solver->slice.query.most_work ? MIN(grant, solver->slice.query.most_work) : grant;
}

static enum verdict ask_z3(struct solver *solver, struct answer *answer)
{
    struct solver_budget *budget = &solver->budget;
    const enum account account = account_for_z3(solver);
    const int64_t grant = grant_for_z3(solver);
    if (!is_worth_trying(&answer->proving, grant))
        return VERDICT_UNKNOWN;
    slice_restart(&solver->slice);
    int64_t *balance = &budget->balances[account];
    const int64_t before = *balance;
    const enum verdict verdict = smt_solve(solver->smt, &solver->slice, grant, balance);
    if (verdict == VERDICT_SAT)
        budget->misses = 0;
    else if (*balance < before)
        budget->misses += verdict == VERDICT_UNSAT ? 1 : MISSES_OF_GIVING_UP;
    return verdict;
}

/* The guesses' models are not kept: they are cheap to find again, and depend on the salt. */
static struct ruling solve_widened(struct solver *solver, int64_t grant)
{
    struct slice *slice = &solver->slice;
    struct answer *answer = cache_recall(&solver->cache, slice);
    if (answer->verdict != VERDICT_UNKNOWN)
        return (struct ruling){answer->verdict, TIER_cache};

    if (is_worth_trying(&answer->guessing, grant)) {
        const enum verdict verdict = guess_slice(&solver->guesser, slice);
        if (verdict == VERDICT_SAT)
            answer->guessing = 0;
        else
            answer->verdict = verdict;
        if (verdict != VERDICT_UNKNOWN)
            return (struct ruling){verdict, TIER_guesses};
    }

    answer->verdict = ask_z3(solver, answer);
    if (answer->verdict == VERDICT_SAT)
        cache_keep_model(&solver->cache, answer, slice);
    return answer->verdict == VERDICT_UNKNOWN ? gave_up : (struct ruling){answer->verdict, TIER_z3};
}

/* `known` is from cache_peek. */
static struct ruling solve_with_links(struct solver *solver, const struct answer *known,
                                      int64_t grant, patch *model)
{
    struct slice *slice = &solver->slice;
    if (known && known->verdict == VERDICT_UNKNOWN && !is_much_more(grant, known->guessing) &&
        !is_much_more(grant_for_z3(solver), known->proving))
        return gave_up;
    slice_widen(slice);
    slice_restart(slice);
    if (!words_settle(slice, &solver->word_values))
        return (struct ruling){VERDICT_UNSAT, TIER_intervals};
    const struct ruling ruling = solve_widened(solver, grant);
    if (ruling.verdict != VERDICT_SAT)
        return ruling;
    const int64_t left = slice->fuel;
    slice->fuel = MINIMISING_FUEL;
    slice_minimise(slice);
    slice->fuel += left - MINIMISING_FUEL;
    return deliver(solver, model) ? ruling : gave_up;
}

/* Pays for the work beyond the free fuel. While that account is deep in debt, as after slices of a
 * very long path, only important queries get this far. */
static struct ruling solve_rationed(struct solver *solver, const struct answer *known, patch *model)
{
    struct slice *slice = &solver->slice;
    int64_t *balance = &solver->budget.balances[ACCOUNT_guesses];
    if (slice->query.is_quick) {
        slice->fuel = FREE_FUEL;
        return solve_with_links(solver, known, FREE_FUEL, model);
    }
    if (*balance < -MOST_DEBT) {
        balance = &solver->budget.balances[ACCOUNT_important];
        if (!slice->query.important || *balance <= 0)
            return gave_up;
    }
    int64_t drawn = budget_grant(&solver->budget, ACCOUNT_guesses);
    if (slice->query.important && !drawn) {
        balance = &solver->budget.balances[ACCOUNT_important];
        drawn = budget_grant(&solver->budget, ACCOUNT_important) / 100;
    }
    slice->fuel = FREE_FUEL + drawn;
    const struct ruling ruling = solve_with_links(solver, known, slice->fuel, model);
    *balance -= MAX(drawn - slice->fuel, 0);
    return ruling;
}

static struct ruling solve(struct solver *solver, const struct query *query, patch *model)
{
    const struct prefix *prefix = view(solver, query->relaxed);
    if (solver_rules_out(solver, query->negated, query->relaxed))
        return (struct ruling){VERDICT_UNSAT, prefix->ruled_out_by.items[query->negated]};
    const struct answer *known = cache_peek(&solver->cache, prefix, query);
    if (known && known->verdict == VERDICT_UNSAT)
        return (struct ruling){VERDICT_UNSAT, TIER_cache};

    struct slice *slice = &solver->slice;
    if (!slice_begin(slice, prefix, query))
        return (struct ruling){VERDICT_UNSAT, TIER_byte_sets};
    slice_restart(slice);
    if (!words_settle(slice, &solver->word_values))
        return (struct ruling){VERDICT_UNSAT, TIER_intervals};
    if (!slice_evaluate(slice) && deliver(solver, model))
        return (struct ruling){VERDICT_SAT,
                               slice->requirements.count ? TIER_intervals : TIER_byte_sets};
    return solve_rationed(solver, known, model);
}

enum verdict solver_solve(struct solver *solver, const struct query *query, patch *model)
{
    const int64_t before = budget_total(&solver->budget);
    const struct ruling ruling = solve(solver, query, model);
    solver->stats.work += (uint64_t)MAX(before - budget_total(&solver->budget), 0);
    assert(ruling.tier < TIER_COUNT); /* Some tier has settled it, or given up. */
    solver->stats.answered[ruling.tier]++;
    return ruling.verdict;
}

const struct solver_stats *solver_stats(const struct solver *solver)
{
    return &solver->stats;
}
