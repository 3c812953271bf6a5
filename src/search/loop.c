/* Run the program; choose a branch of a path; solve for an input that takes its other side; repeat
 * until the budget is spent. When the strategy has nothing left, restart from a random input.
 *
 * The loop cannot spin: each turn either runs the program or uses up one of the strategy's
 * candidates, and only a run can add more. */
#include "search/loop.h"

#include "search/monitor.h"
#include "concolic/negation.h"
#include "concolic/alteration.h"
#include "search/strategy.h"

/* When this many starts in a row have run away, the only way on is to negate such a path. */
enum { MAX_RUNAWAY_STARTS = 3 };
enum { MAX_SETBACKS = 32 }; /* Runs in a row that get no further with the assumptions. */

struct search {
    struct state state;
    struct monitor monitor;
    const struct strategy *strategy;
    void *chooser; /* The strategy's own state. */
    struct scrambler scrambler;
    byte_array input; /* The next to run. */
    struct path path; /* The latest, unless the strategy has taken it. */
    struct path start; /* Room for that of a restart. */
    uint32_t runaway_starts;
    bool started; /* The strategy has a path to choose from. */
};

/* Runs search->input into search->path, on the budget. False if the program can no longer run. */
static bool execute(struct search *search, uint64_t seed, bool is_own)
{
    struct state *state = &search->state;
    state_trace(state, &search->input, seed, &search->path);
    if (state->broken)
        return false;
    state_add_input(state, &search->path.trace.input);
    coverage_add(&state->coverage, &search->path);
    solver_earn(state->solver);
    monitor_count(&search->monitor, &search->path.trace);
    if (search->strategy->witness)
        search->strategy->witness(search->chooser, &search->path, is_own);
    return true;
}

/* Negates the latest branch that gives a new input, from `*end` back. False if none does. */
static bool turn_late(struct search *search, const struct path *path, uint32_t *end)
{
    while (*end > 0)
        if (negation_solve(&search->state, path, --*end, &search->input) &&
            state_add_input(&search->state, &search->input))
            return true;
    return false;
}

/* Chance never meets a row of assumptions. The one that failed is decided by the path's last
 * branches, so this negates those, and goes on from each run that gets further. */
static void meet_assumptions(struct search *search, struct path *path)
{
    uint32_t end = path_length(path);
    for (uint32_t setbacks = 0;
         path->trace.outcome == OUTCOME_REJECTED && setbacks < MAX_SETBACKS &&
         monitor_may_continue(&search->monitor) && turn_late(search, path, &end) &&
         execute(search, path->seed, true);) {
        if (search->path.trace.outcome == OUTCOME_REJECTED && path_length(&search->path) <= end + 1) {
            setbacks++;
            continue;
        }
        setbacks = path_length(&search->path) > path_length(path) ? 0 : setbacks + 1;
        path_swap(path, &search->path);
        end = path_length(path);
    }
}

static void start_from(struct search *search, struct path *path)
{
    meet_assumptions(search, path);
    search->runaway_starts =
        outcome_ran_away(path->trace.outcome) ? search->runaway_starts + 1 : 0;
    if (search->runaway_starts % MAX_RUNAWAY_STARTS)
        return;
    search->state.salt = random_next(&search->state.random);
    search->strategy->start(search->chooser, path);
    search->started = true;
}

/* How good a start a run is. One that ended in the ordinary way beats any other. */
static uint64_t promise(const struct trace *trace)
{
    const uint64_t tier = trace->outcome == OUTCOME_EXIT ? 2 : !outcome_ran_away(trace->outcome);
    return tier << 32 | trace->covered.count;
}

static void start_from_initial_inputs(struct search *search, const struct subject *subject)
{
    struct path best = {0};
    if (!subject->has_exact_budget || subject->initial.count > search->monitor.budget)
        monitor_allow_for(&search->monitor, subject->initial.count);
    ARRAY_EACH(input, subject->initial) {
        ARRAY_ASSIGN(search->input, input->items, input->count);
        if (!monitor_may_continue(&search->monitor) ||
            !execute(search, random_next(&search->state.random), false))
            break;
        if (!best.serial || promise(&search->path.trace) > promise(&best.trace))
            path_swap(&best, &search->path);
    }
    if (best.serial)
        start_from(search, &best);
    path_free(&best);
}

static void restart(struct search *search)
{
    struct state *state = &search->state;
    struct trial_totals *totals = search->monitor.totals;
    search->started = false;
    totals->restarts += totals->executions > 0;
    input_randomise(&search->input, state->layout, &state->random);
    if (!execute(search, random_next(&state->random), true))
        return;
    path_swap(&search->start, &search->path);
    start_from(search, &search->start);
}

/* Puts an input for `choice` in search->input. False if there is none that has not been run. */
static bool solve(struct search *search, struct choice choice)
{
    struct state *state = &search->state;
    if (choice.alone)
        return negation_solve_alone(state, choice.path, choice.candidate, &search->input) &&
               state_add_input(state, &search->input);
    if (!negation_solve(state, choice.path, choice.candidate, &search->input)) {
        state_add_failure(state, path_branch(choice.path, choice.candidate));
        return false;
    }
    if (choice.alterations)
        scramble(&search->scrambler, state, choice.path, choice.candidate, choice.alterations,
                 &search->input);
    return state_add_input(state, &search->input);
}

static void report(struct search *search, struct choice choice, uint32_t turn)
{
    const struct attempt attempt = {
        .choice = choice,
        .path = &search->path,
        .usable = !outcome_ran_away(search->path.trace.outcome),
        .turn = turn,
        .gained = (uint32_t)search->state.coverage.gained.count,
    };
    search->strategy->observe(search->chooser, &attempt);
}

static void negate(struct search *search, struct choice choice)
{
    struct state *state = &search->state;
    if (search->strategy->scrambles)
        choice.alterations |= ALTER_REDRAW;
    if (!solve(search, choice))
        return;
    if (!execute(search,
                 choice.alterations & ALTER_REDRAW ? random_next(&state->random)
                                                   : choice.path->seed,
                 true))
        return;
    const uint32_t turn = divergence_find_turn(&search->path, choice.path, choice.candidate);
    search->monitor.totals->divergences += turn == NO_CANDIDATE && !choice.alone;
    state->records[path_branch(choice.path, choice.candidate)].strays +=
        turn == NO_CANDIDATE && search->path.trace.losses.count;
    negation_record(state, choice.path, choice.candidate, search->path.trace.outcome);
    report(search, choice, turn);
}

static void run_given(struct search *search, struct choice choice)
{
    struct state *state = &search->state;
    ARRAY_ASSIGN(search->input, choice.input->items, choice.input->count);
    if (!state_add_input(state, &search->input) && !choice.insist)
        return;
    if (execute(search, choice.path ? choice.path->seed : random_next(&state->random), true))
        report(search, choice, NO_CANDIDATE);
}

static void take_turn(struct search *search)
{
    struct state *state = &search->state;
    struct choice choice = {0};
    if (monitor_take_offer(&search->monitor, &search->input)) {
        if (state_add_input(state, &search->input))
            execute(search, random_next(&state->random), false);
    } else if (search->started && search->strategy->choose(search->chooser, &choice)) {
        (choice.input ? run_given : negate)(search, choice);
    } else if (!state->conclusion) {
        restart(search);
    }
}

static void explore(struct search *search, const struct subject *subject)
{
    start_from_initial_inputs(search, subject);
    while (monitor_may_continue(&search->monitor))
        take_turn(search);
}

bool loop_run(const struct subject *subject, struct runner runner, struct solver *solver,
                const struct trial *trial, const struct trial_observer *observer,
                struct trial_totals *totals, struct error *err)
{
    struct search search = {.strategy = strategy_of(trial->strategy)};
    state_init(&search.state, subject, runner, solver, trial->seed, err);
    monitor_start(&search.monitor, trial, observer, &search.state, totals);
    search.chooser = search.strategy->create(&search.state, trial);

    explore(&search, subject);

    search.strategy->destroy(search.chooser);
    monitor_finish(&search.monitor);
    scramble_free(&search.scrambler);
    ARRAY_FREE(search.input);
    path_free(&search.path);
    path_free(&search.start);
    state_free(&search.state);
    return !search.state.broken;
}
