/* Copying all writable memory is cheaper than finding out what changed: most programs have well
 * under a megabyte, and much of that is zero and only needs clearing. */
#include "runtime/snapshot.h"

#include "runtime/kernel.h"
#include "runtime/undo.h"

enum {
    MAX_SIZE = 8 << 20, /* Beyond this a fork is quicker. */
    MAX_SPANS = MAX_SIZE / PAGE_BYTES,
};

struct span {
    uint64_t start, size;
    const uint8_t *copy; /* NULL for zeros. */
};

/* It lies in the workspace, and so outlasts a restoration. */
static struct snapshot {
    void *resumption[5];
    int32_t exit_status;
    bool is_restored;
    uint64_t stack_start, program_break;
    uint32_t region_count, span_count;
    struct span regions[MAX_SPANS], spans[MAX_SPANS];
    char maps[1 << 17];
    _Alignas(16) uint8_t stack[1 << 14];
    _Alignas(PAGE_BYTES) uint8_t copies[MAX_SIZE];
} * snapshot;

void snapshot_setup(void)
{
    snapshot = kernel_workspace(sizeof *snapshot);
    undo_setup();
}

static uint64_t parse_hex(const char **text)
{
    uint64_t number = 0;
    for (; **text > '-'; ++*text)
        number = number << 4 | (uint64_t)(**text <= '9' ? **text - '0' : **text - 'a' + 10);
    ++*text;
    return number;
}

static bool read_maps(void)
{
    const size_t size = kernel_list_mappings(snapshot->maps, sizeof snapshot->maps - 1);
    snapshot->maps[size] = 0;
    return size > 0 && size < sizeof snapshot->maps - 1;
}

static bool add_region(uint64_t start, uint64_t end, uint64_t *total)
{
    if (start >= end)
        return true;
    *total += end - start;
    if (*total > MAX_SIZE)
        return false;
    snapshot->regions[snapshot->region_count++] = (struct span){start, end - start, NULL};
    return true;
}

/* Lists the private, writable memory. The kernel may show the workspace as part of a neighbour. */
static bool find_regions(void)
{
    const uint64_t workspace = kernel_workspace_start(), here = (uintptr_t)&workspace;
    uint64_t total = 0;
    bool fits = read_maps();
    for (const char *line = snapshot->maps; fits && *line; line++) {
        const uint64_t start = parse_hex(&line), end = parse_hex(&line);
        if (line[1] == 'w' && line[3] == 'p')
            fits = add_region(start, MIN(end, workspace), &total) &&
                   add_region(MAX(start, workspace + WORKSPACE_SIZE), end, &total);
        if (start <= here && here < end)
            snapshot->stack_start = start;
        while (*line != '\n')
            line++;
    }
    return fits;
}

static bool is_zero(uint64_t page)
{
    uint64_t any = 0;
    for (size_t i = 0; i < PAGE_BYTES / sizeof any; i++)
        any |= ((const uint64_t *)page)[i];
    return !any;
}

static _Noreturn void resume(void)
{
    __builtin_longjmp(snapshot->resumption, 1);
}

static _Noreturn void save(void)
{
    uint8_t *room = snapshot->copies;
    struct span *last = NULL;
    for (const struct span *region = snapshot->regions;
         region < snapshot->regions + snapshot->region_count; region++) {
        for (uint64_t page = region->start; page < region->start + region->size;
             page += PAGE_BYTES) {
            const uint8_t *copy = is_zero(page) ? NULL : room;
            if (copy) {
                bytes_copy(room, (const void *)page, PAGE_BYTES);
                room += PAGE_BYTES;
            }
            if (!last || last->start + last->size != page || !last->copy != !copy) {
                last = &snapshot->spans[snapshot->span_count++];
                *last = (struct span){page, 0, copy};
            }
            last->size += PAGE_BYTES;
        }
    }
    resume();
}

static _Noreturn void restore(void)
{
    undo_run();
    KERNEL(brk, snapshot->program_break);
    KERNEL(munmap, snapshot->stack_start - STACK_GAP, STACK_GAP);
    for (const struct span *span = snapshot->spans; span < snapshot->spans + snapshot->span_count;
         span++) {
        if (span->copy)
            bytes_copy((void *)span->start, span->copy, span->size);
        else
            bytes_clear((void *)span->start, span->size);
    }
    snapshot->is_restored = true;
    resume();
}

/* The program's stack is among what is copied, so the copying needs another. */
static _Noreturn void on_own_stack(void (*function)(void))
{
    __asm__ volatile("mov %0, %%rsp; call *%1"
                     :
                     : "r"(snapshot->stack + sizeof snapshot->stack), "r"(function)
                     : "memory");
    __builtin_unreachable();
}

static _Noreturn void end_run(int32_t exit_status)
{
    snapshot->exit_status = exit_status;
    on_own_stack(restore);
}

enum snapshot_result snapshot_take(int32_t *exit_status)
{
    snapshot->program_break = (uint64_t)KERNEL(brk, 0);
    if (!find_regions() || !undo_start(end_run))
        return SNAPSHOT_UNFIT;
    if (!__builtin_setjmp(snapshot->resumption))
        on_own_stack(save);
    *exit_status = snapshot->exit_status;
    return snapshot->is_restored ? SNAPSHOT_RESTORED : SNAPSHOT_TAKEN;
}
