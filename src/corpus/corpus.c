/* Short inputs are quick to run, and leave room to grow. The shortest input for a branch of a lexer
 * is little more than one token, so the corpus is also a dictionary of the program's language.
 *
 * Rarity balances itself: the runs made from the seed of a rare branch mostly take it again. */
#include "corpus/corpus.h"

#include "base/backoff.h"
#include "corpus/anchor.h"
#include "corpus/tuning.h"
#include "corpus/windows.h"
#include "input/failures.h"

#include <assert.h>
#include <math.h>

void corpus_init(struct corpus *corpus, struct state *state, enum feedback_level level)
{
    *corpus = (struct corpus){
        .state = state,
        .level = level,
        .records = memory_new(feedback_limit(state->program, level), sizeof *corpus->records),
    };
    trace_cache_init(&corpus->traces, state, SEED_TRACES_BUDGET);
    corpus->traces.keeps_branches = true;
}

static void seed_free(struct corpus *corpus, struct seed *seed)
{
    if (seed->trace)
        trace_cache_drop(&corpus->traces, seed->trace);
    ARRAY_FREE(seed->input);
    free(seed);
}

void corpus_free(struct corpus *corpus)
{
    ARRAY_EACH(seed, corpus->seeds)
        seed_free(corpus, *seed);
    trace_cache_free(&corpus->traces);
    ARRAY_FREE(corpus->seeds);
    ARRAY_FREE(corpus->branches);
    ARRAY_FREE(corpus->others);
    ARRAY_FREE(corpus->outside);
    ARRAY_FREE(corpus->untraced[0]);
    ARRAY_FREE(corpus->untraced[1]);
    ARRAY_FREE(corpus->latest);
    ARRAY_FREE(corpus->sifted);
    ARRAY_FREE(corpus->hits);
    focus_free(&corpus->focus);
    free(corpus->records);
}

void corpus_release(struct corpus *corpus, struct seed *seed)
{
    assert(!seed || (seed->holders && corpus->seeds.items[seed->index] == seed));
    if (!seed || --seed->holders)
        return;
    struct seed *last = corpus->seeds.items[--corpus->seeds.count];
    corpus->seeds.items[last->index = seed->index] = last;
    corpus->size -= seed->input.count;
    seed_free(corpus, seed);
}

enum { FAILURE_BULK = 1 << 20 }; /* A seed whose calls succeed is better than any other. */

uint32_t corpus_bulk(const struct corpus *corpus, const struct input *input, uint64_t steps)
{
    const uint64_t delay = corpus->level == FEEDBACK_RICH ? steps / STEPS_A_BYTE : 0;
    const uint64_t handicap = input_has_failures(input, corpus->state->layout) ? FAILURE_BULK : 0;
    return (uint32_t)MIN(input->count + delay + handicap, UINT32_MAX);
}

/* An input that is offered to the corpus. Its seed is made when some feedback first wants it. */
struct entrant {
    const struct input *input;
    uint64_t steps;
    size_t branch_count;
    struct seed *seed;
};

static struct seed *add_seed(struct corpus *corpus, const struct entrant *entrant)
{
    struct seed *seed = memory_new(1, sizeof *seed);
    input_copy(&seed->input, entrant->input);
    seed->steps = entrant->steps;
    seed->branch_count = (uint32_t)entrant->branch_count;
    seed->turn = NO_CANDIDATE;
    seed->found_at = (float)corpus->state->work;
    seed->branch = NO_BRANCH;
    seed->anchor = NO_ANCHOR;
    seed->index = (uint32_t)corpus->seeds.count;
    ARRAY_PUSH(corpus->seeds, seed);
    corpus->size += seed->input.count;
    return seed;
}

static void assign(struct corpus *corpus, uint32_t feedback, struct seed *seed)
{
    struct feedback_record *record = &corpus->records[feedback];
    index_array *list = !coverage_is_in_scope(&corpus->state->coverage, feedback) ? &corpus->outside
                        : feedback < corpus->state->program->branch_count ? &corpus->branches
                                                                          : &corpus->others;
    if (!record->shortest) {
        if (feedback_is(corpus->state->program, feedback, HASHED_FOCUS))
            focus_add_seeded(&corpus->focus, feedback);
        else
            ARRAY_PUSH(*list, feedback);
        record->found_at = seed->found_at;
        seed->novelties++;
        seed->gained += list == &corpus->branches;
    }
    seed->holders++;
    corpus_release(corpus, record->shortest);
    record->shortest = seed;
    record->bulk = corpus_bulk(corpus, &seed->input, seed->steps);
}

static double usage_of(const struct feedback_record *record)
{
    return record->runs + FAST_RUN_USAGE * record->fast_runs;
}

static bool wants_seed(const struct corpus *corpus, uint32_t feedback,
                       const struct entrant *entrant)
{
    const struct feedback_record *record = &corpus->records[feedback];
    const size_t size = entrant->input->count;
    const bool has_room = corpus->size + size <= CORPUS_BUDGET;
    if (!record->shortest)
        return has_room || feedback < corpus->state->program->branch_count;
    if (corpus->level == FEEDBACK_RICH && feedback >= corpus->state->program->branch_count &&
        (double)entrant->branch_count < KEPT_COVERAGE * record->shortest->branch_count)
        return false;
    return corpus_bulk(corpus, entrant->input, entrant->steps) < record->bulk &&
           (has_room || size <= record->shortest->input.count);
}

static void offer(struct corpus *corpus, uint32_t feedback, struct entrant *entrant)
{
    if (!wants_seed(corpus, feedback, entrant))
        return;
    struct seed *seed = entrant->seed = entrant->seed ? entrant->seed : add_seed(corpus, entrant);
    assign(corpus, feedback, seed);
    const struct feedback_record *records = corpus->records;
    if (feedback < path_branch_limit(corpus->state->program) &&
        (seed->branch == NO_BRANCH ||
         usage_of(&records[feedback]) < usage_of(&records[seed->branch])))
        seed->branch = feedback;
}

static void learn_anchor(struct seed *seed, const struct trace *trace)
{
    if (seed->branch != NO_BRANCH && (window_is_whole(trace->window) || seed->anchor == NO_ANCHOR))
        seed->anchor = anchor_of(trace, seed->branch);
    seed->is_traced = true;
}

static void list_focus(struct corpus *corpus, const struct trace *trace)
{
    corpus->hits.count = 0;
    ARRAY_EACH(branch, trace->covered)
        ARRAY_PUSH(corpus->hits, hit_of(*branch, 1));
    focus_list(&corpus->focus, corpus->state->program,
               (struct hit_list){corpus->hits.items, corpus->hits.count}, false, &corpus->latest);
}

bool corpus_add(struct corpus *corpus, const struct path *path, uint32_t turn)
{
    const struct trace *trace = &path->trace;
    struct entrant entrant = {&trace->input, trace->steps, .branch_count = trace->covered.count};
    bool is_novel = corpus->was_new_path = false;
    feedback_list(&corpus->state->coverage, trace, corpus->level, &corpus->latest);
    if (corpus->focus.code)
        list_focus(corpus, trace);
    ARRAY_EACH(feedback, corpus->latest) {
        struct feedback_record *record = &corpus->records[*feedback];
        is_novel |= record->runs == 0;
        corpus->was_new_path |=
            record->runs == 0 && !feedback_is_comparison(corpus->state->program, *feedback);
        record->traced_steps =
            (uint32_t)MIN(record->runs ? record->traced_steps : UINT32_MAX, trace->steps);
        record->runs += record->runs < UINT32_MAX;
        if (trace->outcome == OUTCOME_EXIT)
            offer(corpus, *feedback, &entrant);
    }
    struct seed *seed = entrant.seed;
    if (!seed)
        return is_novel;
    seed->turn = turn;
    learn_anchor(seed, trace);
    if (corpus->state->coverage.gained.count)
        seed->trace = trace_cache_put(&corpus->traces, path);
    return is_novel;
}

/* Feedback is new while it has no seed. What a clean run does not bear out, because it came of
 * earlier runs or of undefined behaviour, gets none, and is heeded ever less often. */
static inline bool is_new(struct feedback_record *record)
{
    record->fast_runs++;
    return !record->shortest && record->fast_runs < MOST_FAST_RUNS &&
           backoff_is_due((uint64_t)record->fast_runs, NOVELTIES_A_DOUBLING);
}

static inline bool sift(struct feedback_record *record, uint32_t bulk, bool *is_shorter)
{
    *is_shorter |= bulk < record->bulk;
    return is_new(record);
}

enum novelty corpus_sift(struct corpus *corpus, const struct fast_batch *batch, size_t index,
                         bool *is_shorter)
{
    const struct program *program = corpus->state->program;
    const struct fast_run *run = &batch->runs.items[index];
    const branch_hit *hits = batch->hits.items + run->first_hit, *end = hits + run->hit_count;
    /* With a margin, since the least of many counts of steps would keep falling by ones. */
    const uint32_t bulk = corpus_bulk(corpus, &batch->inputs[index], run->steps + run->steps / 8);
    struct feedback_record *records = corpus->records;
    bool has_branch = false, has_count = false, shorter = false;
    assert(corpus->level == FEEDBACK_RICH);
    for (const branch_hit *hit = hits; run->outcome != OUTCOME_EXIT && hit < end; hit++)
        has_branch |= !records[hit_branch(*hit)].runs && !records[hit_branch(*hit)].shortest &&
                      is_new(&records[hit_branch(*hit)]);
    for (const branch_hit *hit = hits; run->outcome == OUTCOME_EXIT && hit < end; hit++) {
        const uint32_t branch = hit_branch(*hit), count = hit_count(*hit);
        has_branch |= sift(&records[branch], bulk, &shorter);
        if (count > 1 && coverage_is_in_scope(&corpus->state->coverage, branch))
            has_count |= sift(&records[feedback_of_count(program, branch, count)], bulk, &shorter);
    }
    corpus->sifted.count = 0;
    if (run->outcome == OUTCOME_EXIT)
        focus_list(&corpus->focus, program, fast_batch_hits(batch, index), run->has_parted,
                   &corpus->sifted);
    ARRAY_EACH(feedback, corpus->sifted)
        has_count |= sift(&records[*feedback], bulk, &shorter);
    *is_shorter = shorter;
    return has_branch ? NOVELTY_BRANCH : has_count ? NOVELTY_LESSER : NOVELTY_NONE;
}

/* A much quicker way to the same branch gives the solver room that the traced ones did not. */
static bool is_much_quicker(const struct feedback_record *record)
{
    return record->runs && !record->shortest->is_traced &&
           QUICKER_FACTOR * record->shortest->steps + QUICKER_MARGIN < record->traced_steps;
}

static void offer_untraced(struct corpus *corpus, uint32_t feedback, struct entrant *entrant)
{
    const struct feedback_record *record = &corpus->records[feedback];
    const bool is_first = !record->shortest && !record->runs;
    const bool is_branch = feedback < corpus->state->program->branch_count;
    offer(corpus, feedback, entrant);
    if (is_first && record->shortest)
        ARRAY_PUSH(corpus->untraced[is_branch], feedback);
    else if (is_branch && entrant->seed && record->shortest == entrant->seed &&
             is_much_quicker(record))
        ARRAY_PUSH(corpus->untraced[false], feedback);
}

void corpus_keep(struct corpus *corpus, const struct fast_batch *batch, size_t index,
                 const struct input *input, uint32_t anchor)
{
    const struct fast_run *run = &batch->runs.items[index];
    struct entrant entrant = {input, run->steps, .branch_count = run->hit_count};
    for (size_t i = run->first_hit; i < run->first_hit + run->hit_count; i++) {
        const uint32_t branch = hit_branch(batch->hits.items[i]),
                       count = hit_count(batch->hits.items[i]);
        if (coverage_has(&corpus->state->coverage, branch))
            offer_untraced(corpus, branch, &entrant);
        if (count > 1 && coverage_is_in_scope(&corpus->state->coverage, branch))
            offer_untraced(corpus, feedback_of_count(corpus->state->program, branch, count),
                           &entrant);
    }
    ARRAY_EACH(feedback, corpus->sifted)
        offer_untraced(corpus, *feedback, &entrant);
    if (entrant.seed)
        entrant.seed->anchor = anchor;
}

const struct seed *corpus_take_untraced(struct corpus *corpus, bool is_branch)
{
    index_array *list = &corpus->untraced[is_branch];
    while (list->count) {
        const struct feedback_record *record = &corpus->records[list->items[--list->count]];
        if (!record->runs || is_much_quicker(record))
            return record->shortest;
    }
    return NULL;
}

struct window corpus_draw_window(struct corpus *corpus, const struct seed *seed)
{
    const struct layout *layout = corpus->state->layout;
    const uint32_t count = corpus->has_windows ? windows_count(&seed->input, layout) : 1;
    struct random *random = &corpus->state->random;
    if (count == 1)
        return WHOLE_INPUT;
    return windows_nth(&seed->input, layout,
                       seed->anchor != NO_ANCHOR && random_happens(random, ANCHORED_WINDOW_CHANCE)
                           ? windows_find(&seed->input, layout, seed->anchor)
                           : (uint32_t)random_below(random, count));
}

static struct seed *lend(struct seed *seed)
{
    if (seed)
        seed->holders++;
    return seed;
}

struct seed *corpus_lend(struct corpus *corpus, uint32_t feedback)
{
    return lend(corpus->records[feedback].shortest);
}

double corpus_usage(const struct corpus *corpus, uint32_t feedback)
{
    return usage_of(&corpus->records[feedback]);
}

/* Each is the rarest in its own part of the list. */
size_t corpus_find_rare(struct corpus *corpus, const index_array *feedback, const float *weights,
                        uint32_t *found, size_t count)
{
    size_t done = 0;
    for (size_t part = 0; part < count; part++) {
        double least = INFINITY;
        for (size_t i = part; i < feedback->count; i += count) {
            const struct feedback_record *record = &corpus->records[feedback->items[i]];
            const double weight = weights ? weights[feedback->items[i]] : 1;
            const double runs = usage_of(record);
            if (!record->shortest || runs >= least * weight)
                continue;
            const double usage =
                (runs + WASTE_WEIGHT * record->shortest->wasted_work + LEAST_USAGE) /
                (weight * (1 - USAGE_NOISE * random_unit(&corpus->state->random)));
            if (usage < least) {
                least = usage;
                found[done] = feedback->items[i];
            }
        }
        done += least < INFINITY;
    }
    return done;
}

struct seed *corpus_draw_any(struct corpus *corpus)
{
    const size_t count = corpus->seeds.count;
    return lend(count ? corpus->seeds.items[random_below(&corpus->state->random, count)] : NULL);
}

static void trace_seed(struct corpus *corpus, struct seed *seed, struct window window,
                       struct path *path)
{
    state_run(corpus->state, &seed->input, random_next(&corpus->state->random), window, path);
    if (!seed->is_traced)
        learn_anchor(seed, &path->trace);
}

/* A long seed has many paths, so none is kept. */
void corpus_take_path(struct corpus *corpus, struct seed *seed, struct path *path)
{
    const struct window window = corpus_draw_window(corpus, seed);
    if (!window_is_whole(window)) {
        trace_seed(corpus, seed, window, path);
    } else if (seed->trace && trace_cache_holds(seed->trace)) {
        trace_cache_take(&corpus->traces, seed->trace, path);
    } else {
        trace_seed(corpus, seed, window, path);
        if (seed->trace)
            trace_cache_drop(&corpus->traces, seed->trace);
        seed->trace = trace_cache_put(&corpus->traces, path);
    }
}

/* Half of the time, a seed has as many chances as it has branches. */
static struct anchored_input borrow(void *context)
{
    struct corpus *corpus = context;
    struct random *random = &corpus->state->random;
    const index_array *branches = &corpus->branches;
    assert(corpus->seeds.count);
    const struct seed *seed =
        branches->count && random_below(random, 2)
            ? corpus->records[branches->items[random_below(random, branches->count)]].shortest
            : corpus->seeds.items[random_below(random, corpus->seeds.count)];
    return (struct anchored_input){&seed->input, seed->anchor};
}

struct mutator corpus_mutator(struct corpus *corpus)
{
    struct state *state = corpus->state;
    struct mutator mutator = {
        .layout = state->layout,
        .random = &state->random,
        .dictionary = &state->program->dictionary,
        .user_tokens = &state->program->user_tokens,
        .borrow = borrow,
        .donors = corpus,
    };
    odds_init(&mutator.odds);
    return mutator;
}
