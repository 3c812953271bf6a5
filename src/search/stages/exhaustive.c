/* Runs every feasible path once, depth first, for as long as it can prove that it misses none.
 *
 * The claim is only as good as the traces, so it is made only if every run was checked for
 * completeness and passed: see runtime/completeness.h. A limit, a divergence or a query with no
 * answer hide paths too. Most real programs fail at once, and so pay nothing for this. In case a
 * trace hid something else, the claim must then survive some runs that were chosen in other ways.
 */
#include "search/stage.h"
#include "search/tuning.h"

enum proof {
    PROOF_UNBEGUN,
    PROOF_SEARCHING,
    PROOF_CONFIRMING, /* No path is left, unless other runs now show something new. */
    PROOF_OVER,
};

/* A path whose candidates from `first` up to `end` have yet to be negated. */
struct frame {
    struct cached_trace *item;
    uint32_t first, end;
};

struct exhaustive {
    struct search *search;
    enum proof proof;
    struct trace_cache cache;
    ARRAY(struct frame) frames;
    uint32_t confirmations;
};

static void check_runs(const struct exhaustive *self, bool is_on)
{
    const struct runner *runner = &self->search->state->runner;
    if (runner->check_completeness)
        runner->check_completeness(runner->context, is_on);
}

/* Code that is not instrumented may start the program's own, and decide unseen. */
static bool has_instrumented_entry(const struct program *program)
{
    ARRAY_EACH(function, program->functions)
        if (!strcmp(function->name, "main") || !strcmp(function->name, "LLVMFuzzerTestOneInput"))
            return true;
    return false;
}

/* Such a program is never given two files that differ. */
static bool names_file_twice(const struct command *command)
{
    bool is_named[MAX_SOURCES] = {0};
    for (const char *const *word = command->argv; word && *word; word++) {
        for (const char *at = *word; *at;) {
            const struct source *file = command_take_mark(&command->layout, &at);
            if (file && is_named[file->index])
                return true;
            if (file)
                is_named[file->index] = true;
            else
                at++;
        }
    }
    return false;
}

static void *create(struct search *search)
{
    const struct subject *subject = search->subject;
    const bool is_possible =
        has_instrumented_entry(&subject->program) && !names_file_twice(&subject->command);
    struct exhaustive *self = memory_new(1, sizeof *self);
    *self = (struct exhaustive){search, .proof = is_possible ? PROOF_UNBEGUN : PROOF_OVER};
    trace_cache_init(&self->cache, search->state, EXHAUSTIVE_TRACES_BUDGET);
    check_runs(self, is_possible);
    return self;
}

/* While the proof is confirmed, every run must be traced whole. */
static void demand_traces(struct search *search, bool is_on)
{
    search->traces_all = is_on;
    search->corpus.has_windows = search->preset.has_two_speeds && !is_on;
}

static void pop(struct exhaustive *self)
{
    trace_cache_drop(&self->cache, self->frames.items[--self->frames.count].item);
}

static void stop(struct exhaustive *self)
{
    while (self->frames.count)
        pop(self);
    self->proof = PROOF_OVER;
    demand_traces(self->search, false);
    check_runs(self, false);
}

static void destroy(void *context)
{
    struct exhaustive *self = context;
    stop(self);
    trace_cache_free(&self->cache);
    ARRAY_FREE(self->frames);
    free(self);
}

static bool is_ready(const void *context)
{
    const struct exhaustive *self = context;
    return self->proof == PROOF_SEARCHING;
}

static double begin(void *context, const struct start *start)
{
    (void)context, (void)start;
    return EXHAUSTIVE_PATIENCE;
}

static void descend(struct exhaustive *self, const struct path *path, uint32_t first)
{
    if (self->frames.count == EXHAUSTIVE_MOST_FRAMES)
        stop(self);
    else if (first < path_length(path))
        ARRAY_PUSH(self->frames,
                   (struct frame){trace_cache_put(&self->cache, path), first, path_length(path)});
}

static bool propose(void *context, struct proposal *proposal)
{
    struct exhaustive *self = context;
    while (self->frames.count) {
        struct frame *top = &self->frames.items[self->frames.count - 1];
        if (top->end == top->first) {
            pop(self);
            continue;
        }
        const struct path *path = trace_cache_fetch(&self->cache, top->item);
        proposal->negation = (struct negation){path, --top->end, .solving = SOLVING_EXACT};
        if (top->end < path_length(path))
            return true;
        stop(self); /* It had to be run again, and did not repeat. */
    }
    if (self->proof == PROOF_SEARCHING) {
        self->proof = PROOF_CONFIRMING;
        demand_traces(self->search, true);
    }
    return false;
}

static void observe_failure(void *context, enum verdict verdict)
{
    if (verdict == VERDICT_UNKNOWN)
        stop(context);
}

/* Other hidden branches before the turn would split the inputs otherwise, and some might be left.
 */
static bool turns_as_planned(const struct result *result)
{
    const struct negation *negation = &result->proposal->negation;
    if (result->turn != negation->candidate)
        return false;
    for (uint32_t i = 0; i < result->turn; i++)
        if (path_branch(result->path, i) != path_branch(negation->path, i))
            return false;
    return true;
}

static void observe(void *context, const struct result *result)
{
    struct exhaustive *self = context;
    if (self->proof == PROOF_SEARCHING && turns_as_planned(result))
        descend(self, result->path, result->turn + 1);
    else
        stop(self);
}

static bool is_followed(const struct trace *trace)
{
    ARRAY_EACH(notice, trace->notices)
        if (notice->kind == NOTICE_unfollowed)
            return false;
    return trace->saw_end && !trace->truncated;
}

static void witness(void *context, const struct result *result)
{
    struct exhaustive *self = context;
    const struct trace *trace = &result->path->trace;
    if (self->proof == PROOF_OVER ||
        (self->proof != PROOF_UNBEGUN && !window_is_whole(trace->window)))
        return;
    if (!result->is_usable || !is_followed(trace) ||
        ((result->gained || self->search->corpus.was_new_path) &&
         self->proof == PROOF_CONFIRMING)) {
        stop(self);
    } else if (self->proof == PROOF_UNBEGUN) {
        self->proof = PROOF_SEARCHING;
        descend(self, result->path, 0);
    } else if (self->proof == PROOF_CONFIRMING && ++self->confirmations == CONFIRMATIONS) {
        self->search->conclusion = CONCLUSION_exhausted;
    }
}

const struct stage stage_exhaustive = {
    .role = ROLE_FROM_ITSELF,
    .aim = AIM_PROOF,
    .create = create,
    .destroy = destroy,
    .is_ready = is_ready,
    .begin = begin,
    .propose = propose,
    .observe = observe,
    .observe_failure = observe_failure,
    .witness = witness,
};
