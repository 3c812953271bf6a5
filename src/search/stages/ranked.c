/* The paper's parameterised heuristic: try the latest path's candidates by falling score, the
 * deepest first among equals, and move to the path that comes of it. A heuristic's habits may
 * instead keep the search on a path, or take it back to an earlier one.
 *
 * Contexts are the costly features, so a candidate waits in the queue under the best score that
 * they could give it, and they are worked out only if it comes to the top. Candidates that the
 * solver rules out at sight never enter the queue. Those of them that outrank the one that is run
 * would have been tried first, and so count as failures all the same. */
#include "search/archive.h"
#include "base/heap.h"
#include "mutate/mutator.h"
#include "concolic/negation.h"
#include "rank/score.h"
#include "search/stages/hill_climbing.h"
#include "search/strategy.h"

#include <math.h>

/* A key is a score, a candidate, and a last bit that is set while the score is only a bound. */
enum { KEY_IS_BOUND = 1, MOST_PUT_BACK = 32 };

enum { MOST_PATIENCE = 1024 };
static const double FAIR_DEARNESS = 2; /* Up to here, thrift has no objection to a run. */

/* Their share of the choices, at the full habit. It is below 1 so that the choices do run out, even
 * if every mutant has been run before. */
static const double MOST_MUTANTS = 0.8;

enum { SIEGE_LENGTH = 200, SIEGE_PERIOD = 256 }; /* In executions. */

struct learned {
    struct state *state;
    struct scorer scorer;
    struct features features;
    int32_t context_best, context_worst; /* The most and the least that contexts can add. */
    uint32_t failure_limit;
    uint32_t *pardoned; /* For each branch, the failures that no longer count towards the limit. */
    bool ran_any;       /* Since the last start. */

    double habits[HABIT_COUNT];
    struct archive archive;
    uint32_t fruitless; /* Executions since the last gain, or the last change of course. */
    uint32_t lead_patience, patience;
    bool may_go_back, sought_lead;

    struct siege siege;
    uint32_t stalled; /* Executions since the program's own coverage grew. */
    uint32_t siege_patience, siege_period;
    uint32_t siege_left; /* In executions; 0 if there is no siege. */

    struct mutator mutator;
    byte_array mutant;

    struct path path;
    key_heap queue;
    ARRAY(uint64_t) hopeless; /* The keys of those ruled out, until they count as failures. */
    uint64_t chosen;
};

static uint64_t make_key(int32_t score, uint32_t candidate)
{
    return heap_key((uint32_t)score ^ UINT32_C(0x80000000), candidate << 1);
}

static uint32_t key_candidate(uint64_t key)
{
    return (uint32_t)key >> 1;
}

static int32_t score_without_context(const struct learned *self, uint32_t candidate)
{
    return score_of(&self->scorer, self->features.sets.items[candidate]);
}

static uint64_t first_key(const struct learned *self, uint32_t candidate)
{
    const int32_t score = score_without_context(self, candidate);
    const bool context_matters = self->scorer.weighted & CONTEXT_FEATURES &&
                                 self->features.sets.items[candidate] & FEATURE_BIT(context_1_seen);
    return context_matters ? make_key(score + self->context_best, candidate) | KEY_IS_BOUND
                           : make_key(score, candidate);
}

static uint64_t exact_key(struct learned *self, uint32_t candidate)
{
    const feature_set context = features_of_context(&self->features, candidate);
    return make_key(score_without_context(self, candidate) + score_of(&self->scorer, context),
                    candidate);
}

static bool is_dropped(const struct learned *self, uint32_t candidate)
{
    const uint32_t branch = path_branch(&self->path, candidate);
    return self->failure_limit &&
           self->state->records[branch].failures - self->pardoned[branch] >= self->failure_limit;
}

static void rank_candidates(struct learned *self, struct arrival arrival)
{
    features_survey(&self->features, &self->path, arrival);
    self->queue.count = self->hopeless.count = 0;
    for (uint32_t i = 0; i < path_length(&self->path); i++) {
        if (is_dropped(self, i))
            continue;
        if (negation_is_hopeless(self->state, &self->path, i))
            ARRAY_PUSH(self->hopeless, first_key(self, i));
        else
            ARRAY_PUSH(self->queue, first_key(self, i));
    }
    heap_build(&self->queue);
}

static bool happens(const struct learned *self, enum habit habit)
{
    return self->habits[habit] > 0 && random_unit(&self->state->random) < self->habits[habit];
}

static index_array list_leads(const struct learned *self)
{
    index_array leads = {0};
    struct map listed = {0};
    ARRAY_EACH(key, self->queue) {
        const uint32_t branch = path_branch(&self->path, key_candidate(*key));
        if (coverage_is_open(&self->state->coverage, branch) && map_add(&listed, branch))
            ARRAY_PUSH(leads, branch);
    }
    map_free(&listed);
    return leads;
}

/* How many executions the latest one counts for. */
static double expense(const struct learned *self)
{
    return pow(fmax(self->state->dearness / FAIR_DEARNESS, 1), 2 * self->habits[HABIT_thrift]);
}

static uint32_t toll(const struct learned *self)
{
    return (uint32_t)fmin(expense(self), MOST_PATIENCE);
}

static bool has_just_gained(const struct learned *self)
{
    return self->state->coverage.gained.count || self->state->coverage.gained_hidden;
}

static bool needs_archive(const double *habits)
{
    return habits[HABIT_follow_leads] + habits[HABIT_revisit] + habits[HABIT_besiege] +
               habits[HABIT_mutate] >
           0;
}

static void move_to(struct learned *self, struct path *path, struct arrival arrival)
{
    path_swap(&self->path, path);
    rank_candidates(self, arrival);
    if (has_just_gained(self) && needs_archive(self->habits))
        archive_add(&self->archive, &self->path, arrival,
                    (uint32_t)self->state->coverage.gained.count, expense(self), list_leads(self));
}

/* False if there is no entry to go back to. */
static bool go_back(struct learned *self, struct archived *entry)
{
    if (!entry)
        return false;
    archive_visit(&self->archive, entry, &self->path);
    rank_candidates(self, entry->arrival);
    self->fruitless = 0;
    return true;
}

static bool outranks(struct learned *self, uint64_t key, uint64_t rival)
{
    if (key < rival || !(key & KEY_IS_BOUND))
        return key > rival;
    const uint32_t candidate = key_candidate(key);
    const int32_t worst = score_without_context(self, candidate) + self->context_worst;
    return make_key(worst, candidate) > rival || exact_key(self, candidate) > rival;
}

static void count_failures_above(struct learned *self, uint64_t rival)
{
    size_t kept = 0;
    ARRAY_EACH(key, self->hopeless) {
        const uint32_t candidate = key_candidate(*key);
        if (!outranks(self, *key, rival))
            self->hopeless.items[kept++] = *key;
        else if (!is_dropped(self, candidate))
            state_add_failure(self->state, path_branch(&self->path, candidate));
    }
    self->hopeless.count = kept;
}

/* A start from which nothing could be run means that the limit has shut every door. */
static void pardon_all(struct learned *self)
{
    for (size_t branch = 0; branch < path_branch_limit(self->state->program); branch++)
        self->pardoned[branch] = self->state->records[branch].failures;
}

static void start(void *context, struct path *path)
{
    struct learned *self = context;
    if (!self->ran_any && path_length(&self->path))
        pardon_all(self);
    self->ran_any = false;
    self->fruitless = 0;
    move_to(self, path, ARRIVAL_BY_RESTART);
}

/* In a long loop every context has been seen, and to pop each candidate costs more than this. */
static void sharpen_keys(struct learned *self, uint64_t least)
{
    ARRAY_EACH(key, self->queue)
        if (*key & KEY_IS_BOUND && *key > least)
            *key = exact_key(self, key_candidate(*key));
    heap_build(&self->queue);
}

static bool choose_on_path(struct learned *self, struct choice *choice)
{
    uint64_t best = 0;
    for (uint32_t put_back = 0; self->queue.count;) {
        const uint64_t key = heap_pop(&self->queue);
        const uint32_t candidate = key_candidate(key);
        if (is_dropped(self, candidate))
            continue;
        self->chosen = key & KEY_IS_BOUND ? exact_key(self, candidate) : key;
        if (!self->queue.count || self->chosen > self->queue.items[0]) {
            *choice = (struct choice){
                .path = &self->path,
                .candidate = candidate,
            };
            choice->alterations = happens(self, HABIT_scramble) ? ALTER_REDRAW : 0;
            choice->alterations |= happens(self, HABIT_cut) ? ALTER_CUT : 0;
            choice->alterations |= happens(self, HABIT_shift) ? ALTER_SHIFT : 0;
            return true;
        }
        heap_push(&self->queue, self->chosen);
        best = MAX(best, self->chosen);
        if (++put_back == MOST_PUT_BACK)
            sharpen_keys(self, best);
    }
    count_failures_above(self, 0);
    return false;
}

static void begin_siege(struct learned *self)
{
    struct archived *entry = archive_draw_rich(&self->archive);
    struct path path = {0};
    if (entry)
        archive_visit(&self->archive, entry, &path);
    self->siege_left = siege_begin(&self->siege, &path) ? SIEGE_LENGTH : 0;
    path_free(&path);
}

static struct text borrow(void *context, const struct source *source)
{
    struct learned *self = context;
    const byte_array *input = archive_glance(&self->archive);
    input = input ? input : &self->path.trace.input;
    return (struct text){input->items + source->offset, input_length(input, source), NO_ANCHOR};
}

static bool choose_mutant(struct learned *self, struct choice *choice)
{
    if (self->state->broken || !happens(self, HABIT_mutate) ||
        random_unit(&self->state->random) >= MOST_MUTANTS)
        return false;
    ARRAY_ASSIGN(self->mutant, self->path.trace.input.items, self->path.trace.input.count);
    mutation_apply(&self->mutator, &self->mutant, NO_ANCHOR);
    *choice = (struct choice){.path = &self->path, .input = &self->mutant};
    return true;
}

/* Going back is allowed once for each execution, so that the choices do run out. */
static bool choose(void *context, struct choice *choice)
{
    struct learned *self = context;
    if (self->siege_left && siege_choose(&self->siege, choice))
        return true;
    self->siege_left = 0;
    const bool is_stuck = !self->queue.count || self->fruitless >= self->patience;
    const bool wants_lead = self->fruitless >= self->lead_patience && !self->sought_lead;
    if (self->may_go_back && (is_stuck || wants_lead)) {
        self->may_go_back = false;
        self->sought_lead = true;
        const bool has_lead = self->habits[HABIT_follow_leads] > 0 &&
                              go_back(self, archive_best_lead(&self->archive));
        if (!has_lead && is_stuck && happens(self, HABIT_revisit))
            go_back(self, archive_draw(&self->archive));
    }
    return self->fruitless < self->patience &&
           (choose_mutant(self, choice) || choose_on_path(self, choice));
}

static bool stays(const struct learned *self, const struct path *child)
{
    const bool is_poorer = child->trace.covered.count < self->path.trace.covered.count;
    if (has_just_gained(self))
        return false;
    return happens(self, is_poorer ? HABIT_stay_over_poorer : HABIT_stay_over_richer) ||
           (expense(self) > 1 && random_unit(&self->state->random) * expense(self) > 1);
}

static void observe_own(struct learned *self, const struct attempt *attempt)
{
    const uint32_t negated = attempt->choice.candidate;
    const bool diverged = attempt->turn == NO_CANDIDATE;
    self->ran_any = self->may_go_back = true;
    self->sought_lead &= self->fruitless > 0;
    self->fruitless = has_just_gained(self) ? 0 : self->fruitless + toll(self);
    if (attempt->choice.input) {
        if (attempt->usable && has_just_gained(self))
            move_to(self, attempt->path, ARRIVAL_BY_RESTART);
        return;
    }
    count_failures_above(self, self->chosen);
    features_add_negation(&self->features, negated);
    if (attempt->usable && !stays(self, attempt->path))
        move_to(self, attempt->path,
                (struct arrival){diverged ? negated : attempt->turn, diverged});
}

/* A siege ends with its first gain, and the search goes on from there. */
static void observe_siege(struct learned *self, const struct attempt *attempt)
{
    self->siege_left -= attempt->gained ? self->siege_left : MIN(self->siege_left, toll(self));
    if (!attempt->gained) {
        siege_observe(&self->siege, attempt);
    } else if (attempt->usable) {
        self->fruitless = 0;
        move_to(self, attempt->path, ARRIVAL_BY_RESTART);
    }
}

static void observe(void *context, const struct attempt *attempt)
{
    struct learned *self = context;
    (self->siege_left ? observe_siege : observe_own)(self, attempt);
    self->stalled = attempt->gained ? 0 : self->stalled + 1;
    if (self->stalled >= self->siege_patience &&
        (self->stalled - self->siege_patience) % self->siege_period == 0)
        begin_siege(self);
}

/* Each context feature implies the one before it, so they add one of only five sums. */
static void find_context_range(struct learned *self)
{
    feature_set set = 0;
    for (int32_t feature = FEATURE_context_2_seen; feature <= FEATURE_context_5_seen; feature++) {
        set |= (feature_set)1 << feature;
        self->context_best = MAX(self->context_best, score_of(&self->scorer, set));
        self->context_worst = MIN(self->context_worst, score_of(&self->scorer, set));
    }
}

/* In executions: from 1,024 down to 1 as the habit grows, but endless at 0. */
static uint32_t patience_of(double habit)
{
    return habit > 0 ? (uint32_t)lround(exp2(10 * (1 - habit))) : UINT32_MAX;
}

static void *create(struct state *state, const struct trial *trial)
{
    struct learned *self = memory_new(1, sizeof *self);
    self->state = state;
    self->failure_limit = trial->heuristic.failure_limit;
    self->pardoned = memory_new(path_branch_limit(state->program), sizeof *self->pardoned);
    memcpy(self->habits, trial->heuristic.habits, sizeof self->habits);
    self->lead_patience = patience_of(self->habits[HABIT_follow_leads]);
    self->patience = patience_of(self->habits[HABIT_impatience]);
    self->siege_patience = patience_of(self->habits[HABIT_besiege]);
    self->siege_period = MAX(SIEGE_PERIOD, state->program->branch_count);
    self->siege.state = state;
    self->mutator = (struct mutator){state, borrow, .donors = self};
    archive_init(&self->archive, state);
    score_init(&self->scorer, &trial->heuristic);
    features_init(&self->features, state, self->scorer.weighted);
    find_context_range(self);
    return self;
}

static void destroy(void *context)
{
    struct learned *self = context;
    siege_free(&self->siege);
    mutation_free(&self->mutator);
    ARRAY_FREE(self->mutant);
    archive_free(&self->archive);
    features_free(&self->features);
    path_free(&self->path);
    ARRAY_FREE(self->queue);
    ARRAY_FREE(self->hopeless);
    free(self->pardoned);
    free(self);
}

const struct strategy strategy_learned = {
    .create = create,
    .destroy = destroy,
    .start = start,
    .choose = choose,
    .observe = observe,
};
