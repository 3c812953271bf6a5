#include "runtime/snapshot.h"

#include "runtime/kernel.h"
#include "runtime/mappings.h"
#include "runtime/pages.h"
#include "runtime/undo.h"

#include "runtime/sanitizers.h"
#include <stdlib.h>

/* It lies in the workspace, and so outlasts a restoration. */
static struct snapshot {
    void *resumption[5];
    uint64_t program_stack;
    enum snapshot_result result;
    int32_t exit_status;
    _Alignas(16) uint8_t stack[1 << 14];
} * snapshot;

/* AddressSanitizer maps memory for each size of block when it first meets that, which would be in
 * every run. Each size makes a fork slower, so the rare ones are left out. */
static void prepare_allocator(void)
{
    enum { LEAST_STEP = 16, LARGEST = 5000 };
    for (size_t size = 1; size <= LARGEST; size += MAX(LEAST_STEP, size / 8))
        free(malloc(size));
}

void snapshot_setup(void)
{
    snapshot = kernel_workspace(sizeof *snapshot);
    pages_setup();
    mappings_setup();
    undo_setup();
    if (sanitizers_have_heap())
        prepare_allocator();
}

static _Noreturn void resume(enum snapshot_result result)
{
    snapshot->result = result;
    __builtin_longjmp(snapshot->resumption, 1);
}

static _Noreturn void save(void)
{
    resume(mappings_save(snapshot->program_stack) ? SNAPSHOT_TAKEN : SNAPSHOT_UNFIT);
}

static _Noreturn void restore(void)
{
    undo_run();
    mappings_restore();
    resume(SNAPSHOT_RESTORED);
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
    snapshot->program_stack = (uintptr_t)__builtin_frame_address(0);
    if (!pages_start() || !undo_start(end_run))
        return SNAPSHOT_UNFIT;
    if (!__builtin_setjmp(snapshot->resumption))
        on_own_stack(save);
    *exit_status = snapshot->exit_status;
    return snapshot->result;
}
