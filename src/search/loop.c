/* Run the program; choose a branch of a path; solve for an input that takes its other side; repeat
 * until the budget is spent. The scheduler chooses, and may also give inputs that need no solving.
 * The line numbers are those of the paper's Algorithm 1.
 *
 * The loop cannot spin: each turn either runs the program or uses up an offer or one of a stage's
 * candidates, and a scheduler that runs out of those proposes a random input. */
#include "search/loop.h"

#include "base/clock.h"
#include "search/executor.h"
#include "search/model_rows.h"

/* Line 7. An input that another worker offers comes first, and is put in `input`. */
static struct proposal choose(struct executor *executor, struct input *input)
{
    struct proposal proposal = {STAGE_imported, .inputs = input, .window = WHOLE_INPUT,
                                .is_fast = search_may_run_fast(&executor->scheduler.search) &&
                                           executor->state.coverage.executions};
    if (monitor_take_offer(&executor->monitor, input))
        proposal.count = state_add_input(&executor->state, input);
    else
        scheduler_propose(&executor->scheduler, &proposal);
    monitor_charge(&executor->monitor, proposal.stage);
    return proposal;
}

/* Lines 8 and 9, then 4 and 5. A solution that has been run before is skipped, unless the stage
 * must see its path. */
static void solve_and_run(struct executor *executor, const struct proposal *proposal,
                          struct input *input)
{
    struct state *state = &executor->state;
    const struct negation *negation = &proposal->negation;
    const enum verdict verdict = negation_solve(state, negation, input);
    if (verdict != VERDICT_SAT) {
        scheduler_observe_failure(&executor->scheduler, proposal, verdict);
        return;
    }
    if (!state_add_input(state, input) && negation->solving != SOLVING_EXACT)
        return;
    const uint64_t random_seed = negation->alterations & ALTER_REDRAW ? random_next(&state->random)
                                                                      : negation->path->random_seed;
    executor_run_solution(executor, proposal, input, random_seed);
}

static struct proposal take_turn(struct executor *executor, struct input *input)
{
    const struct proposal proposal = choose(executor, input);
    if (proposal.negation.path)
        solve_and_run(executor, &proposal, input);
    else
        executor_run_inputs(executor, &proposal);
    return proposal;
}

/* A trial that ends by the clock cannot repeat, so it may as well know what things really cost: an
 * estimate misses the time in libraries, in the kernel and in cold memory. */
static void take_timed_turn(struct executor *executor, struct input *input)
{
    struct state *state = &executor->state;
    const double began = clock_now(), work = state->work, fast_work = state->fast_work;
    state->most_query_work =
        work < YOUNG_TRIAL_WORK ? (int64_t)MAX(work * YOUNG_QUERY_SHARE, LEAST_QUERY_WORK) : 0;
    const bool was_fast = take_turn(executor, input).is_fast;
    const double spent = 1e9 * (clock_now() - began);
    state->work = work + spent;
    state->fast_work = fast_work + (was_fast ? spent : 0);
}

/* Where executions are the budget, none is nearly free. Or short inputs would use them all up while
 * a long one waited for its turn. Nor is a turn dearer than an episode, or one hard query would owe
 * the other stages millions of fast runs. */
static void take_counted_turn(struct executor *executor, struct input *input)
{
    struct state *state = &executor->state;
    const uint64_t before = state->coverage.executions;
    const double work = state->work, least = before ? LEAST_RUN_SHARE * state_usual_work(state) : 0;
    const bool was_fast = take_turn(executor, input).is_fast;
    if (!was_fast)
        state->work = MIN(state->work, work + MOST_EPISODE_WORK);
    state->work = MAX(state->work, work + least * (double)(state->coverage.executions - before));
}

static void tell_model(const struct executor *executor, const struct trial *trial)
{
    const struct model *model = executor->scheduler.search.model;
    const struct trial_observer *observer = executor->monitor.observer;
    struct saved_model saved = {0};
    if (!model || !trial->tells_model || !observer->learned)
        return;
    model_save(model, &saved);
    observer->learned(observer->context, &saved);
    saved_model_free(&saved);
}

/* To trace a whole corpus may take all the time there is, and most of it has nothing to do with a
 * change. So that is run fast, and traced as the stages come to it. */
static void run_initial(struct executor *executor)
{
    const struct search *search = &executor->scheduler.search;
    const struct subject *subject = search->subject;
    const bool is_hasty = executor->state.is_timed &&
                          (subject->change.is_known || reference_exists(&subject->reference));
    monitor_charge(&executor->monitor, STAGE_initial);
    for (size_t done = 0; done < subject->initial.count && executor_may_continue(executor);) {
        const struct input *input = &subject->initial.items[done];
        const bool is_fast =
            is_hasty && done >= TRACED_INITIAL_INPUTS && search_may_run_fast(search);
        const size_t count = is_fast ? MIN(subject->initial.count - done, INITIAL_BATCH) : 1;
        executor_run_inputs(executor,
                            &(struct proposal){STAGE_initial, .inputs = input, .count = count,
                                               .window = search_first_window(search, input),
                                               .is_fast = is_fast, .tests_change = true});
        done += count;
    }
}

static void search(struct executor *executor, const struct trial *trial)
{
    const struct search *search = &executor->scheduler.search;
    run_initial(executor);
    struct input input = {0};
    for (double model_due = FIRST_MODEL_WORK; executor_may_continue(executor);) {
        if (executor->state.work >= model_due) { /* In case the campaign is killed. */
            tell_model(executor, trial);
            model_due = executor->state.work + MIN(executor->state.work, MOST_MODEL_WORK);
        }
        if (!search->preset.counts_work)
            take_turn(executor, &input);
        else
            (executor->state.is_timed ? take_timed_turn : take_counted_turn)(executor, &input);
        scheduler_end_turn(&executor->scheduler);
    }
    tell_model(executor, trial);
    ARRAY_FREE(input);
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
    struct executor executor = {0};
    struct state *state = &executor.state;
    state_init(state, &subject->program, &subject->command.layout, resources->runner,
               resources->solver, trial->random_seed, err);
    monitor_start(&executor.monitor, (struct budget){budget_of(trial, subject), trial->seconds},
                  resources->meter, observer, state, totals);
    scheduler_init(&executor.scheduler, state, subject, trial);
    state->is_timed = executor.scheduler.search.preset.counts_work && !trial->executions;
    executor.differ = (struct differ){state, subject, .monitor = &executor.monitor};

    search(&executor, trial);

    totals->conclusion = executor.scheduler.search.conclusion;
    scheduler_free(&executor.scheduler);
    monitor_finish(&executor.monitor);
    executor_free(&executor);
    state_free(state);
    return !state->broken;
}
