#include "exec/batcher.h"

#include "base/hash.h"

/* A child is renewed after so many runs, which bounds what a harness can leak. */
enum { CHILD_RUNS = 1 << 16 };

/* A harness that fails this often on what earlier runs left is restored after each, like a program.
 */
enum { LEAST_STALE_FAILURES = 4, RUNS_PER_STALE_FAILURE = 256 };

/* One whose runs mostly ask for a large block cannot do without. */
enum { LEAST_SKIPPED_RUNS = 4096 };

void batcher_note_traced(struct batcher *batcher, const struct server *traced)
{
    const struct channel_tally *tally = &traced->channel->tally;
    batcher->is_harness |= tally->is_harness && layout_count_read(&traced->command->layout) == 1;
    batcher->has_mutator |= batcher->is_harness && tally->has_mutator;
    batcher->has_variables |= tally->variable_count > 0;
}

static bool takes_batches(const struct batcher *batcher, const struct server *server)
{
    return batcher->is_harness && !batcher->has_variables && !server->command->always_fork &&
           (batcher->stale_failures < LEAST_STALE_FAILURES ||
            batcher->stale_failures < batcher->runs / RUNS_PER_STALE_FAILURE);
}

/* It answers any other request by leaving. */
static void dismiss_child(struct batcher *batcher, struct server *server)
{
    if (batcher->child_runs && server->supervisor.pid)
        server_request(server, REQUEST_FORK, server->command->limits.seconds);
    batcher->child_runs = 0;
}

void batcher_forget(struct batcher *batcher, struct server *server)
{
    if (server)
        dismiss_child(batcher, server);
    map_clear(&batcher->confirmed);
    *batcher = (struct batcher){batcher->mode, .confirmed = batcher->confirmed};
}

void batcher_free(struct batcher *batcher)
{
    map_free(&batcher->confirmed);
}

struct collected batcher_collect(struct server *server, uint64_t branch_limit,
                                 struct ending *ending)
{
    struct channel *channel = server->channel;
    struct collected collected =
        counters_collect(channel->counters, server->branch_count, channel->batch_hits);
    if (collected.steps > branch_limit) {
        ending->outcome = OUTCOME_HANG;
        ending->limit = LIMIT_BRANCHES;
    }
    if (ending->outcome == OUTCOME_HANG)
        collected = (struct collected){.steps = branch_limit};
    return collected;
}

/* Moves so many hits from the channel into the batch, and gives the place of the first. */
static size_t take_hits(struct fast_batch *batch, const struct server *server, size_t count)
{
    const size_t first = batch->hits.count;
    const branch_hit highest = hit_of(server->branch_count - 1, UINT8_MAX);
    ARRAY_RESIZE(batch->hits, first + count);
    branch_hit *restrict to = batch->hits.items + first;
    const branch_hit *restrict from = server->channel->batch_hits;
    for (size_t i = 0; i < count; i++) {
        const branch_hit read = from[i];
        to[i] = MIN(read, highest);
    }
    return first;
}

/* Of the run that the tally and the counters hold. */
static struct fast_run take_single(struct fast_batch *batch, struct server *server,
                                   struct limits limits, struct ending ending)
{
    const struct channel_tally tally = server->channel->tally;
    const struct collected collected = batcher_collect(server, limits.branches, &ending);
    const bool is_hang = ending.outcome == OUTCOME_HANG;
    return (struct fast_run){
        .outcome = ending.outcome,
        .limit = ending.limit,
        .status = ending.status,
        .fault_site = is_hang ? 0 : tally.fault_site,
        .wants_no_test = tally.wants_no_test,
        .was_forced = tally.was_forced,
        .had_process = true,
        .calls = is_hang ? 0 : tally.calls,
        .steps = collected.steps,
        .first_hit = take_hits(batch, server, collected.hit_count),
        .hit_count = collected.hit_count,
    };
}

/* Single runs */

/* One that went over its budget was skipped. Where in its count the timer met it is chance. */
static void settle(struct batcher *batcher, const struct channel_tally *tally, bool is_thrifty,
                   struct fast_run *run)
{
    const bool is_cut = run->limit == LIMIT_BRANCHES;
    if (is_cut ? is_thrifty : tally->stop == STOP_COSTLY)
        *run = (struct fast_run){OUTCOME_REJECTED, .had_process = true, .calls = run->calls,
                                 .steps = run->steps};
    thrift_note(&batcher->thrift, (struct expense){run->steps, is_cut ? 0 : tally->megabytes});
}

/* A crash ends a persistent child, but has then told all that a fork would. */
static bool run_single(struct batcher *batcher, struct server *server, struct limits limits,
                       struct fast_batch *batch, struct error *err)
{
    enum { MOST_REQUESTS = 3 }; /* A snapshot, and the two of a fork. */
    const struct input *input = &batch->inputs[batch->runs.count];
    const uint64_t draw = hash_combine(batch->random_seed, batcher->single_runs++);
    const struct expense budget =
        batch->may_skip ? thrift_budget(&batcher->thrift, draw) : (struct expense){UINT64_MAX, 0};
    const bool is_thrifty = budget.steps < limits.branches;
    limits.branches = MIN(limits.branches, budget.steps);
    const struct channel_order order = {batch->random_seed, limits.branches, budget.megabytes,
                                        .checksums = batch->forced};
    enum request request = mode_next(&batcher->mode);
    for (uint32_t made = 1;; made++, request = REQUEST_FORK) {
        if (!server_prepare(server, input, order, err))
            return false;
        server_write_input(server, input);
        const uint32_t given = server->channel->tally.input_size;
        const struct ending ending = server_request(server, request, limits.seconds);
        struct fast_run run = take_single(batch, server, limits, ending);
        capture_take(&server->capture, &batch->output, run.written);
        run.drew_variables = server->channel->tally.input_size != given;
        batcher->mode.is_off |= ending.is_unfit;
        if (ending.is_done)
            mode_succeeded(&batcher->mode, request);
        else if (request == REQUEST_SNAPSHOT)
            mode_declined(&batcher->mode);
        if (ending.is_done || server->channel->tally.fault_signal || made == MOST_REQUESTS) {
            settle(batcher, &server->channel->tally, is_thrifty, &run);
            ARRAY_PUSH(batch->runs, run);
            return true;
        }
    }
}

/* Whole batches */

static bool prepare_batch(const struct batcher *batcher, struct server *server,
                          const struct input *inputs, struct channel_order order, struct error *err)
{
    if (!batcher->child_runs)
        return server_prepare(server, inputs, order, err);
    server_give_order(server, order);
    return true;
}

/* The child of single runs answers by leaving. */
static struct ending start_batch(struct server *server, double seconds)
{
    const struct ending ending = server_request(server, REQUEST_BATCH, seconds);
    return ending.is_done || !server->supervisor.pid
               ? ending
               : server_request(server, REQUEST_BATCH, seconds);
}

/* Each has at least `room` bytes to itself. Gives how many of them fit. */
static uint32_t write_inputs(struct server *server, const struct input *inputs, size_t count,
                             uint32_t room)
{
    struct channel *channel = server->channel;
    const struct source *source = &server->command->layout.sources[0],
                        *failures = room ? NULL : layout_failures(&server->command->layout);
    uint32_t written = 0;
    for (uint32_t offset = 0; written < MIN(count, MAX_BATCH); written++) {
        const struct input *input = &inputs[written];
        const uint32_t size = (uint32_t)input_length(input, source),
                       more = failures ? (uint32_t)input_length(input, failures) : 0;
        if (offset + MAX(size + more, room) > MAX_INPUT_SIZE)
            break;
        memcpy(channel->input + offset, input_bytes(input, source), size);
        if (more)
            memcpy(channel->input + offset + size, input_bytes(input, failures), more);
        channel->batch[written] = (struct batch_run){offset, size, more, .steps = 0};
        offset += MAX(size + more, room);
    }
    return written;
}

/* The program has said where the run's part of each stream is. */
static void place_output(struct fast_run *run, const struct stream_part *claimed,
                         const struct stream_part *streams)
{
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        const uint32_t start = MIN(claimed[i].start, streams[i].size);
        run->written[i] = (struct stream_part){streams[i].start + start,
                                               MIN(claimed[i].size, streams[i].size - start)};
    }
}

static void take_finished(struct fast_batch *batch, const struct server *server, uint32_t count,
                          uint64_t branch_limit)
{
    static const enum outcome outcomes[] = {[ABANDONED_NOT] = OUTCOME_EXIT,
                                            [ABANDONED_CRASH] = OUTCOME_CRASH,
                                            [ABANDONED_MEMORY] = OUTCOME_MEMORY,
                                            [ABANDONED_COSTLY] = OUTCOME_REJECTED};
    size_t hits = 0;
    struct stream_part streams[STREAM_COUNT];
    capture_take(&server->capture, &batch->output, streams);
    for (uint32_t i = 0; i < count; i++) {
        const struct batch_run run = server->channel->batch[i];
        const size_t hit_count = hits < ENOUGH_HITS ? MIN(run.hit_count, server->branch_count) : 0;
        ARRAY_PUSH(batch->runs,
                   (struct fast_run){.outcome = outcomes[run.abandonment % LENGTH(outcomes)],
                                     .limit = run.abandonment == ABANDONED_MEMORY ? LIMIT_MEMORY
                                                                                  : LIMIT_NONE,
                                     .status = (int32_t)run.fault_signal,
                                     .fault_site = run.fault_site,
                                     .was_abandoned = run.abandonment,
                                     .wants_no_test = run.wants_no_test,
                                     .may_leak = run.unfreed > 0,
                                     .was_forced = run.was_forced,
                                     .calls = run.calls,
                                     .steps = MIN(run.steps, branch_limit),
                                     .first_hit = batch->hits.count + hits,
                                     .hit_count = hit_count});
        place_output(&batch->runs.items[batch->runs.count - 1], run.written, streams);
        hits += hit_count;
    }
    take_hits(batch, server, hits);
}

static uint32_t abandonments_for(const struct batcher *batcher, const struct fast_batch *batch)
{
    return batcher->is_fragile
               ? 0
               : (uint32_t)batcher->has_failed << ABANDONED_CRASH | 1u << ABANDONED_MEMORY |
                     (uint32_t)(batch->may_skip && !batcher->needs_large_blocks)
                         << ABANDONED_COSTLY;
}

/* Asks for up to `count` of the inputs that have not run. `is_used` is true if the last of those
 * that then have was not the first run of its child, should it have failed. */
static bool request_batch(struct batcher *batcher, struct server *server, struct limits limits,
                          struct fast_batch *batch, size_t count, bool *is_used, struct error *err)
{
    const struct input *inputs = batch->inputs + batch->runs.count;
    const struct channel_order order = {batch->random_seed, .branch_limit = limits.branches,
                                        .checksums = batch->forced,
                                        .abandons = abandonments_for(batcher, batch)};
    batcher->has_abandoned &= batcher->child_runs > 0;
    if (!prepare_batch(batcher, server, inputs, order, err))
        return false;
    const uint32_t size = server->channel->order.batch_size =
        write_inputs(server, inputs, count, 0);
    const struct ending ending = start_batch(server, limits.seconds);
    const uint32_t claimed = server->channel->tally.batch_done;
    const uint32_t done = ending.is_paused ? MAX(MIN(claimed, size), 1) : MIN(claimed, size - 1);
    take_finished(batch, server, done, limits.branches);
    batcher->runs += done;
    batcher->child_runs += done;
    *is_used = batcher->child_runs > (ending.is_paused ? 1 : 0);
    if (!ending.is_paused) {
        const struct fast_run run = take_single(batch, server, limits, ending);
        ARRAY_PUSH(batch->runs, run);
        batcher->child_runs = 0;
    }
    return true;
}

/* A failure may be due to the runs before it. One that is not yet known is therefore tried again,
 * as the first run of a new child. So is one that met the clock, which had the whole batch to run.
 */
static bool run_whole(struct batcher *batcher, struct server *server, struct limits limits,
                      struct fast_batch *batch, struct error *err)
{
    bool is_used;
    if (batcher->child_runs >= CHILD_RUNS)
        dismiss_child(batcher, server);
    if (!request_batch(batcher, server, limits, batch, batch->count, &is_used, err))
        return false;
    const struct fast_run last = batch->runs.items[batch->runs.count - 1];
    const bool follows_abandoned = batcher->has_abandoned;
    batcher->has_abandoned |= last.was_abandoned;
    batcher->skipped_runs += last.was_abandoned && last.outcome == OUTCOME_REJECTED;
    batcher->needs_large_blocks |=
        batcher->skipped_runs > MAX(LEAST_SKIPPED_RUNS, batcher->runs / 2);
    batcher->has_failed |= last.outcome == OUTCOME_CRASH;
    if (!outcome_is_finding(last.outcome) || last.limit == LIMIT_BRANCHES || !is_used ||
        ((last.outcome == OUTCOME_CRASH || last.was_abandoned) &&
         map_find(&batcher->confirmed, fast_run_symptom(&last))))
        return true;
    batch->runs.count--;
    dismiss_child(batcher, server);
    if (!request_batch(batcher, server, limits, batch, 1, &is_used, err))
        return false;
    const struct fast_run *again = &batch->runs.items[batch->runs.count - 1];
    batcher->has_abandoned = again->was_abandoned;
    if (outcome_is_finding(again->outcome))
        map_add(&batcher->confirmed, fast_run_symptom(again));
    else if (follows_abandoned)
        batcher->is_fragile |= last.outcome != OUTCOME_MEMORY;
    else
        batcher->stale_failures += last.limit != LIMIT_TIME;
    return true;
}

bool batcher_run(struct batcher *batcher, struct server *server, struct limits limits,
                 struct fast_batch *batch, struct error *err)
{
    batch->runs.count = batch->hits.count = batch->output.count = 0;
    const bool is_whole = takes_batches(batcher, server);
    if (!is_whole)
        dismiss_child(batcher, server);
    const bool ok = (is_whole ? run_whole : run_single)(batcher, server, limits, batch, err);
    const uint32_t count = server->channel->tally.verification_count;
    ARRAY_ASSIGN(batch->verifications, server->channel->verifications,
                 MIN(count, MAX_VERIFICATIONS));
    return ok;
}

/* The harness's own mutator */

static void edit_for_harness(struct mutation *asked, const struct custom_mutation *mutation)
{
    const uint32_t size = asked->size, room = asked->room;
    asked->size = (uint32_t)mutation->edit(mutation->context, asked->bytes,
                                           MIN(size, MAX_INPUT_SIZE), MIN(room, MAX_INPUT_SIZE));
}

bool batcher_mutate(struct batcher *batcher, struct server *server, struct limits limits,
                    struct custom_mutation *mutation, bool *has_failed, struct error *err)
{
    enum { MOST_EDITS = 1 << 16 };
    struct channel *channel = server->channel;
    const struct channel_order order = {mutation->random_seed, .branch_limit = limits.branches,
                                        .mutant_room = mutation->room};
    if (!prepare_batch(batcher, server, mutation->inputs, order, err))
        return false;
    const uint32_t size = channel->order.batch_size =
        write_inputs(server, mutation->inputs, 2 * mutation->count, mutation->room);
    struct ending ending = start_batch(server, limits.seconds);
    for (uint32_t edits = 1; ending.wants_edit; edits++) {
        edit_for_harness(&channel->mutation, mutation);
        ending = server_request(server, edits < MOST_EDITS ? REQUEST_BATCH : REQUEST_FORK,
                                limits.seconds);
    }
    *has_failed = !ending.is_paused;
    batcher->child_runs = *has_failed ? 0 : batcher->child_runs + size;
    if (*has_failed)
        batcher_collect(server, limits.branches, &ending);
    const uint32_t claimed = channel->tally.batch_done;
    mutation->count = MIN(claimed, size / 2);
    for (size_t i = 0; i < 2 * mutation->count; i += 2) {
        const uint32_t length = channel->batch[i].size;
        input_set(&mutation->inputs[i], &server->command->layout.sources[0],
                  channel->input + i * mutation->room, MIN(length, mutation->room));
    }
    return true;
}
