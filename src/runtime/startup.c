/* Joins the program to the engine, before its own constructors run. */
#include "runtime/budget.h"
#include "runtime/crash_context.h"
#include "runtime/fault.h"
#include "runtime/kernel.h"
#include "runtime/path.h"
#include "runtime/server.h"
#include "runtime/shadow.h"
#include "runtime/snapshot.h"
#include "runtime/sources.h"

#include "runtime/checksums.h"
#include "runtime/libc/heap.h"
#include "runtime/memory/variables.h"
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* With a runtime in the executable, this resolves to that one's, in the shared runtime too. */
EXPORT extern struct runtime *__pathsmith_runtime;
struct runtime *__pathsmith_runtime = &runtime;

static uint32_t unmapped_branch_count; /* Branches of modules that the engine has no map for. */

static bool is_instrumented; /* Else this is an ordinary build of a harness. */

static void attach(void)
{
    static bool has_tried;
    if (has_tried)
        return;
    has_tried = true;
    __pathsmith_is_traced = getenv(VARIABLES_VARIABLE) && !getenv(FAST_VARIABLE);
    if (!getenv(CHANNEL_VARIABLE))
        return;
    unsetenv(CHANNEL_VARIABLE); /* A program that this one starts runs by itself. */
    const int64_t address =
        KERNEL(mmap, 0, sizeof(struct channel), PROT_READ | PROT_WRITE, MAP_SHARED, CHANNEL_FD, 0);
    if (address < 0)
        return;
    KERNEL(close, CHANNEL_FD);
    runtime.channel = (struct channel *)address;
    bytes_copy(&runtime.setup, &runtime.channel->setup, sizeof runtime.setup);
    __pathsmith_is_traced = !runtime.setup.is_fast;
}

/* Counts the branches of the maps before the one with `hash`. False if there is none. */
static bool find_map(uint64_t hash, uint32_t *first_branch)
{
    const struct channel *channel = runtime.channel;
    *first_branch = 0;
    for (uint32_t at = 0;
         at < MIN(channel->maps_size, MAX_MAPS_SIZE - sizeof(struct map_header));) {
        const struct map_header *map = (const struct map_header *)(channel->maps + at);
        if (map->hash == hash)
            return true;
        *first_branch += 2 * map->decision_count;
        at += MAX(map->size, sizeof *map);
    }
    return false;
}

uint32_t __pathsmith_enrol(const struct map_header *map)
{
    is_instrumented = true;
    attach();
    struct channel *channel = runtime.channel;
    uint32_t first = 0;
    if (!channel || find_map(map->hash, &first))
        return first;
    if (!runtime.setup.gathers_maps || map->size > MAX_MAPS_SIZE - channel->maps_size) {
        unmapped_branch_count += 2 * map->decision_count;
        return first + HIDDEN_BRANCHES + unmapped_branch_count - 2 * map->decision_count;
    }
    bytes_copy(channel->maps + channel->maps_size, map, map->size);
    channel->maps_size += map->size;
    runtime.branch_count = first + 2 * map->decision_count;
    if (runtime.tracing) /* The engine sees only the files that the server has mapped. */
        channel->crash.mappings_size =
            (uint32_t)kernel_list_mappings(channel->crash.mappings, sizeof channel->crash.mappings);
    return first;
}

/* A module that is loaded during a run may also be unloaded. */
void __pathsmith_globals(const struct global_record *records, uint32_t count)
{
    attach();
    if (runtime.channel && !runtime.setup.is_fast && !runtime.order.branch_limit)
        variables_add_globals(records, count);
}

/* This ends a fork bomb, which could outrun the engine's watch on the number of processes. */
static void count_fork(void)
{
    struct channel_tally *tally = &runtime.channel->tally;
    const bool is_in_run = runtime.order.branch_limit > 0;
    if (!is_in_run || __atomic_add_fetch(&tally->forks, 1, __ATOMIC_RELAXED) <= MAX_FORKS)
        return;
    crash_context_capture(CRASH_FORK);
    tally->stop = STOP_FORK_LIMIT;
    kernel_exit(0);
}

static void leave_trace(void)
{
    runtime.tracing = false;
    path_begin_run();
}

static void begin_examination(void)
{
    runtime.setup.memory_limit = runtime.order.memory_limit;
    budget_limit_memory(runtime.setup.memory_limit);
    if (runtime.order.garbage)
        mallopt(M_PERTURB, runtime.order.garbage);
    crash_context_begin_run();
}

static void begin_run(void)
{
    bytes_copy(&runtime.order, &runtime.channel->order, sizeof runtime.order);
    /* Output goes to one open file, whose flags outlive the run that changes them. */
    KERNEL(fcntl, STDERR_FILENO, F_SETFL, 0);
    runtime.tracing = true;
    if (runtime.order.is_examined)
        begin_examination();
    path_begin_run();
    checksums_take_order();
    sources_restrict(runtime.order.window.start, runtime.order.window.end);
    sources_begin_run();
}

/* What the server left on the stack depends on the kind of run, and a program may read it. */
__attribute__((noinline)) static void cover_stack(void)
{
    uint8_t below[2 * PAGE_BYTES];
    bytes_fill(below, runtime.order.garbage, sizeof below);
}

/* Growing the heap costs every run page faults. This does it once, for most programs. */
static void prepare_heap(void)
{
    enum { BLOCK = 96 << 10, BLOCKS = 5 };
    void *volatile blocks[BLOCKS];
    mallopt(M_TRIM_THRESHOLD, 4 * BLOCK * BLOCKS);
    for (size_t i = 0; i < BLOCKS; i++)
        blocks[i] = malloc(BLOCK);
    for (size_t i = 0; i < BLOCKS; i++)
        free(blocks[i]);
}

/* glibc hands constructors the arguments of main. */
static void start(int argc, char **argv)
{
    (void)argc;
    if (__pathsmith_runtime != &runtime)
        return;
    attach();
    if (!runtime.channel) {
        /* A replay goes as deep as the campaign did. */
        if (is_instrumented && __pathsmith_is_traced)
            budget_setup();
        return;
    }
    find_map(0, &runtime.branch_count);
    term_setup();
    shadow_setup();
    heap_setup();
    sources_setup(argv);
    budget_setup();
    budget_limit_memory(runtime.setup.memory_limit);
    snapshot_setup();
    fault_setup();
    pthread_atfork(count_fork, NULL, leave_trace);
    prepare_heap();
    server_serve();
    begin_run();
    cover_stack();
}

/* After the modules have enrolled. */
__attribute__((section(".init_array.00003"), used)) static void (*const starter)(int,
                                                                                 char **) = start;
