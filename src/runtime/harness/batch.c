#include "runtime/harness/batch.h"

#include "runtime/checksums.h"
#include "runtime/failures.h"
#include "runtime/harness/mutator.h"
#include "runtime/kernel.h"
#include "runtime/server.h"

#include <stdio.h>
#include <unistd.h>

/* A batch has the time of one run, so it pauses after long ones. */
enum { ENOUGH_STEPS = 1 << 21 };

static void record(struct channel *channel, struct batch_run *run, struct collected *total)
{
    struct channel_tally *tally = &channel->tally;
    const struct collected collected = counters_collect(channel->counters, runtime.branch_count,
                                                        channel->batch_hits + total->hit_count);
    if (collected.steps > runtime.order.branch_limit)
        runtime_stop(STOP_BRANCH_LIMIT);
    run->hit_count = collected.hit_count;
    run->steps = collected.steps;
    run->calls = tally->calls;
    run->wants_no_test = tally->wants_no_test;
    run->was_forced = tally->was_forced;
    run->unfreed = runtime.setup.checks_leaks ? tally->unfreed : 0;
    tally->calls = tally->forks = 0;
    __pathsmith_call.last_call = 0;
    tally->batch_done++;
    total->hit_count += collected.hit_count;
    total->steps += collected.steps;
}

/* Moves each of `written` on, to what has been written since. False once a stream has enough. */
static bool measure_output(struct stream_part *written)
{
    bool has_room = true;
    for (int32_t i = 0; runtime.setup.is_compared && i < STREAM_COUNT; i++) {
        fflush(i ? stderr : stdout);
        const int64_t end = KERNEL(lseek, STDOUT_FILENO + i, 0, SEEK_END);
        written[i].start += written[i].size;
        written[i].size = end > written[i].start ? (uint32_t)end - written[i].start : 0;
        has_room &= end < ENOUGH_OUTPUT;
    }
    return has_room;
}

static void run_batch(struct channel *channel, batch_call *call)
{
    struct collected total = {0};
    struct stream_part written[STREAM_COUNT] = {0};
    measure_output(written);
    for (struct batch_run *run = channel->batch; run < channel->batch + runtime.order.batch_size;
         run++) {
        channel->tally.unfreed = 0;
        if (failures_are_on)
            failures_begin_again(channel->input + run->offset + run->size, run->failures_size);
        channel->tally.verification_count = channel->tally.was_forced = 0;
        /* A child of the harness may have come back here. */
        if (!rescue_call(call, run) || runtime.is_child || channel->tally.fault_signal ||
            channel->tally.out_of_memory)
            kernel_exit(0);
        const bool has_room = measure_output(written);
        bytes_copy(run->written, written, sizeof written);
        record(channel, run, &total);
        if (!has_room || run->abandonment || total.hit_count >= ENOUGH_HITS ||
            total.steps >= ENOUGH_STEPS)
            return;
    }
}

void batch_serve(batch_call *call)
{
    struct channel *channel = runtime.channel;
    counters_collect(channel->counters, runtime.branch_count, channel->batch_hits);
    for (;;) {
        failures_begin_again(NULL, 0);
        if (runtime.order.mutant_room)
            mutator_serve(channel);
        else
            run_batch(channel, call);
        server_pause(REPLY_PAUSED);
        bytes_copy(&runtime.order, &channel->order, sizeof runtime.order);
        checksums_take_order();
    }
}
