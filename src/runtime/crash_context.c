/* Stubs and gates have no unwind information. Nothing is symbolic in an examined run, so only a
 * violation leads through them, and its context is that of the place that they return to. */
#include "runtime/crash_context.h"

#include "runtime/kernel.h"
#include "runtime/refusal.h"

#include <errno.h>
#include <time.h>

enum { RED_ZONE = 128, MAX_PAGES_OVERRUN = 1 << 12, WATCHED_SHARE = 16, NANOS = 1000000000 };

static struct {
    uintptr_t depth;
    uint32_t branch;
} outermost;

/* A stack that has overflowed starts some way above its pointer. */
static void copy_stack(struct crash_context *crash)
{
    uint64_t start = (crash->registers[REGISTER_SP] - RED_ZONE) & -(uint64_t)PAGE_BYTES;
    for (uint32_t pages = 0; pages < MAX_PAGES_OVERRUN && !kernel_can_read(start); pages++)
        start += PAGE_BYTES;
    uint32_t size = 0;
    for (; size < sizeof crash->stack && kernel_can_read(start + size); size += PAGE_BYTES)
        bytes_copy(crash->stack + size, (const void *)(start + size), PAGE_BYTES);
    crash->stack_start = start;
    crash->stack_size = size;
}

static void finish(struct crash_context *crash, enum crash_kind kind)
{
    copy_stack(crash);
    crash->memory_limit = runtime.setup.memory_limit;
    crash->mappings_size = (uint32_t)kernel_list_mappings(crash->mappings, sizeof crash->mappings);
    crash->is_in_child = runtime.is_child;
    crash->kind = kind;
}

void crash_context_capture(enum crash_kind kind)
{
    if (!runtime.order.is_examined)
        return;
    struct crash_context *crash = &runtime.channel->crash;
    const bool is_over = crash->kind == CRASH_SIGNAL || crash->kind == CRASH_LOOP;
    if (crash->kind == kind || (crash->kind != CRASH_NONE && !is_over))
        return;
    crash->kind = kind; /* Other threads and children keep off. */
    /* The registers that a call preserves are enough to unwind from. */
    __asm__ volatile("mov %%rbx, 3 * 8(%0); mov %%rbp, 6 * 8(%0); mov %%rsp, 7 * 8(%0);"
                     "mov %%r12, 12 * 8(%0); mov %%r13, 13 * 8(%0); mov %%r14, 14 * 8(%0);"
                     "mov %%r15, 15 * 8(%0); lea (%%rip), %%rax; mov %%rax, 16 * 8(%0)"
                     :
                     : "r"(crash->registers)
                     : "rax", "memory");
    finish(crash, kind);
    __asm__ volatile("" ::: "memory"); /* No tail call: this frame must be in the copy. */
}

/* A stub goes on with a pop, which may have a prefix, and a short or a near jump. */
static uint64_t resumption_of(const uint8_t *stub)
{
    enum { REX_B = 0x41, SHORT_JUMP = 0xeb };
    const uint8_t *jump = stub + (*stub == REX_B ? 2 : 1);
    return (uintptr_t)(*jump == SHORT_JUMP ? jump + 2 + (int8_t)jump[1]
                                           : jump + 5 + *(const int32_t *)(jump + 1));
}

void crash_context_capture_gate(enum crash_kind kind, const uint64_t *gate, uint32_t arguments)
{
    struct crash_context *crash = &runtime.channel->crash;
    crash->registers[REGISTER_BP] = gate[0];
    crash->registers[REGISTER_PC] = resumption_of((const uint8_t *)gate[1]) - 1;
    crash->registers[REGISTER_SP] = (uintptr_t)(gate + 2 + arguments);
    finish(crash, kind);
}

static void take_interrupted(enum crash_kind kind, const ucontext_t *context)
{
    static const uint8_t places[REGISTER_COUNT] = {
        REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP, REG_R8,
        REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP,
    };
    struct crash_context *crash = &runtime.channel->crash;
    for (size_t i = 0; i < REGISTER_COUNT; i++)
        crash->registers[i] = (uint64_t)context->uc_mcontext.gregs[places[i]];
    finish(crash, kind);
}

void crash_context_capture_signal(const siginfo_t *info, const ucontext_t *context)
{
    if (!runtime.order.is_examined)
        return;
    struct crash_context *crash = &runtime.channel->crash;
    crash->signal = info->si_signo;
    crash->code = info->si_code;
    crash->address = (uintptr_t)info->si_addr;
    take_interrupted(CRASH_SIGNAL, context);
}

static void on_alarm(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    const ucontext_t *interrupted = context;
    const bool is_waiting = interrupted->uc_mcontext.gregs[REG_RAX] == -EINTR;
    if (!runtime.channel->tally.out_of_memory) /* Or that is the crash context to keep. */
        take_interrupted(is_waiting ? CRASH_WAITING : CRASH_BUSY, interrupted);
    runtime_stop(STOP_TIME_LIMIT);
}

/* The timer and its signal are ones that the program is unlikely to use. */
void crash_context_begin_run(void)
{
    enum { ALARM_SIGNAL = 63 };
    if (!runtime.order.is_examined)
        return;
    const uint64_t nanos = runtime.order.time_limit;
    const struct itimerspec span = {.it_value = {(time_t)(nanos / NANOS), (long)(nanos % NANOS)}};
    const struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = ALARM_SIGNAL};
    int32_t timer = 0;
    kernel_catch(ALARM_SIGNAL, on_alarm, 0, UINT64_MAX);
    if (KERNEL(timer_create, CLOCK_MONOTONIC, &event, &timer) == 0)
        KERNEL(timer_settime, timer, 0, &span, 0);
    if (runtime.order.notes_refusals)
        refusal_watch(&runtime.channel->crash.refusal);
}

uint64_t crash_context_watch_start(void)
{
    const uint64_t limit = runtime.order.branch_limit;
    return runtime.order.is_examined ? limit - 2 * (limit / WATCHED_SHARE) : UINT64_MAX;
}

/* Where a loop is cut is chance, and may be deep in a function that it calls. So this first looks
 * for the lowest branch of the outermost frame that takes any, and then waits for it to recur. */
void crash_context_watch_loop(uint64_t step, uint32_t branch, uintptr_t depth)
{
    const uint64_t limit = runtime.order.branch_limit;
    if (step >= limit - limit / WATCHED_SHARE) {
        if (step >= limit || (depth >= outermost.depth && branch == outermost.branch))
            crash_context_capture(CRASH_LOOP);
    } else if (depth > outermost.depth || (depth == outermost.depth && branch < outermost.branch)) {
        outermost.depth = depth;
        outermost.branch = branch;
    }
}

void crash_context_add_report(const char *text)
{
    if (!runtime.order.is_examined)
        return;
    struct crash_context *crash = &runtime.channel->crash;
    while (*text && crash->report_size < sizeof crash->report)
        crash->report[crash->report_size++] = *text++;
}

void crash_context_explain(const char *message)
{
    if (!runtime.order.is_examined)
        return;
    struct crash_context *crash = &runtime.channel->crash;
    size_t length = 0;
    for (; message[length] && length + 1 < sizeof crash->message; length++)
        crash->message[length] = message[length];
    crash->message[length] = 0;
}
