/* Control-flow directed search. A round tries one path's candidates, those first whose opposites
 * are nearest to an uncovered branch; each repeat of a branch counts as a step further. After a
 * negation that gains nothing, it follows the new path towards that uncovered branch, and negates
 * where the path strays. A gain starts a new round from that run.
 *
 * It has its own coverage, which it forgets at each restart. */
#include "base/heap.h"
#include "concolic/negation.h"
#include "search/baselines/cfg_distance.h"
#include "search/stage.h"

#include <math.h>

enum {
    MAX_TRIES = 30,        /* Fruitless runs from a round's own path before a restart. */
    MAX_PURSUIT_RUNS = 30, /* Runs in following one of those. */
    MAX_PURSUIT_DEPTH = 12,
};

/* A path that is being followed, and the candidates at which it is yet to be turned. */
struct pursuit {
    struct path path;
    index_array shortcuts;
};

struct cfds {
    struct state *state;
    struct coverage coverage;
    struct cfg_distance distances;

    struct path path; /* The round's. */
    index_array shuffle;
    key_heap queue;    /* Of nearness, and of the place in the shuffle. */
    uint32_t *repeats; /* For each branch; all zeros between rounds. */
    uint32_t tries;

    struct pursuit pursuits[MAX_PURSUIT_DEPTH];
    uint32_t depth, pursuit_runs;
};

static void shuffle_candidates(struct cfds *self)
{
    ARRAY_RESIZE(self->shuffle, self->path.candidates.count);
    for (uint32_t i = 0; i < self->shuffle.count; i++) {
        const uint64_t other = random_below(&self->state->random, i + 1);
        self->shuffle.items[i] = other == i ? i : self->shuffle.items[other];
        self->shuffle.items[other] = i;
    }
}

static void begin_round(struct cfds *self, struct path *path)
{
    path_swap(&self->path, path);
    self->tries = self->depth = 0;
    self->queue.count = 0;
    shuffle_candidates(self);
    for (uint32_t place = 0; place < self->shuffle.count; place++) {
        const uint32_t candidate = self->shuffle.items[place];
        const uint32_t branch = path_branch(&self->path, candidate);
        const uint32_t distance =
            cfg_distance_of(&self->distances, branch_opposite(branch)) + self->repeats[branch]++;
        if (!negation_is_hopeless(self->state, &self->path, candidate))
            ARRAY_PUSH(self->queue, heap_key(UINT32_MAX - distance, place));
    }
    heap_build(&self->queue);
    ARRAY_EACH(candidate, self->path.candidates)
        self->repeats[candidate->branch] = 0;
}

static void pursue(struct cfds *self, struct path *path, uint32_t turn)
{
    struct pursuit *pursuit = &self->pursuits[self->depth++];
    path_swap(&pursuit->path, path);
    cfg_distance_follow(&self->distances, &pursuit->path, turn, &pursuit->shortcuts);
}

static double begin(void *context, const struct start *start)
{
    struct cfds *self = context;
    coverage_free(&self->coverage);
    coverage_init(&self->coverage, self->state->program);
    coverage_add(&self->coverage, start->path);
    cfg_distance_renew(&self->distances);
    begin_round(self, start->path);
    return INFINITY;
}

/* Takes the deepest shortcut, which is the nearest to the goal. */
static bool choose_shortcut(struct cfds *self, struct negation *negation)
{
    for (; self->depth; self->depth--) {
        struct pursuit *pursuit = &self->pursuits[self->depth - 1];
        if (pursuit->shortcuts.count && self->pursuit_runs < MAX_PURSUIT_RUNS) {
            *negation = (struct negation){.path = &pursuit->path,
                                          .candidate =
                                              pursuit->shortcuts.items[--pursuit->shortcuts.count]};
            return true;
        }
    }
    return false;
}

static bool propose(void *context, struct proposal *proposal)
{
    struct negation *negation = &proposal->negation;
    struct cfds *self = context;
    if (choose_shortcut(self, negation))
        return true;
    if (!self->queue.count || self->tries == MAX_TRIES)
        return false;
    *negation = (struct negation){
        .path = &self->path, .candidate = self->shuffle.items[(uint32_t)heap_pop(&self->queue)]};
    return true;
}

static void observe(void *context, const struct result *result)
{
    struct cfds *self = context;
    struct coverage *coverage = &self->coverage;
    coverage_add(coverage, result->path);
    coverage_add_negation(coverage, result->proposal->negation.path,
                          result->proposal->negation.candidate);
    if (coverage->gained.count)
        cfg_distance_renew(&self->distances);
    if (result->is_usable && (coverage->gained.count || coverage->gained_hidden)) {
        begin_round(self, result->path);
        return;
    }
    self->tries += self->depth == 0;
    self->pursuit_runs = self->depth ? self->pursuit_runs + 1 : 0;
    if (result_succeeded(result) && self->depth < MAX_PURSUIT_DEPTH)
        pursue(self, result->path, result->turn);
}

static void *create(struct search *search)
{
    struct state *state = search->state;
    struct cfds *self = memory_new(1, sizeof *self);
    self->state = state;
    self->repeats = memory_new(path_branch_limit(state->program), sizeof *self->repeats);
    coverage_init(&self->coverage, state->program);
    cfg_distance_init(&self->distances, &self->coverage);
    return self;
}

static void destroy(void *context)
{
    struct cfds *self = context;
    for (size_t i = 0; i < MAX_PURSUIT_DEPTH; i++) {
        path_free(&self->pursuits[i].path);
        ARRAY_FREE(self->pursuits[i].shortcuts);
    }
    cfg_distance_free(&self->distances);
    coverage_free(&self->coverage);
    path_free(&self->path);
    ARRAY_FREE(self->shuffle);
    ARRAY_FREE(self->queue);
    free(self->repeats);
    free(self);
}

const struct stage stage_cfds = {
    .role = ROLE_FROM_PATH,
    .create = create,
    .destroy = destroy,
    .begin = begin,
    .propose = propose,
    .observe = observe,
};
