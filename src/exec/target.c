#include "exec/target.h"

#include "exec/adaptive_limits.h"
#include "exec/batcher.h"
#include "exec/trace_reader.h"

struct target {
    const struct command *command;
    struct server *servers[SPEED_FAST + 1]; /* The fast one is started when it is first needed. */
    bool checks_completeness, has_traced;
    struct window window;
    struct checksum_list checksums;
    struct mode mode;
    struct doubts doubts;
    struct adaptive_limits adaptive;
    struct batcher batcher;
    double latest_seconds; /* What the latest run took. */
    struct trace checked;  /* Room for a run that is being checked against another. */
};

/* What one run is given. */
struct order {
    const struct input *input;
    const int64_t *numbers;
    size_t number_count;
    uint64_t random_seed;
    struct limits limits;
    const struct examination *examination; /* NULL for an ordinary run. */
};

struct target *target_open(const struct command *command, const byte_array *maps, struct error *err)
{
    const enum speed speed = command->is_launched ? SPEED_FAST : SPEED_TRACED;
    struct target target = {command, .window = WHOLE_INPUT,
                            .mode.is_off = command->always_fork || !maps};
    target.servers[speed] = server_open(command, maps, speed, err);
    return target.servers[speed] ? memory_copy(&target, sizeof target) : NULL;
}

void target_close(struct target *target)
{
    if (!target)
        return;
    server_close(target->servers[SPEED_FAST]);
    server_close(target->servers[SPEED_TRACED]);
    batcher_free(&target->batcher);
    adaptive_limits_free(&target->adaptive);
    trace_free(&target->checked);
    free(target);
}

void target_maps(const struct target *target, byte_array *maps)
{
    const struct server *server = target->servers[SPEED_TRACED];
    ARRAY_ASSIGN(*maps, server->maps.items, server->maps.count);
}

/* NULL if it cannot be started. */
static struct server *server_at(struct target *target, enum speed speed, struct error *err)
{
    if (!target->servers[speed])
        target->servers[speed] =
            server_open(target->command, &target->servers[SPEED_TRACED]->maps, speed, err);
    return target->servers[speed];
}

static void order_examination(struct channel *channel, const struct examination *examination)
{
    channel->order.is_examined = true;
    channel->order.notes_refusals = examination->notes_refusals;
    channel->order.is_patient = examination->is_patient;
    channel->order.suspected = examination->suspected;
    channel->order.stays_symbolic = examination->stays_symbolic;
    channel->order.garbage = examination->garbage;
    channel->order.time_limit = (uint64_t)(examination->limits.seconds * 1e9);
    channel->order.memory_limit = examination->limits.memory;
    memset(&channel->crash, 0, offsetof(struct crash_context, report));
}

static bool prepare(const struct target *target, struct server *server, const struct order *order,
                    struct error *err)
{
    const struct channel_order written = {
        .random_seed = order->random_seed,
        .branch_limit = order->limits.branches,
        .number_count = (uint32_t)order->number_count,
        .checks_completeness = target->checks_completeness,
        .window = target->window,
        .checksums = target->checksums,
    };
    if (!server_prepare(server, order->input, written, err))
        return false;
    server_write_input(server, order->input);
    if (order->examination)
        order_examination(server->channel, order->examination);
    if (order->number_count)
        memcpy(server->channel->numbers, order->numbers,
               order->number_count * sizeof *order->numbers);
    return true;
}

/* `is_done` is false if the program declined, or its server had gone; `trace` is filled even so. */
static bool attempt(struct target *target, const struct order *order, enum request request,
                    struct trace *trace, bool *is_done, struct error *err)
{
    const struct layout *layout = &target->command->layout;
    struct server *server =
        server_at(target, order->examination ? order->examination->speed : SPEED_TRACED, err);
    if (!server || !prepare(target, server, order, err))
        return false;
    struct ending ending = server_request(server, request, order->limits.seconds);
    const uint64_t fast_steps = server->speed == SPEED_FAST
                                    ? batcher_collect(server, order->limits.branches, &ending).steps
                                    : 0;
    *is_done = ending.is_done;
    target->latest_seconds = ending.seconds;
    target->mode.is_off |= ending.is_unfit;
    trace->outcome = ending.outcome;
    trace->limit = ending.limit;
    trace->status = ending.status;
    input_copy(&trace->input, order->input);
    if (order->number_count) /* The numbers have replaced the variables' bytes. */
        input_set(&trace->input, layout_variables(layout), NULL, 0);
    trace_reader_read(server->channel, layout, server->branch_count, trace);
    trace->steps += fast_steps;
    return true;
}

/* A persistent child answers the first request for a fork by leaving. A server that goes twice was
 * taken down by the run. */
static bool run_forked(struct target *target, const struct order *order, struct trace *trace,
                       struct error *err)
{
    bool is_done = false;
    return attempt(target, order, REQUEST_FORK, trace, &is_done, err) &&
           (is_done || attempt(target, order, REQUEST_FORK, trace, &is_done, err));
}

/* Runs the order again, forked. If that differs, more forks tell whether the program varies or the
 * snapshot was at fault. A run that met the clock shows neither. */
static bool check(struct target *target, const struct order *order, enum request first,
                  struct trace *trace, struct error *err)
{
    enum { MOST_REPEATS = 6 };
    for (uint32_t repeat = 0; repeat < MOST_REPEATS; repeat++) {
        trace_copy(&target->checked, trace);
        if (!run_forked(target, order, trace, err))
            return false;
        const bool agrees = trace_agrees(&target->checked, trace);
        if (trace->limit == LIMIT_TIME || (agrees && repeat == 0))
            return true;
        target->mode.is_off = true;
        target->doubts.varies = !agrees && (repeat > 0 || first == REQUEST_FORK);
        if (target->doubts.varies)
            return true;
    }
    target->doubts.needs_forks = true;
    return true;
}

static bool run(struct target *target, const struct order *order, struct trace *trace,
                struct error *err)
{
    enum request request = mode_next(&target->mode);
    bool is_done = false;
    if (request == REQUEST_SNAPSHOT && !attempt(target, order, request, trace, &is_done, err))
        return false;
    if (request == REQUEST_SNAPSHOT && !is_done) {
        mode_declined(&target->mode);
        request = REQUEST_FORK;
    }
    if (!is_done && !run_forked(target, order, trace, err))
        return false;
    const bool is_checked = !outcome_is_finding(trace->outcome) &&
                            !target->servers[SPEED_TRACED]->is_probe && !target->doubts.varies &&
                            mode_succeeded(&target->mode, request);
    return !is_checked || check(target, order, request, trace, err);
}

/* MemorySanitizer checks only the fast bodies. */
static bool repeat_fast(struct target *target, uint64_t random_seed, struct trace *trace,
                        struct error *err)
{
    struct fast_batch batch = {&trace->input, 1, .random_seed = random_seed};
    const bool ok = target_run_batch(target, &batch, err);
    if (ok && batch.runs.items[0].outcome == OUTCOME_CRASH)
        fast_run_pass_failure(&batch.runs.items[0], trace);
    fast_batch_free(&batch);
    return ok;
}

bool target_run(struct target *target, const struct input *input, uint64_t random_seed,
                struct trace *trace, struct error *err)
{
    const struct limits full = target->command->limits;
    struct order order = {.input = input,
                          .random_seed = random_seed,
                          .limits = adaptive_limits_first(&target->adaptive, full)};
    if (!run(target, &order, trace, err))
        return false;
    const uint32_t first_branch = trace->last_branch;
    if (adaptive_limits_need_retry(&target->adaptive, trace, order.limits, full)) {
        order.limits = full;
        if (!run(target, &order, trace, err))
            return false;
    }
    batcher_note_traced(&target->batcher, target->servers[SPEED_TRACED]);
    target->has_traced = true;
    if (trace->outcome == OUTCOME_EXIT)
        adaptive_limits_note_end(&target->adaptive, MIN(trace->steps, full.branches),
                                 target->latest_seconds);
    else if (trace->limit == LIMIT_TIME ||
             (trace->limit != LIMIT_NONE && order.limits.branches == full.branches))
        adaptive_limits_note_runaway(&target->adaptive, trace, first_branch);
    const struct server *server = target->servers[SPEED_TRACED];
    return !server->has_memory_sanitizer || server->is_probe || trace->outcome != OUTCOME_EXIT ||
           repeat_fast(target, random_seed, trace, err);
}

/* It takes a traced run to tell a harness, and the old build of a comparison may have had none. */
bool target_run_batch(struct target *target, struct fast_batch *batch, struct error *err)
{
    if (target->command->is_compared && !target->command->is_launched && !target->has_traced) {
        struct trace trace = {0};
        const bool ok = target_run(target, batch->inputs, batch->random_seed, &trace, err);
        trace_free(&trace);
        if (!ok)
            return false;
    }
    struct server *server = server_at(target, SPEED_FAST, err);
    target->batcher.mode.is_off |= target->mode.is_off;
    const struct limits limits =
        batch->limits ? *batch->limits
                      : adaptive_limits_first(&target->adaptive, target->command->limits);
    return server && batcher_run(&target->batcher, server, limits, batch, err);
}

bool target_has_mutator(const struct target *target)
{
    return target->batcher.has_mutator;
}

bool target_mutate(struct target *target, struct custom_mutation *mutation, struct error *err)
{
    struct server *server = server_at(target, SPEED_FAST, err);
    bool has_failed = false;
    const bool ok = server && batcher_mutate(&target->batcher, server, target->command->limits,
                                             mutation, &has_failed, err);
    target->doubts.mutator_failed |= has_failed;
    return ok;
}

void target_check_completeness(struct target *target, bool is_on)
{
    target->checks_completeness = is_on;
}

void target_restrict(struct target *target, struct window window)
{
    target->window = window;
}

void target_know_checksums(struct target *target, const struct checksum_list *checksums)
{
    target->checksums = *checksums;
}

void target_forget(struct target *target)
{
    target->checksums.count = 0;
    target->has_traced = false;
    adaptive_limits_forget(&target->adaptive);
    batcher_forget(&target->batcher, target->servers[SPEED_FAST]);
}

bool target_run_numbers(struct target *target, const struct input *input, const int64_t *numbers,
                        size_t count, uint64_t random_seed, struct trace *trace, struct error *err)
{
    if (count > MAX_NUMBERS)
        return FAIL(err, "a list of inputs holds at most %d numbers; shorten it", MAX_NUMBERS);
    return run(target,
               &(struct order){input, numbers, count, random_seed, target->command->limits, NULL},
               trace, err);
}

const struct crash_context *target_examine(struct target *target, const struct input *input,
                                           const struct examination *examination,
                                           struct trace *trace, struct error *err)
{
    const struct order order = {
        .input = input, .limits = examination->limits, .examination = examination};
    /* The crash context's symbols will be read from the program's files. */
    const bool ok =
        run_forked(target, &order, trace, err) && build_check(target->command->build, err);
    return ok ? &target->servers[examination->speed]->channel->crash : NULL;
}

uint64_t target_snapshot_runs(const struct target *target)
{
    return target->mode.runs[REQUEST_SNAPSHOT];
}

const struct mark *target_marks(const struct target *target, size_t *count)
{
    const struct channel *channel = target->servers[SPEED_TRACED]->channel;
    const uint32_t marked = channel->tally.variable_count;
    *count = MIN(marked, MAX_NUMBERS);
    return channel->marks;
}

struct doubts target_doubts(const struct target *target)
{
    return target->doubts;
}

double target_cpu_seconds(const struct target *target)
{
    double seconds = 0;
    for (size_t i = 0; i < LENGTH(target->servers); i++)
        seconds += target->servers[i] ? server_cpu_seconds(target->servers[i]) : 0;
    return seconds;
}
