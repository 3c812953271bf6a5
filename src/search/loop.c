/* Run the program; choose a branch of a path; solve for an input that takes its other side; repeat
 * until the budget is spent. The scheduler chooses, and may also give inputs that need no solving.
 * The line numbers are those of the paper's Algorithm 1.
 *
 * The loop cannot spin: each turn either runs the program or uses up an offer or one of a stage's
 * candidates, and a scheduler that runs out of those proposes a random input. */
#include "search/loop.h"

#include "search/scheduler.h"

struct loop {
    struct state state;
    struct monitor monitor;
    struct scheduler scheduler;
    struct input input; /* The next to run, unless a stage has its own. */
    struct path path;   /* The latest, unless a stage has taken it. */
};

/* Lines 4 and 5. Runs an input into loop->path, on the budget, and tells the scheduler what came of
 * it. A fast run that shows something new is made again, traced. */
static void execute(struct loop *loop, const struct proposal *proposal, const struct input *input,
                    uint64_t random_seed)
{
    struct state *state = &loop->state;
    struct result result = {.proposal = proposal, .path = &loop->path, .turn = NO_CANDIDATE};
    state_run(state, input, random_seed, proposal->may_be_fast, &loop->path);
    if (!state->broken && loop->path.trace.is_fast &&
        corpus_finds_novel(&loop->scheduler.search.corpus, &loop->path.trace)) {
        monitor_count_fast(&loop->monitor, proposal->stage);
        state_run(state, input, random_seed, false, &loop->path);
    }
    if (state->broken)
        return;
    state_add_input(state, &loop->path.trace.input);
    coverage_add(&state->coverage, &loop->path);
    if (!loop->path.trace.is_fast)
        solver_earn(state->solver);
    if (proposal->negation.path)
        result.turn = negation_conclude(state, &proposal->negation, &loop->path);
    monitor_count(&loop->monitor, &result);
    scheduler_observe(&loop->scheduler, &result);
}

static bool may_continue(struct loop *loop)
{
    return monitor_may_continue(&loop->monitor) && !loop->scheduler.search.conclusion;
}

static void run_batch(struct loop *loop, const struct proposal *proposal)
{
    for (size_t i = 0; i < proposal->count && (i == 0 || may_continue(loop)); i++)
        execute(loop, proposal, &proposal->inputs[i], random_next(&loop->state.random));
}

/* Lines 8 and 9. A solution that has been run before is skipped, unless the stage must see its
 * path. */
static void solve_and_run(struct loop *loop, const struct proposal *proposal)
{
    struct state *state = &loop->state;
    const struct negation *negation = &proposal->negation;
    const enum verdict verdict = negation_solve(state, negation, &loop->input);
    if (verdict != VERDICT_SAT)
        scheduler_observe_failure(&loop->scheduler, proposal, verdict);
    else if (state_add_input(state, &loop->input) || negation->solving == SOLVING_EXACT)
        execute(loop, proposal, &loop->input,
                negation->alterations & ALTER_REDRAW ? random_next(&state->random)
                                                     : negation->path->random_seed);
}

/* Line 7. An input that another worker offers comes first. */
static struct proposal choose(struct loop *loop)
{
    struct proposal proposal = {STAGE_imported, .inputs = &loop->input};
    if (monitor_take_offer(&loop->monitor, &loop->input))
        proposal.count = state_add_input(&loop->state, &loop->input);
    else
        scheduler_propose(&loop->scheduler, &proposal);
    monitor_charge(&loop->monitor, proposal.stage);
    return proposal;
}

static void search(struct loop *loop, const struct subject *subject)
{
    const struct proposal initial = {STAGE_initial, .inputs = subject->initial.items,
                                     .count = subject->initial.count};
    monitor_charge(&loop->monitor, STAGE_initial);
    if (may_continue(loop))
        run_batch(loop, &initial);
    while (may_continue(loop)) {
        const struct proposal proposal = choose(loop);
        if (proposal.negation.path)
            solve_and_run(loop, &proposal);
        else
            run_batch(loop, &proposal);
    }
}

/* Initial inputs count towards the budget, but they are all run, and leave the search half of it.
 */
static uint64_t budget_of(const struct trial *trial, const struct subject *subject)
{
    const uint64_t initial = subject->initial.count;
    if (!trial->executions || (subject->has_exact_budget && initial <= trial->executions))
        return trial->executions;
    return MAX(trial->executions, initial + trial->executions / 2);
}

bool loop_run(const struct subject *subject, const struct resources *resources,
              const struct trial *trial, const struct trial_observer *observer,
              struct trial_totals *totals, struct error *err)
{
    struct loop loop = {0};
    state_init(&loop.state, &subject->program, &subject->command.layout, resources->runner,
               resources->solver, trial->random_seed, err);
    monitor_start(&loop.monitor, (struct budget){budget_of(trial, subject), trial->seconds},
                  resources->meter, observer, &loop.state, totals);
    scheduler_init(&loop.scheduler, &loop.state, subject, trial);

    search(&loop, subject);

    totals->conclusion = loop.scheduler.search.conclusion;
    scheduler_free(&loop.scheduler);
    monitor_finish(&loop.monitor);
    ARRAY_FREE(loop.input);
    path_free(&loop.path);
    state_free(&loop.state);
    return !loop.state.broken;
}
