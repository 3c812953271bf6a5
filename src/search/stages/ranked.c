/* Ranked negation, the paper's learned search: negate the candidate that scores highest, and move
 * to the path that comes of it. A heuristic's habits may keep it on a path, and alter its
 * solutions. */
#include "rank/ranking.h"
#include "search/stage.h"

struct ranked {
    struct state *state;
    const struct preset *preset;
    struct ranking ranking;
    struct path path;
    bool ran_any; /* In this episode. */
};

static void *create(struct search *search)
{
    struct ranked *self = memory_new(1, sizeof *self);
    self->state = search->state;
    self->preset = &search->preset;
    ranking_init(&self->ranking, search->state, &search->preset.heuristic);
    return self;
}

static void destroy(void *context)
{
    struct ranked *self = context;
    ranking_free(&self->ranking);
    path_free(&self->path);
    free(self);
}

static void move_to(struct ranked *self, struct path *path, struct arrival arrival)
{
    path_swap(&self->path, path);
    ranking_survey(&self->ranking, &self->path, arrival);
}

/* An episode that could run nothing means that the limit of failures has shut every door. */
static double begin(void *context, const struct start *start)
{
    struct ranked *self = context;
    if (!self->ran_any && path_length(&self->path) && !start->seed)
        ranking_reset_failures(&self->ranking);
    self->ran_any = false;
    move_to(self, start->path,
            (struct arrival){.position = start->seed ? start->seed->turn : NO_CANDIDATE});
    return self->preset->ranked_patience;
}

static bool happens(const struct ranked *self, enum habit habit)
{
    return random_happens(&self->state->random, self->preset->heuristic.habits[habit]);
}

static bool propose(void *context, struct proposal *proposal)
{
    struct ranked *self = context;
    struct negation *negation = &proposal->negation;
    *negation = (struct negation){&self->path, .candidate = ranking_next(&self->ranking)};
    if (negation->candidate == NO_CANDIDATE)
        return false;
    proposal->features = self->ranking.features.sets.items[negation->candidate];
    negation->alterations = happens(self, HABIT_scramble) ? ALTER_REDRAW : 0;
    negation->alterations |= happens(self, HABIT_cut) ? ALTER_CUT : 0;
    negation->alterations |= happens(self, HABIT_shift) ? ALTER_SHIFT : 0;
    return true;
}

static bool stays(const struct ranked *self, const struct result *result)
{
    const bool is_poorer = result->path->trace.covered.count < self->path.trace.covered.count;
    return !result->is_gain &&
           (happens(self, is_poorer ? HABIT_stay_over_poorer : HABIT_stay_over_richer) ||
            (result->cost > 1 && random_unit(&self->state->random) * result->cost > 1));
}

static void observe(void *context, const struct result *result)
{
    struct ranked *self = context;
    const bool diverged = result->turn == NO_CANDIDATE;
    self->ran_any = true;
    ranking_add_negation(&self->ranking);
    if (result->is_usable && !stays(self, result))
        move_to(self, result->path,
                (struct arrival){diverged ? result->proposal->negation.candidate : result->turn,
                                 diverged});
}

/* It always goes on from a gain, and from the first run that meets the assumptions. */
static void adopt(void *context, const struct result *result)
{
    struct ranked *self = context;
    if (result->is_usable && result->path->trace.outcome != OUTCOME_REJECTED &&
        (result->is_gain || self->path.trace.outcome == OUTCOME_REJECTED))
        move_to(self, result->path, (struct arrival){.position = result->turn});
}

const struct stage stage_ranked = {
    .role = ROLE_FROM_PATH,
    .create = create,
    .destroy = destroy,
    .begin = begin,
    .propose = propose,
    .observe = observe,
    .adopt = adopt,
};
