/* Nothing is symbolic in an examined run, so no guarded hook is entered, and the stack holds none
 * of the stubs and gates that have no unwind information. */
#include "runtime/scene.h"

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
static void copy_stack(struct scene *scene)
{
    uint64_t start = (scene->registers[REGISTER_SP] - RED_ZONE) & -(uint64_t)PAGE_BYTES;
    for (uint32_t pages = 0; pages < MAX_PAGES_OVERRUN && !kernel_can_read(start); pages++)
        start += PAGE_BYTES;
    uint32_t size = 0;
    for (; size < sizeof scene->stack && kernel_can_read(start + size); size += PAGE_BYTES)
        bytes_copy(scene->stack + size, (const void *)(start + size), PAGE_BYTES);
    scene->stack_start = start;
    scene->stack_size = size;
}

static void finish(struct scene *scene, enum scene_kind kind)
{
    copy_stack(scene);
    scene->memory_limit = runtime.setup.memory_limit;
    scene->mappings_size = (uint32_t)kernel_list_mappings(scene->mappings, sizeof scene->mappings);
    scene->kind = kind;
}

void scene_take(enum scene_kind kind)
{
    if (!runtime.order.is_examined)
        return;
    struct scene *scene = &runtime.channel->scene;
    const bool is_over = scene->kind == SCENE_SIGNAL || scene->kind == SCENE_LOOP;
    if (scene->kind == kind || (scene->kind != SCENE_NONE && !is_over))
        return;
    scene->kind = kind; /* Other threads and children keep off. */
    /* The registers that a call preserves are enough to unwind from. */
    __asm__ volatile("mov %%rbx, 3 * 8(%0); mov %%rbp, 6 * 8(%0); mov %%rsp, 7 * 8(%0);"
                     "mov %%r12, 12 * 8(%0); mov %%r13, 13 * 8(%0); mov %%r14, 14 * 8(%0);"
                     "mov %%r15, 15 * 8(%0); lea (%%rip), %%rax; mov %%rax, 16 * 8(%0)"
                     :
                     : "r"(scene->registers)
                     : "rax", "memory");
    finish(scene, kind);
    __asm__ volatile("" ::: "memory"); /* No tail call: this frame must be in the copy. */
}

static void take_interrupted(enum scene_kind kind, const ucontext_t *context)
{
    static const uint8_t places[SCENE_REGISTERS] = {
        REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP, REG_R8,
        REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP,
    };
    struct scene *scene = &runtime.channel->scene;
    for (size_t i = 0; i < SCENE_REGISTERS; i++)
        scene->registers[i] = (uint64_t)context->uc_mcontext.gregs[places[i]];
    finish(scene, kind);
}

void scene_take_signal(const siginfo_t *info, const ucontext_t *context)
{
    if (!runtime.order.is_examined)
        return;
    struct scene *scene = &runtime.channel->scene;
    scene->signal = info->si_signo;
    scene->code = info->si_code;
    scene->address = (uintptr_t)info->si_addr;
    take_interrupted(SCENE_SIGNAL, context);
}

static void on_alarm(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    const ucontext_t *interrupted = context;
    const bool is_waiting = interrupted->uc_mcontext.gregs[REG_RAX] == -EINTR;
    if (!runtime.channel->tally.out_of_memory) /* Or that is the scene to keep. */
        take_interrupted(is_waiting ? SCENE_WAITING : SCENE_BUSY, interrupted);
    runtime_stop(STOP_TIME_LIMIT);
}

/* The timer and its signal are ones that the program is unlikely to use. */
void scene_begin_run(void)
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
        refusal_watch(&runtime.channel->scene.refusal);
}

uint64_t scene_watch_start(void)
{
    const uint64_t limit = runtime.order.branch_limit;
    return runtime.order.is_examined ? limit - 2 * (limit / WATCHED_SHARE) : UINT64_MAX;
}

/* Where a loop is cut is chance, and may be deep in a function that it calls. So this first looks
 * for the lowest branch of the outermost frame that takes any, and then waits for it to recur. */
void scene_watch_loop(uint64_t step, uint32_t branch, uintptr_t depth)
{
    const uint64_t limit = runtime.order.branch_limit;
    if (step >= limit - limit / WATCHED_SHARE) {
        if (step >= limit || (depth >= outermost.depth && branch == outermost.branch))
            scene_take(SCENE_LOOP);
    } else if (depth > outermost.depth || (depth == outermost.depth && branch < outermost.branch)) {
        outermost.depth = depth;
        outermost.branch = branch;
    }
}

void scene_add_report(const char *text)
{
    if (!runtime.order.is_examined)
        return;
    struct scene *scene = &runtime.channel->scene;
    while (*text && scene->report_size < sizeof scene->report)
        scene->report[scene->report_size++] = *text++;
}

void scene_explain(const char *message)
{
    if (!runtime.order.is_examined)
        return;
    struct scene *scene = &runtime.channel->scene;
    size_t length = 0;
    for (; message[length] && length + 1 < sizeof scene->message; length++)
        scene->message[length] = message[length];
    scene->message[length] = 0;
}
