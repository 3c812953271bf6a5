/* Joins the program to the engine, before its own constructors run. */
#include "runtime/budget.h"
#include "runtime/checksums.h"
#include "runtime/completeness.h"
#include "runtime/crash_context.h"
#include "runtime/failures.h"
#include "runtime/fast.h"
#include "runtime/fault.h"
#include "runtime/kernel.h"
#include "runtime/libc/heap.h"
#include "runtime/memory/variables.h"
#include "runtime/path.h"
#include "runtime/relatives.h"
#include "runtime/server.h"
#include "runtime/shadow.h"
#include "runtime/snapshot.h"
#include "runtime/sources.h"
#include "runtime/texts.h"

#include <fcntl.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/stat.h>
#include <unistd.h>

/* With a runtime in the executable, this resolves to that one's, in the shared runtime too. */
EXPORT extern struct runtime *__pathsmith_runtime;
struct runtime *__pathsmith_runtime = &runtime;

static uint32_t unmapped_branch_count; /* Branches of modules that the engine has no map for. */

static bool is_instrumented; /* Else this is an ordinary build of a harness. */
static bool is_server;       /* Else it joins the run that has started it, if there is one. */

/* A program that a run has started has the channel, and no variable to say so. */
static bool has_inherited_channel(void)
{
    struct stat status = {0};
    uint32_t version = 0;
    return KERNEL(fstat, CHANNEL_FD, &status) == 0 && status.st_size == sizeof(struct channel) &&
           KERNEL(pread64, CHANNEL_FD, &version, sizeof version, 0) > 0 &&
           version == CHANNEL_VERSION;
}

static void attach(void)
{
    static bool has_tried;
    if (has_tried)
        return;
    has_tried = true;
    __pathsmith_is_traced = getenv(VARIABLES_VARIABLE) && !getenv(FAST_VARIABLE);
    is_server = getenv(CHANNEL_VARIABLE);
    if (!is_server && !has_inherited_channel())
        return;
    unsetenv(CHANNEL_VARIABLE);
    const int64_t address =
        KERNEL(mmap, 0, sizeof(struct channel), PROT_READ | PROT_WRITE, MAP_SHARED, CHANNEL_FD, 0);
    if (address < 0)
        return;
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
    if (runtime.tracing ||
        !is_server) /* The engine sees only the files that the server has mapped. */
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
    runtime.tracing = true;
    if (runtime.order.is_examined)
        begin_examination();
    path_begin_run();
    checksums_take_order();
    failures_begin_run();
    sources_restrict(runtime.order.window.start, runtime.order.window.end);
}

static void join(char **argv)
{
    relatives_join();
    begin_run();
    runtime.order.batch_size = runtime.order.mutant_room = 0;
    if (runtime.setup.is_fast)
        fast_watch_steps();
    texts_recognise(argv);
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
        if (is_instrumented)
            failures_begin_run();
        return;
    }
    find_map(0, &runtime.branch_count);
    runtime.has_random_addresses = !(KERNEL(personality, UINT32_MAX) & ADDR_NO_RANDOMIZE);
    term_setup();
    shadow_setup();
    heap_setup();
    if (is_server)
        texts_setup(argv, heap_is_ordinary());
    budget_setup();
    budget_limit_memory(runtime.setup.memory_limit);
    snapshot_setup();
    fault_setup();
    relatives_setup();
    if (!is_server) {
        join(argv);
        return;
    }
    if (heap_is_ordinary())
        prepare_heap();
    server_serve();
    /* Output goes to one open file, or to two, whose flags outlive the run that changes them. */
    if (runtime.setup.is_compared)
        KERNEL(fcntl, STDOUT_FILENO, F_SETFL, 0);
    KERNEL(fcntl, STDERR_FILENO, F_SETFL, 0);
    begin_run();
    completeness_begin_run();
    texts_begin_run();
    cover_stack();
}

/* After the modules have enrolled. */
__attribute__((section(".init_array.00003"), used)) static void (*const starter)(int,
                                                                                 char **) = start;
