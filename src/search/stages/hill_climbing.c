/* Hill climbing on the form of a text.
 *
 * A branch may need a number with more digits, a longer word or a second option. The branches that
 * decide those are all covered early, so no feature points at them, and to negate one overwrites
 * the text that follows. So this takes one uncovered branch beside a path as its target, and
 * changes the path at random near the bytes which that branch reads: it repeats, removes or inserts
 * bytes, or it negates a branch and mends what that broke further on. It keeps a result that still
 * comes to the target. On every path it first tries the branches whose other side is uncovered. */
#include "input/image.h"
#include "search/stage.h"
#include "search/tuning.h"

struct climb {
    struct state *state;
    bool may_edit; /* At random, and not only by solving. */
    struct path base;
    struct path mended; /* A poorer descendant, which is being mended. */
    uint32_t target;    /* A branch of `base` whose opposite is uncovered. */
    uint32_t target_at; /* The last candidate of `base` with that branch, or NO_CANDIDATE. */
    struct cone cone;   /* Of that candidate. */
    uint32_t mends;     /* How many runs `mended` is from `base`; 0 if there is none. */
    uint32_t turn;      /* The candidate of `mended` that was changed last. */
    uint32_t flips;     /* The candidates of the latest path below this one are still to be seen. */
    uint32_t misses;    /* Proposals since the last run. */
    uint32_t edits, kept_edits; /* Runs that moved bytes along, in this episode. */
    struct input input;         /* The latest such edit. */
};

static uint32_t draw(struct climb *self, uint64_t bound)
{
    return (uint32_t)random_below(&self->state->random, bound);
}

static uint32_t draw_size(struct climb *self, uint32_t most)
{
    return (uint32_t)random_size(&self->state->random, most);
}

static bool happens(struct climb *self, double chance)
{
    return random_happens(&self->state->random, chance);
}

static const struct path *latest(const struct climb *self)
{
    return self->mends ? &self->mended : &self->base;
}

static bool is_hidden(const struct climb *self, const struct path *path, uint32_t candidate)
{
    return path_branch(path, candidate) >= self->state->program->branch_count;
}

/* How often the path takes one of the program's own branches, up to 255. */
static uint32_t count_visits(const struct path *path, uint32_t branch)
{
    const struct trace *trace = &path->trace;
    const size_t place = trace_seek_covered(trace, branch);
    const bool is_taken = place < trace->covered.count && trace->covered.items[place] == branch;
    return is_taken ? trace->counts.items[place] : 0;
}

static bool covers(const struct path *path, uint32_t branch)
{
    return count_visits(path, branch) > 0;
}

static uint32_t last_candidate(const struct path *path, uint32_t branch)
{
    for (uint32_t i = path_length(path); i-- > 0;)
        if (path_branch(path, i) == branch)
            return i;
    return NO_CANDIDATE;
}

/* A branch that was first taken late is the likeliest to stand before something new. */
static bool choose_target(struct climb *self)
{
    const uint64_t *covered_at = self->state->coverage.covered_at;
    double best = 0;
    ARRAY_EACH(branch, self->base.trace.covered) {
        if (!coverage_is_open(&self->state->coverage, *branch))
            continue;
        const double priority = 1 + random_unit(&self->state->random) * (double)covered_at[*branch];
        if (priority > best)
            self->target = *branch;
        best = MAX(best, priority);
    }
    return best > 0;
}

static bool has_form(const struct climb *self)
{
    for (uint32_t i = 0; i < path_length(&self->base); i++)
        if (layout_count_read(self->state->layout) ||
            (is_hidden(self, &self->base, i) && !path_is_concretisation(&self->base, i)))
            return true;
    return false;
}

static void focus(struct climb *self, uint32_t target_at)
{
    self->target_at = target_at;
    cone_clear(&self->cone);
    if (target_at != NO_CANDIDATE)
        cone_add(&self->cone, path_condition(&self->base, target_at)->expr);
    cone_close(&self->cone, &self->base.trace);
}

static void renew_target(struct climb *self)
{
    struct branch_record *record = &self->state->records[self->target];
    record->relaxed_queries = record->relaxed_solutions = 0;
}

static double begin(void *context, const struct start *start)
{
    struct climb *self = context;
    path_swap(&self->base, start->path);
    if (!has_form(self) || !choose_target(self))
        return 0;
    self->mends = self->misses = self->edits = self->kept_edits = 0;
    self->flips = path_length(&self->base);
    focus(self, last_candidate(&self->base, self->target));
    renew_target(self);
    return CLIMBING_PATIENCE;
}

/* Its paths are seldom novel, so the stage `flips` does not see them. But each has a new prefix,
 * which may allow what the old one forbade. */
static uint32_t next_flip(struct climb *self)
{
    const struct path *path = latest(self);
    while (self->flips) {
        const uint32_t candidate = --self->flips;
        const bool counts = !is_hidden(self, path, candidate) ||
                            (candidate + CLIMB_LAST_TESTS >= path_length(path) &&
                             !path_is_concretisation(path, candidate));
        if (counts && coverage_is_open(&self->state->coverage, path_branch(path, candidate)) &&
            !negation_is_hopeless(self->state, path, candidate))
            return candidate;
    }
    return NO_CANDIDATE;
}

/* The offset of an input byte that a candidate of the base reads; UINT32_MAX if it reads none. */
static uint32_t draw_byte(struct climb *self, uint32_t candidate)
{
    if (candidate == self->target_at && self->cone.bytes.count)
        return self->cone.bytes.items[draw(self, self->cone.bytes.count)];
    const struct node *nodes = self->base.trace.nodes.items;
    const struct node *node = &nodes[path_condition(&self->base, candidate)->expr];
    while (op_infos[node->op].operands) {
        const uint32_t count = op_infos[node->op].operands;
        uint32_t at = draw(self, count);
        for (uint32_t i = 1; i < count && nodes[node_operand(node, at)].op == OP_CONST; i++)
            at = (at + 1) % count;
        node = &nodes[node_operand(node, at)];
    }
    return node->op == OP_INPUT ? node->a : UINT32_MAX;
}

/* The nearest candidate in [from, at] that may be negated, looking back from `at`. */
static uint32_t test_before(struct climb *self, const struct path *path, uint32_t from, uint32_t at)
{
    for (uint32_t i = at + 1; i-- > from;)
        if (!negation_is_hopeless(self->state, path, i))
            return i;
    return NO_CANDIDATE;
}

/* A candidate before the target, on one of its bytes or on the next. */
static uint32_t test_of_target(struct climb *self)
{
    const uint32_t byte = draw_byte(self, self->target_at);
    uint32_t chosen = NO_CANDIDATE, seen = 0;
    for (uint32_t i = self->target_at - MIN(self->target_at, CLIMB_REACH); i < self->target_at; i++)
        if (draw_byte(self, i) - byte <= 1 && test_before(self, &self->base, i, i) == i &&
            draw(self, ++seen) == 0)
            chosen = i;
    return chosen;
}

/* A branch of the program's own, whose other side the base never takes. */
static uint32_t test_to_enrich(struct climb *self)
{
    const struct path *base = &self->base;
    for (uint32_t i = draw(self, path_length(base)) + 1; i-- > 0;)
        if (!is_hidden(self, base, i) && !covers(base, branch_opposite(path_branch(base, i))) &&
            !negation_is_hopeless(self->state, base, i))
            return i;
    return NO_CANDIDATE;
}

static uint32_t draw_test(struct climb *self)
{
    const struct path *base = &self->base;
    if (self->target_at == NO_CANDIDATE && happens(self, CLIMB_ENRICHING))
        return test_to_enrich(self);
    if (self->target_at == NO_CANDIDATE || happens(self, CLIMB_ROAMING))
        return test_before(self, base, 0, draw(self, path_length(base)));
    return happens(self, CLIMB_ON_TARGET)
               ? test_of_target(self)
               : test_before(self, base, 0,
                             self->target_at + 1 - draw_size(self, self->target_at + 1));
}

/* The first place where the mended path takes a side that the base never does. */
static uint32_t first_deviation(const struct climb *self)
{
    for (uint32_t i = 0; i < path_length(&self->mended); i++) {
        const uint32_t branch = path_branch(&self->mended, i);
        if (!covers(&self->base, branch) && covers(&self->base, branch_opposite(branch)))
            return i;
    }
    return NO_CANDIDATE;
}

/* Failing a deviation at a branch of the program's own: a parser stops at the test that failed, so
 * the last one is the best to mend. */
static uint32_t draw_mend(struct climb *self)
{
    const uint32_t deviation = self->misses == 1 ? first_deviation(self) : NO_CANDIDATE;
    const uint32_t from = self->turn + 1, end = path_length(&self->mended);
    if (deviation != NO_CANDIDATE || from >= end)
        return deviation;
    return test_before(self, &self->mended, from,
                       happens(self, CLIMB_MENDING_LAST) ? end - 1 : from + draw(self, end - from));
}

/* A byte of a text that the candidate reads. Marked variables keep their places. */
static bool draw_place(struct climb *self, uint32_t candidate, struct input_place *place)
{
    input_copy(&self->input, &self->base.trace.input);
    return image_locate(&self->input, self->state->layout, draw_byte(self, candidate), place) &&
           place->source->kind != SOURCE_VARIABLES &&
           place->position < input_length(&self->input, place->source);
}

/* Near the target, text grows or shrinks a little. Elsewhere it mostly shrinks, which makes room.
 */
static bool resize_text(struct climb *self)
{
    const bool has_focus = self->target_at != NO_CANDIDATE;
    const bool is_near = has_focus && happens(self, CLIMB_NEAR);
    struct input_place place;
    if (!draw_place(self, is_near ? self->target_at : draw(self, path_length(&self->base)), &place))
        return false;
    const size_t most = MAX(input_length(&self->input, place.source), CLIMB_FAR_COUNT);
    const uint32_t count =
        draw_size(self, is_near ? CLIMB_NEAR_COUNT : (uint32_t)MIN(most, place.source->capacity));
    const uint8_t old = input_bytes(&self->input, place.source)[place.position];
    if (is_near ? happens(self, CLIMB_GROWING_NEAR)
                : !has_focus && happens(self, CLIMB_GROWING_BLINDLY))
        input_insert(&self->input, place.source, place.position + 1, count,
                     happens(self, CLIMB_REPEATING) ? old : (uint8_t)(1 + draw(self, 255)));
    else
        input_delete(&self->input, place.source, place.position, count);
    return true;
}

/* A run of one plain byte is a word or a number of any length, and leaves a query free. */
static bool flatten_text(struct climb *self)
{
    const bool has_focus = self->target_at != NO_CANDIDATE;
    struct input_place place;
    if (!draw_place(self, has_focus ? self->target_at : draw(self, path_length(&self->base)),
                    &place))
        return false;
    const uint32_t count = 1 + draw(self, CLIMB_FLAT_COUNT);
    input_delete(&self->input, place.source, place.position, count);
    input_insert(&self->input, place.source, place.position, count, '1');
    return true;
}

static bool propose_negation(struct climb *self, uint32_t candidate, uint32_t alterations,
                             struct proposal *proposal)
{
    *proposal =
        (struct proposal){.negation = {latest(self), candidate, .alterations = alterations}};
    return candidate != NO_CANDIDATE;
}

static bool propose_edit(struct climb *self, struct proposal *proposal)
{
    if (!self->may_edit || happens(self, CLIMB_SOLVED_EDIT))
        return propose_negation(self, draw_test(self), ALTER_INSERT, proposal);
    return (happens(self, CLIMB_FLATTENING) ? flatten_text(self) : resize_text(self)) &&
           stage_propose_new(self->state, &self->input, self->base.trace.window, proposal);
}

/* Edits do no good to a record of fixed size, so they are made as often as they have been kept. */
static bool edits_next(struct climb *self)
{
    return happens(self, CLIMB_EDITING) &&
           draw(self, self->edits + CLIMB_PRESUMED_EDITS) <
               CLIMB_EDITS_PER_KEPT * self->kept_edits + CLIMB_PRESUMED_EDITS;
}

/* False if the change that it drew cannot be made. */
static bool propose_change(struct climb *self, struct proposal *proposal)
{
    if (self->misses > CLIMB_MAX_MENDS)
        self->mends = 0;
    if (self->mends)
        return propose_negation(self, draw_mend(self), 0, proposal);
    return edits_next(self) ? propose_edit(self, proposal)
                            : propose_negation(self, draw_test(self), 0, proposal);
}

static bool propose(void *context, struct proposal *proposal)
{
    struct climb *self = context;
    self->state->salt = random_next(&self->state->random);
    bool has_one = propose_negation(self, next_flip(self), 0, proposal);
    while (!has_one && self->misses++ < CLIMB_MAX_MISSES)
        has_one = propose_change(self, proposal);
    return has_one;
}

/* A target that depends on no input is a flag or a count, which more coverage or more turns of its
 * loop may change. */
static bool is_better(struct climb *self, const struct path *child, uint32_t target_at)
{
    const struct path *base = &self->base;
    if (target_at != NO_CANDIDATE || self->target_at != NO_CANDIDATE || !path_length(child))
        return target_at != NO_CANDIDATE;
    if (!covers(child, self->target))
        return false;
    if (child->trace.covered.count != base->trace.covered.count)
        return child->trace.covered.count > base->trace.covered.count;
    const size_t visits = count_visits(child, self->target),
                 before = count_visits(base, self->target);
    if (visits != before)
        return visits > before;
    return path_length(child) >= path_length(base) || happens(self, CLIMB_SHRINKING);
}

static void observe(void *context, const struct result *result)
{
    struct climb *self = context;
    self->misses = 0;
    if (!result->is_usable)
        return;
    const uint32_t target_at = last_candidate(result->path, self->target);
    const bool is_edit = result->proposal->count || result->proposal->negation.alterations;
    self->edits += is_edit;
    if (is_better(self, result->path, target_at)) {
        self->kept_edits += is_edit;
        path_swap(&self->base, result->path);
        focus(self, target_at);
        if (happens(self, CLIMB_RENEWING))
            renew_target(self);
        self->mends = 0;
    } else if (is_edit) {
        return;
    } else if (self->mends < CLIMB_MAX_MENDS) {
        path_swap(&self->mended, result->path);
        self->turn = result->turn;
        self->mends++;
    } else {
        self->mends = self->flips = 0;
        return;
    }
    self->flips = path_length(latest(self));
}

static void *create(struct search *search)
{
    const struct climb self = {search->state, .may_edit = search->preset.climbs_by_edits};
    return memory_copy(&self, sizeof self);
}

static void destroy(void *context)
{
    struct climb *self = context;
    path_free(&self->base);
    path_free(&self->mended);
    cone_free(&self->cone);
    ARRAY_FREE(self->input);
    free(self);
}

const struct stage stage_hill_climbing = {
    .role = ROLE_FROM_PATH,
    .create = create,
    .destroy = destroy,
    .begin = begin,
    .propose = propose,
    .observe = observe,
};
