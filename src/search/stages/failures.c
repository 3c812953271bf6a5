/* Makes calls fail, one more than in a run that has been seen. A call in a new context comes first,
 * in each way that it can fail. Then come lasting failures, and last every call of a novel path,
 * since what a failure leads to also depends on the input. */
#include "input/failures.h"
#include "search/stage.h"
#include "search/tuning.h"

/* Only a traced run checks its use of memory, and shows the calls that follow the failure. */
enum urgency { URGENCY_NEW_SITE, URGENCY_NEW_CONTEXT, URGENCY_SWEEP, URGENCY_COUNT };

typedef ARRAY(struct input) input_queue;

struct failures {
    struct search *search;
    struct map contexts;
    input_queue queues[URGENCY_COUNT], proposed;
};

static void *create(struct search *search)
{
    struct failures *self = memory_new(1, sizeof *self);
    self->search = search;
    return self;
}

static void clear(input_queue *queue)
{
    ARRAY_EACH(input, *queue)
        ARRAY_FREE(*input);
    ARRAY_FREE(*queue);
}

static void destroy(void *context)
{
    struct failures *self = context;
    for (size_t i = 0; i < URGENCY_COUNT; i++)
        clear(&self->queues[i]);
    clear(&self->proposed);
    map_free(&self->contexts);
    free(self);
}

static bool has_room(const struct failures *self, enum urgency urgency, const struct trace *trace)
{
    return (urgency == URGENCY_NEW_SITE || search_may_run_fast(self->search)) &&
           stage_has_room(self->queues[urgency].count, MOST_WAITING_FAILURES, &trace->input);
}

static void add(struct failures *self, enum urgency urgency, const struct trace *trace,
                struct failure failure)
{
    const struct layout *layout = self->search->state->layout;
    struct failure_plan plan = input_failures(&trace->input, layout);
    struct input input = {0};
    plan.items[plan.count++] = failure;
    input_copy(&input, &trace->input);
    input_set_failures(&input, layout, &plan);
    if (state_add_input(self->search->state, &input))
        ARRAY_PUSH(self->queues[urgency], input);
    else
        ARRAY_FREE(input);
}

static struct failure usual_failure(const struct fallible_call *call)
{
    const enum failure_kind kind = fallible_info(call->function)->kind;
    return (struct failure){kind, call->ordinal, *failure_manners(kind), false};
}

static void add_each_way(struct failures *self, enum urgency urgency, const struct trace *trace,
                         const struct fallible_call *call)
{
    struct failure failure = usual_failure(call);
    failure.lasts = true;
    add(self, search_may_run_fast(self->search) ? urgency + 1 : urgency, trace, failure);
    failure.lasts = false;
    for (const uint8_t *manner = failure_manners(failure.kind); *manner; manner++) {
        failure.manner = *manner;
        if (*manner != MANNER_SHORT || fallible_info(call->function)->sizes)
            add(self, urgency, trace, failure);
    }
}

static bool is_new(struct failures *self, enum urgency urgency, const struct trace *trace,
                   uint32_t context)
{
    return has_room(self, urgency, trace) &&
           map_add(&self->contexts, hash_combine(urgency, context));
}

/* The first call after the run's own failures; the end, if it cannot have one more. */
static size_t first_open_call(const struct failures *self, const struct trace *trace)
{
    size_t first = 0, failed = 0;
    for (size_t i = 0; i < trace->fallible_calls.count; i++) {
        failed += trace->fallible_calls.items[i].has_failed;
        first = trace->fallible_calls.items[i].has_failed ? i + 1 : first;
    }
    const size_t planned = input_failures(&trace->input, self->search->state->layout).count;
    return MAX(failed, planned) < MOST_SINGLE_FAILURES ? first : trace->fallible_calls.count;
}

static void witness(void *context, const struct result *result)
{
    struct failures *self = context;
    const struct trace *trace = &result->path->trace;
    const size_t count = result->is_usable ? trace->fallible_calls.count : 0;
    const bool sweeps =
        !trace->has_failed_call &&
        (result->is_novel || (result->proposal->stage == STAGE_flips && result->proposal->count));
    for (size_t i = first_open_call(self, trace); i < count; i++) {
        const struct fallible_call *call = &trace->fallible_calls.items[i];
        if (is_new(self, URGENCY_NEW_SITE, trace, call->near))
            add_each_way(self, URGENCY_NEW_SITE, trace, call);
        else if (is_new(self, URGENCY_NEW_CONTEXT, trace, call->far))
            add_each_way(self, URGENCY_NEW_CONTEXT, trace, call);
        else if (sweeps && has_room(self, URGENCY_SWEEP, trace) &&
                 random_below(&self->search->state->random, count) < MOST_SWEPT_CALLS)
            add(self, URGENCY_SWEEP, trace, usual_failure(call));
    }
}

static size_t backlog(const void *context)
{
    const struct failures *self = context;
    size_t count = 0;
    for (size_t i = 0; i < URGENCY_COUNT; i++)
        count += self->queues[i].count;
    return count;
}

static bool is_ready(const void *context)
{
    return backlog(context);
}

static bool propose(void *context, struct proposal *proposal)
{
    struct failures *self = context;
    input_queue *queue = self->queues;
    if (!backlog(self))
        return false;
    while (!queue->count)
        queue++;
    const bool is_fast = queue > self->queues && search_may_run_fast(self->search);
    const size_t count = MIN(queue->count, is_fast ? FAILURES_A_BATCH : 1);
    clear(&self->proposed);
    ARRAY_ASSIGN(self->proposed, queue->items, count);
    memmove(queue->items, queue->items + count, (queue->count -= count) * sizeof *queue->items);
    *proposal = (struct proposal){.inputs = self->proposed.items,
                                  .count = count,
                                  .window = search_first_window(self->search, self->proposed.items),
                                  .is_fast = is_fast};
    return true;
}

const struct stage stage_failures = {
    .role = ROLE_REACTS,
    .aim = AIM_FINDINGS,
    .create = create,
    .destroy = destroy,
    .is_ready = is_ready,
    .backlog = backlog,
    .propose = propose,
    .witness = witness,
};
