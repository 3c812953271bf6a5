#include "runtime/relatives.h"

#include "runtime/crash_context.h"
#include "runtime/fault.h"
#include "runtime/kernel.h"
#include "runtime/notices.h"
#include "runtime/path.h"
#include "runtime/shadow.h"
#include "runtime/tasks.h"
#include "runtime/texts.h"

#include <pthread.h>

void relatives_give_way(uint64_t patience)
{
    enum { NAP = 20 };
    const uint64_t began = tasks_now();
    KERNEL(sched_yield, 0);
    while (!tasks_others_rest(runtime.channel->server_id) && tasks_now() - began < patience)
        tasks_nap(NAP + (tasks_now() - began) / 8);
}

static void share_trace(void)
{
    notices_unfollowed("the order in which processes run", 0);
    runtime.has_relatives = true;
    if (!runtime.is_child)
        runtime.channel->tally.first_process = (uint32_t)KERNEL(getpid, 0);
    path_begin_run();
}

/* The count ends a fork bomb, which could outrun the engine's watch on the number of processes. */
static void before_fork(void)
{
    struct channel_tally *tally = &runtime.channel->tally;
    if (!runtime.tracing)
        return;
    share_trace();
    if (runtime.has_shared_memory)
        notices_lose("memory that is shared with a child", 0);
    if (runtime_reserve(&tally->forks, 1) < MAX_FORKS)
        return;
    crash_context_capture(CRASH_FORK);
    tally->stop = STOP_FORK_LIMIT;
    kernel_exit(0);
}

/* Among many children, one that is still at work is no reason to hold up the next. */
static void in_parent(void)
{
    enum { ORDERED_FORKS = 16, FAST_PATIENCE = USUAL_PATIENCE / 8 };
    if (runtime.tracing && runtime.channel->tally.forks <= ORDERED_FORKS)
        relatives_give_way(runtime.setup.is_fast ? FAST_PATIENCE : USUAL_PATIENCE);
}

static void in_child(void)
{
    runtime.is_child = runtime.tracing;
    if (runtime.is_child)
        fault_setup_child();
}

void relatives_setup(void)
{
    pthread_atfork(before_fork, in_parent, in_child);
}

void relatives_join(void)
{
    struct channel *channel = runtime.channel;
    const uint32_t loss = __atomic_exchange_n(&channel->tally.unjoined, 0, __ATOMIC_RELAXED);
    if (loss - 1 < MAX_NOTICES && channel->notices[loss - 1].count)
        channel->notices[loss - 1].count--;
    runtime.has_relatives = true;
    runtime.is_child = KERNEL(getppid, 0) != channel->server_pid;
}

/* The input counts as lost, unless the program joins. */
void __pathsmith_starts_program(void)
{
    if (!runtime.tracing)
        return;
    share_trace();
    struct channel_tally *tally = &runtime.channel->tally;
    if (runtime.order.has_files || tally->conduit_count)
        tally->unjoined =
            notices_add(NOTICE_loss, __pathsmith_call.place, (uint32_t)__pathsmith_call.line);
}

/* A symbolic argument that is passed on whole is known again by its text. */
static void pass_word(const char *word)
{
    if (!kernel_can_read((uintptr_t)word) || texts_has(word))
        return;
    size_t length = 0;
    while (word[length])
        length++;
    if (!shadow_is_concrete((uintptr_t)word, length))
        notices_lose(__pathsmith_call.place, (uint32_t)__pathsmith_call.line);
}

void __pathsmith_passes_words(const void *words, uint32_t is_list)
{
    if (!runtime.tracing)
        return;
    if (!is_list)
        pass_word(words);
    for (const char *const *word = words; is_list && kernel_can_read((uintptr_t)word) && *word;
         word++)
        pass_word(*word);
}
