/* Many negations of one path at once, as in SAGE's generational search. The solutions are run fast,
 * so ten of them cost what one does that is traced. They come in the heuristic's order, and get
 * only the solver's cheap tiers.
 *
 * A fast run shows no hidden branch. So their flips are left to the stages that trace, and those
 * may run a solution again that has been run here. */
#include "rank/ranking.h"
#include "search/stage.h"
#include "search/tuning.h"

/* A negation of the latest batch. */
struct tried {
    struct attempt attempt;
    struct branch_record *record;
    bool has_run;
    double reward, work;
};

struct expansion {
    struct search *search;
    struct ranking ranking;
    struct path path;
    struct map uses;      /* How often each branch has come up on it. */
    struct map solutions; /* The hashes of the latest that were run. */
    ARRAY(struct tried) tried;
    double work_before; /* The state's, before those. */
    struct input batch[EXPANSION_BATCH];
    size_t authors[EXPANSION_BATCH]; /* Indices into `tried`. */
};

static void *create(struct search *search)
{
    struct expansion *self = memory_new(1, sizeof *self);
    self->search = search;
    ranking_init(&self->ranking, search->state, &search->preset.heuristic);
    return self;
}

static void destroy(void *context)
{
    struct expansion *self = context;
    for (size_t i = 0; i < LENGTH(self->batch); i++)
        ARRAY_FREE(self->batch[i]);
    ranking_free(&self->ranking);
    path_free(&self->path);
    map_free(&self->uses);
    map_free(&self->solutions);
    ARRAY_FREE(self->tried);
    free(self);
}

static bool is_ready(const void *context)
{
    const struct expansion *self = context;
    return search_may_run_fast(self->search);
}

static double begin(void *context, const struct start *start)
{
    struct expansion *self = context;
    path_swap(&self->path, start->path);
    map_clear(&self->uses);
    if (self->solutions.used >= MAX_INPUTS_REMEMBERED)
        map_clear(&self->solutions);
    ranking_survey(&self->ranking, &self->path,
                   (struct arrival){.position = start->seed ? start->seed->turn : NO_CANDIDATE});
    return HAVOC_PATIENCE;
}

/* False if the path has no more that is worth trying. */
static bool choose(struct expansion *self, struct negation *negation, struct attempt *attempt)
{
    struct search *search = self->search;
    for (uint32_t next; (next = ranking_next(&self->ranking)) != NO_CANDIDATE;) {
        const uint32_t branch = path_branch(&self->path, next);
        if ((branch >= search->state->program->branch_count &&
             coverage_is_flip(&search->state->coverage, &self->path, next)) ||
            ++*map_insert(&self->uses, branch) > NEGATIONS_A_BRANCH)
            continue;
        const bool inserts = random_happens(&search->state->random, EXPANSION_INSERTION_CHANCE);
        *negation = (struct negation){&self->path, next, SOLVING_QUICK, inserts ? ALTER_INSERT : 0};
        if (!search->model || model_screen(search->model, STAGE_expansion, negation,
                                           self->ranking.features.sets.items[next], attempt))
            return true;
    }
    return false;
}

static bool propose(void *context, struct proposal *proposal)
{
    struct expansion *self = context;
    struct state *state = self->search->state;
    struct negation negation;
    size_t count = 0;
    self->work_before = state->work;
    for (struct tried tried = {0}; count < EXPANSION_BATCH &&
                                   (!count || state->work - self->work_before < FAST_BATCH_WORK) &&
                                   is_ready(self) && choose(self, &negation, &tried.attempt);) {
        const double before = state->work;
        struct input *solution = &self->batch[count];
        tried.has_run = negation_solve(state, &negation, solution) == VERDICT_SAT &&
                        map_add(&self->solutions, hash_bytes(solution->items, solution->count));
        tried.work = state->work - before;
        tried.record = &state->records[path_branch(&self->path, negation.candidate)];
        if (tried.has_run) {
            self->authors[count++] = self->tried.count;
            features_add_negation(&self->ranking.features, negation.candidate);
            tried.record->negations +=
                !tried.record->negations; /* More would hide its divergences. */
        }
        ARRAY_PUSH(self->tried, tried);
    }
    *proposal = (struct proposal){.inputs = self->batch,
                                  .count = count,
                                  .window = WHOLE_INPUT,
                                  .origin = &self->path.trace.input,
                                  .is_fast = true};
    return count > 0;
}

static struct tried *author_of(const struct expansion *self, const struct input *input)
{
    return &self->tried.items[self->authors[input - self->batch]];
}

static void observe_batch(void *context, const struct fast_batch *batch)
{
    const struct expansion *self = context;
    for (size_t i = 0; i < batch->runs.count; i++) {
        const struct fast_run *run = &batch->runs.items[i];
        struct tried *author = author_of(self, batch->inputs + i);
        author->work += state_work_of_fast_run(self->search->state, run);
        if (run->outcome == OUTCOME_HANG)
            author->record->runaways++;
    }
}

static void observe_fast(void *context, const struct input *input, bool has_gained)
{
    const struct expansion *self = context;
    author_of(self, input)->reward = search_reward(self->search, has_gained);
}

/* The turn's work is divided as the estimates were. */
static void end_turn(void *context)
{
    struct expansion *self = context;
    double estimated = 1;
    ARRAY_EACH(tried, self->tried)
        estimated += tried->work;
    const double scale = MAX((self->search->state->work - self->work_before) / estimated, 1);
    if (self->search->model)
        ARRAY_EACH(tried, self->tried)
            model_learn_negation(self->search->model, &tried->attempt, tried->has_run,
                                 tried->reward, scale * tried->work);
    self->tried.count = 0;
}

const struct stage stage_expansion = {
    .role = ROLE_FROM_PATH,
    .create = create,
    .destroy = destroy,
    .is_ready = is_ready,
    .begin = begin,
    .propose = propose,
    .observe_batch = observe_batch,
    .observe_fast = observe_fast,
    .end_turn = end_turn,
};
