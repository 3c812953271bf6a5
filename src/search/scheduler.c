/* A search is a row of episodes. Each gives one stage a start, and ends when the stage has nothing
 * left, or has gone too long without a gain. The planner picks the stage and its
 * seed; without a seed it starts from a random input. Stages that react to a run come before all
 * that. */
#include "search/scheduler.h"

#include "search/model_rows.h"
#include "search/tuning.h"

#include <assert.h>
#include <math.h>

static const struct stage *const stage_table[STAGE_COUNT] = {
#define X(identifier, name, help) &stage_##identifier,
    STAGES(X) BASELINES(X)
#undef X
};

#define EACH_STAGE(kind, scheduler)                                 \
    for (enum stage_kind(kind) = 0; (kind) < STAGE_COUNT; (kind)++) \
        if ((scheduler)->stages[kind])

void scheduler_init(struct scheduler *scheduler, struct state *state, const struct subject *subject,
                    const struct trial *trial)
{
    struct search *search = &scheduler->search;
    *scheduler =
        (struct scheduler){.search = {state, subject, .preset = preset_of(trial, state->program)}};
    state->coverage.scope = subject->scope;
    if (search->preset.has_corpus) {
        corpus_init(&search->corpus, state, search->preset.feedback);
        search->corpus.has_windows = search->preset.has_two_speeds;
        search->corpus.focus.code = subject->change.sites.count ? &subject->change : NULL;
    }
    if (reference_exists(&subject->reference)) /* Two builds may differ on one path. */
        search->preset.stages &= ~STAGE_BIT(exhaustive);
    if (!layout_failures(state->layout))
        search->preset.stages &= ~STAGE_BIT(failures);
    else if (!(trial->omitted.stages & STAGE_BIT(failures))) /* Whatever the strategy. */
        search->preset.stages |= STAGE_BIT(failures);
    if (search->preset.has_model) {
        search->model = model_create(&search->corpus, search->preset.is_model_frozen);
        model_load(search->model, trial->model);
    }
    planner_init(&scheduler->planner, search);
    for (enum stage_kind kind = 0; kind < STAGE_COUNT; kind++)
        if (search->preset.stages >> kind & 1)
            scheduler->stages[kind] = stage_table[kind]->create(search);
}

void scheduler_free(struct scheduler *scheduler)
{
    EACH_STAGE(kind, scheduler)
        stage_table[kind]->destroy(scheduler->stages[kind]);
    planner_free(&scheduler->planner);
    model_destroy(scheduler->search.model);
    if (scheduler->search.preset.has_corpus)
        corpus_free(&scheduler->search.corpus);
    ARRAY_FREE(scheduler->random_input);
    path_free(&scheduler->start);
}

/* Episodes */

static enum stage_role role_of(const struct scheduler *scheduler, enum stage_kind kind)
{
    return scheduler->search.preset.in_turn >> kind & 1 ? ROLE_FROM_ITSELF
                                                        : stage_table[kind]->role;
}

static bool has_turn(const struct scheduler *scheduler, enum stage_kind kind)
{
    return scheduler->stalled >= scheduler->search.preset.waits[kind];
}

static bool may_have_episode(const struct scheduler *scheduler, enum stage_kind kind)
{
    const struct stage *stage = stage_table[kind];
    const struct coverage *coverage = &scheduler->search.state->coverage;
    return role_of(scheduler, kind) != ROLE_REACTS && has_turn(scheduler, kind) &&
           (stage->aim != AIM_PROOF || !coverage->scope || coverage->is_roaming) &&
           (stage->role != ROLE_FROM_SEED || scheduler->search.corpus.seeds.count) &&
           (!stage->is_ready || stage->is_ready(scheduler->stages[kind]));
}

/* The longer the scope has gained nothing, the likelier it is that the way into it lies outside. */
static void decide_roaming(struct scheduler *scheduler)
{
    struct state *state = scheduler->search.state;
    const double stalled = 1 - (scheduler->work_at_gain + 1) / (state->work + 1);
    if (state->coverage.scope)
        state->coverage.is_roaming = random_happens(
            &state->random, LEAST_ROAMING + (MOST_ROAMING - LEAST_ROAMING) * stalled);
}

/* STAGE_COUNT if there is none. */
static enum stage_kind plan_episode(struct scheduler *scheduler)
{
    decide_roaming(scheduler);
    struct bid bids[STAGE_COUNT] = {0};
    EACH_STAGE(kind, scheduler) {
        const struct stage *stage = stage_table[kind];
        if (may_have_episode(scheduler, kind))
            bids[kind] =
                (struct bid){scheduler->search.preset.shares[kind], stage->aim,
                             stage->role == ROLE_FROM_PATH || stage->role == ROLE_FROM_SEED,
                             stage->backlog ? stage->backlog(scheduler->stages[kind]) : 0};
    }
    if (bids[STAGE_failures].share > 0 && !scheduler->has_failed_calls) {
        for (enum stage_kind kind = 0; kind < STAGE_COUNT; kind++)
            bids[kind].share *= kind == STAGE_failures;
        scheduler->has_failed_calls = true;
    }
    planner_choose(&scheduler->planner, bids, &scheduler->episode.plan);
    return scheduler->episode.plan.attempt.stage;
}

static void end_episode(struct scheduler *scheduler)
{
    struct state *state = scheduler->search.state;
    struct episode *episode = &scheduler->episode;
    if (episode->phase == EPISODE_NONE)
        return;
    const double work = fmax(state->work - episode->work_before, state_usual_work(state));
    episode->plan.was_idle = !episode->has_traced;
    planner_record(&scheduler->planner, &episode->plan, episode->reward, work);
    scheduler->idle_episodes += !episode->has_traced;
    if (scheduler->search.preset.fades_records)
        state_fade_records(state);
    *episode = (struct episode){0};
}

static void begin_stage(struct scheduler *scheduler, struct start start)
{
    struct state *state = scheduler->search.state;
    struct episode *episode = &scheduler->episode;
    state->salt = random_next(&state->random);
    const struct stage *stage = stage_table[episode->stage];
    episode->patience =
        stage->begin ? stage->begin(scheduler->stages[episode->stage], &start) : TURN_PATIENCE;
    episode->work_at_gain = state->work;
    episode->phase = EPISODE_RUNNING;
}

/* From an input that has just been run. One that ran away is passed over, if not too often. */
static void begin_stage_from_run(struct scheduler *scheduler, struct path *path)
{
    if (outcome_ran_away(path->trace.outcome) && ++scheduler->runaway_starts < MAX_RUNAWAY_STARTS) {
        end_episode(scheduler);
        return;
    }
    scheduler->runaway_starts = 0;
    begin_stage(scheduler, (struct start){.path = path});
}

static void propose_random(struct scheduler *scheduler, struct proposal *proposal)
{
    struct state *state = scheduler->search.state;
    input_randomise(&scheduler->random_input, state->layout, &state->random);
    *proposal = (struct proposal){
        STAGE_random, .inputs = &scheduler->random_input, .count = 1,
        .window = search_first_window(&scheduler->search, &scheduler->random_input)};
}

/* The path is the best initial input's, or a seed's. With neither, the episode stays unopened. */
static void begin_stage_from_path(struct scheduler *scheduler)
{
    struct search *search = &scheduler->search;
    struct episode *episode = &scheduler->episode;
    if (scheduler->has_initial_start) {
        scheduler->has_initial_start = false;
        begin_stage_from_run(scheduler, &scheduler->start);
    } else if (search->corpus.seeds.count &&
               random_happens(&search->state->random, search->preset.revisit)) {
        planner_draw(&scheduler->planner, &episode->plan);
        corpus_take_path(&search->corpus, episode->plan.seed, &scheduler->start);
        begin_stage(scheduler, (struct start){episode->plan.seed, &scheduler->start});
    }
}

static void begin_episode(struct scheduler *scheduler, enum stage_kind kind)
{
    const struct state *state = scheduler->search.state;
    struct episode *episode = &scheduler->episode;
    *episode = (struct episode){EPISODE_OPENING, kind, episode->plan, .work_before = state->work};
    if (stage_table[kind]->role == ROLE_FROM_PATH) {
        begin_stage_from_path(scheduler);
        return;
    }
    if (stage_table[kind]->role == ROLE_FROM_SEED)
        planner_draw(&scheduler->planner, &episode->plan);
    begin_stage(scheduler, (struct start){.seed = episode->plan.seed});
}

/* Proposing */

static bool ask(struct scheduler *scheduler, enum stage_kind kind, struct proposal *proposal)
{
    *proposal = (struct proposal){.window = WHOLE_INPUT};
    const bool has_one = stage_table[kind]->propose(scheduler->stages[kind], proposal);
    assert(!has_one || !proposal->negation.path != !proposal->count);
    proposal->stage = kind;
    return has_one;
}

static bool ask_reacting_stages(struct scheduler *scheduler, struct proposal *proposal)
{
    EACH_STAGE(kind, scheduler)
        if (role_of(scheduler, kind) == ROLE_REACTS && has_turn(scheduler, kind) &&
            ask(scheduler, kind, proposal))
            return true;
    return false;
}

static bool has_patience(const struct scheduler *scheduler)
{
    const struct episode *episode = &scheduler->episode;
    const struct state *state = scheduler->search.state;
    const double spent = scheduler->search.preset.counts_work
                             ? (state->work - episode->work_at_gain) / state_usual_work(state)
                             : episode->fruitless;
    return spent < episode->patience && (!scheduler->search.preset.counts_work ||
                                         state->work - episode->work_before < MOST_EPISODE_WORK);
}

static bool passes_screen(struct scheduler *scheduler, const struct proposal *proposal)
{
    const struct search *search = &scheduler->search;
    struct screened *screened = &scheduler->screened;
    if (proposal->negation.path && stage_table[proposal->stage]->aim <= AIM_FINDINGS &&
        !coverage_heeds(&search->state->coverage, proposal->negation.path,
                        proposal->negation.candidate))
        return false;
    if (!search->model || !proposal->negation.path || !(NEGATING_STAGES >> proposal->stage & 1))
        return true;
    screened->is_open = model_screen(search->model, proposal->stage, &proposal->negation,
                                     proposal->features, &screened->attempt);
    screened->has_run = false;
    screened->reward = 0;
    screened->work_before = search->state->work;
    return screened->is_open;
}

void scheduler_end_turn(struct scheduler *scheduler)
{
    struct screened *screened = &scheduler->screened;
    if (screened->is_open)
        model_learn_negation(scheduler->search.model, &screened->attempt, screened->has_run,
                             screened->reward,
                             fmax(scheduler->search.state->work - screened->work_before, 0));
    screened->is_open = false;
    const enum stage_kind kind = scheduler->episode.stage;
    if (scheduler->episode.phase == EPISODE_RUNNING && stage_table[kind]->end_turn)
        stage_table[kind]->end_turn(scheduler->stages[kind]);
}

static bool ask_episode(struct scheduler *scheduler, struct proposal *proposal)
{
    const struct episode *episode = &scheduler->episode;
    while (episode->phase == EPISODE_RUNNING && has_patience(scheduler) &&
           ask(scheduler, episode->stage, proposal))
        if (passes_screen(scheduler, proposal))
            return true;
    return false;
}

void scheduler_propose(struct scheduler *scheduler, struct proposal *proposal)
{
    if (ask_reacting_stages(scheduler, proposal))
        return;
    while (!ask_episode(scheduler, proposal)) {
        scheduler_end_turn(scheduler);
        end_episode(scheduler);
        const enum stage_kind kind = plan_episode(scheduler);
        const bool is_stuck = kind == STAGE_COUNT || scheduler->idle_episodes >= MOST_IDLE_EPISODES;
        if (!is_stuck)
            begin_episode(scheduler, kind);
        if (is_stuck || scheduler->episode.phase == EPISODE_OPENING) {
            propose_random(scheduler, proposal);
            return;
        }
    }
}

/* Observing */

static void appraise(struct search *search, struct result *result)
{
    const struct state *state = search->state;
    result->gained = state->coverage.gained_in_scope;
    result->is_gain = result->gained || (state->coverage.gained_hidden && !state->coverage.scope);
    result->is_novel = search->preset.has_corpus &&
                       (corpus_add(&search->corpus, result->path, result->turn) || result->gained);
    result->is_usable = !outcome_ran_away(result->path->trace.outcome);
    result->cost = pow(fmax(state->relative_work / FAIR_WORK, 1), 2 * search->preset.thrift);
}

static void reward(struct scheduler *scheduler, const struct input *origin,
                   const struct input *input, bool has_gained)
{
    const struct search *search = &scheduler->search;
    scheduler->screened.reward = search_reward(search, has_gained);
    scheduler->episode.reward += scheduler->screened.reward;
    scheduler->work_at_gain = has_gained ? search->state->work : scheduler->work_at_gain;
    if (has_gained && origin && search->model && search->model->experience)
        experience_add_edit(search->model->experience, search->state->layout, origin, input);
}

/* An episode is credited with what the reacting stages make of its runs, too. */
static void keep_score(struct scheduler *scheduler, const struct result *result)
{
    struct episode *episode = &scheduler->episode;
    const enum stage_kind author = result->proposal->stage;
    const double cost = fmin(result->cost, MOST_PATIENCE);
    scheduler->idle_episodes = 0;
    episode->has_traced = true;
    if (author == STAGE_imported)
        return;
    scheduler->stalled = result->is_gain ? 0 : scheduler->stalled + cost;
    scheduler->screened.has_run = true;
    const struct path *parent = result->proposal->negation.path;
    if (result->gained || result->is_novel)
        reward(scheduler, parent ? &parent->trace.input : result->proposal->origin,
               &result->path->trace.input, result->gained);
    if (result->is_gain) {
        episode->fruitless = 0;
        episode->work_at_gain = scheduler->search.state->work;
    } else if (author == episode->stage && episode->phase == EPISODE_RUNNING) {
        episode->fruitless += cost;
    }
}

/* How good a start a run is. One that ended in the ordinary way beats any other. */
static uint64_t priority(const struct trace *trace)
{
    const uint64_t tier = trace->outcome == OUTCOME_EXIT ? 2 : !outcome_ran_away(trace->outcome);
    return tier << 32 | trace->covered.count;
}

/* Gives the path to whoever has a use for it. */
static void hand_over(struct scheduler *scheduler, const struct result *result)
{
    const struct episode *episode = &scheduler->episode;
    const enum stage_kind author = result->proposal->stage;
    const struct stage *stage = stage_table[author], *running = stage_table[episode->stage];
    /* What meets the assumptions that an initial input broke is a better start than that. */
    if (author == STAGE_initial || (author == STAGE_assumptions && scheduler->has_initial_start)) {
        if (!scheduler->has_initial_start ||
            priority(&result->path->trace) > priority(&scheduler->start.trace))
            path_swap(&scheduler->start, result->path);
        scheduler->has_initial_start = true;
    } else if (episode->phase == EPISODE_OPENING) {
        begin_stage_from_run(scheduler, result->path);
    } else if (stage && role_of(scheduler, author) == ROLE_REACTS) {
        if (episode->phase == EPISODE_RUNNING && running->adopt)
            running->adopt(scheduler->stages[episode->stage], result);
    } else if (stage && stage->observe) {
        stage->observe(scheduler->stages[author], result);
    }
}

void scheduler_observe(struct scheduler *scheduler, struct result *result)
{
    struct search *search = &scheduler->search;
    appraise(search, result);
    keep_score(scheduler, result);
    EACH_STAGE(kind, scheduler)
        if (stage_table[kind]->witness)
            stage_table[kind]->witness(scheduler->stages[kind], result);
    hand_over(scheduler, result);
    if (result->gained && search->preset.has_corpus &&
        directed_is_met(&scheduler->planner.selection.directed))
        search->conclusion = CONCLUSION_reached;
}

void scheduler_observe_fast(struct scheduler *scheduler, const struct proposal *proposal,
                            const struct input *input, bool has_gained)
{
    struct search *search = &scheduler->search;
    const enum stage_kind author = proposal->stage;
    if (has_gained && directed_is_met(&scheduler->planner.selection.directed))
        search->conclusion = CONCLUSION_reached;
    if (!stage_table[author])
        return;
    reward(scheduler, proposal->origin, input, has_gained);
    if (stage_table[author]->observe_fast)
        stage_table[author]->observe_fast(scheduler->stages[author], input, has_gained);
    if (has_gained)
        scheduler->episode.work_at_gain = search->state->work;
}

void scheduler_observe_batch(struct scheduler *scheduler, enum stage_kind author,
                             const struct fast_batch *batch)
{
    const struct stage *stage = stage_table[author];
    if (stage && stage->observe_batch && batch->runs.count)
        stage->observe_batch(scheduler->stages[author], batch);
}

void scheduler_observe_failure(struct scheduler *scheduler, const struct proposal *proposal,
                               enum verdict verdict)
{
    const struct stage *stage = stage_table[proposal->stage];
    if (stage->observe_failure)
        stage->observe_failure(scheduler->stages[proposal->stage], verdict);
}
