/* Goes through each novel path for the branches whose other side is uncovered, and negates those.
 *
 * Some branches are on every path and can never be taken the other way. So a branch is tried on
 * ever fewer of the paths that offer it. Where the prefix forbids the other side, the condition is
 * now and then solved optimistically: the run will leave the path, but may come back to the branch.
 *
 * The children of a run that hung are likely to hang too. Such a path is used only for the branches
 * that no other has offered, since it may be the one way past the hang. */
#include "search/stage.h"
#include "search/tuning.h"

struct flip_record {
    uint32_t offers;  /* Paths on which it could be tried. */
    uint32_t blocked; /* Those on which its prefix forbade that. */
    uint64_t serial;  /* Of the path on which it was last considered. */
};

struct flips {
    struct state *state;
    struct trace_cache cache;
    ARRAY(struct cached_trace *) waiting; /* The newest last. */
    struct path path;
    ARRAY(struct negation) negations; /* On that path; the next one last. */
    struct flip_record *records;      /* For each branch. */
};

static void *create(struct search *search)
{
    struct flips *self = memory_new(1, sizeof *self);
    self->state = search->state;
    self->records = memory_new(path_branch_limit(self->state->program), sizeof *self->records);
    trace_cache_init(&self->cache, self->state, FLIP_TRACES_BUDGET);
    return self;
}

static void destroy(void *context)
{
    struct flips *self = context;
    ARRAY_EACH(item, self->waiting)
        trace_cache_drop(&self->cache, *item);
    trace_cache_free(&self->cache);
    ARRAY_FREE(self->waiting);
    ARRAY_FREE(self->negations);
    path_free(&self->path);
    free(self->records);
    free(self);
}

static void witness(void *context, const struct result *result)
{
    struct flips *self = context;
    if ((result->is_usable ? result->is_novel : result->gained > 0) &&
        self->waiting.count < MOST_WAITING_PATHS)
        ARRAY_PUSH(self->waiting, trace_cache_put(&self->cache, result->path));
}

/* Considers each branch once: where it last occurs with a chance, or else where it last occurs. */
static void list_negations(struct flips *self, enum solving solving)
{
    const struct path *path = &self->path;
    const bool is_usual = solving == SOLVING_USUAL,
               ran_away = outcome_ran_away(path->trace.outcome);
    for (uint32_t i = path_length(path); i-- > 0;) {
        struct flip_record *record = &self->records[path_branch(path, i)];
        if (record->serial == path->serial || (ran_away && record->serial) ||
            !coverage_is_flip(&self->state->coverage, path, i) ||
            (is_usual && negation_is_hopeless(self->state, path, i)))
            continue;
        record->serial = path->serial;
        if (is_usual ? stage_is_due(++record->offers, FLIP_TRIES_A_DOUBLING)
                     : stage_is_due(++record->blocked, 1))
            ARRAY_PUSH(self->negations, (struct negation){path, i, .solving = solving});
    }
}

static void take_up(struct flips *self, struct cached_trace *item)
{
    trace_cache_take(&self->cache, item, &self->path);
    trace_cache_drop(&self->cache, item);
    list_negations(self, SOLVING_USUAL);
    list_negations(self, SOLVING_OPTIMISTIC);
}

static bool propose(void *context, struct proposal *proposal)
{
    struct flips *self = context;
    while (self->negations.count || self->waiting.count) {
        if (!self->negations.count) {
            take_up(self, self->waiting.items[--self->waiting.count]);
            continue;
        }
        struct negation negation = self->negations.items[--self->negations.count];
        if (!coverage_is_flip(&self->state->coverage, &self->path, negation.candidate))
            continue;
        if (negation.solving == SOLVING_USUAL &&
            random_happens(&self->state->random, FLIP_SHIFT_CHANCE))
            negation.alterations = ALTER_SHIFT;
        proposal->negation = negation;
        return true;
    }
    return false;
}

const struct stage stage_flips = {
    .role = ROLE_REACTS,
    .create = create,
    .destroy = destroy,
    .propose = propose,
    .witness = witness,
};
