/* The handlers are set once, before the first fork, so they cost a run nothing until it crashes.
 * Any run leaves a mark of the faulting instruction, which tells crashes apart at no cost. An
 * examined run leaves the whole crash context.
 *
 * A fault stands in the tally, however the run then ends, until the program recovers from it: its
 * handler returns, or jumps out. From a sanitizer's report there is no recovery. */
#include "runtime/fault.h"

#include "runtime/completeness.h"
#include "runtime/crash_context.h"
#include "runtime/failures.h"
#include "runtime/kernel.h"
#include "runtime/sanitizers.h"
#include "runtime/trap.h"

#include "runtime/rescue.h"
#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>

enum {
    FATAL = 1 << SIGILL | 1 << SIGTRAP | 1 << SIGABRT | 1 << SIGBUS | 1 << SIGFPE | 1 << SIGSEGV,
    OVERFLOW_REACH = 1 << 16,
    HANDLER_REACH = 1 << 20, /* How much stack a handler is taken to use at most. */
};

/* glibc exports these without a header. Any longjmp runs the cleanups of the frames that it leaves.
 */
EXPORT void _pthread_cleanup_push(struct _pthread_cleanup_buffer *buffer, void (*routine)(void *),
                                  void *argument);
EXPORT void _pthread_cleanup_pop(struct _pthread_cleanup_buffer *buffer, int execute);

/* Where glibc leaves its last words for a debugger: a failed assertion, or a ruined heap. */
EXPORT __attribute__((weak)) extern const struct abort_message {
    uint32_t size;
    char text[];
} * __abort_msg;

/* No machine has more, so a refusal beyond this is not our limit's doing. */
static const uint128 conceivable_size = (uint128)1 << 47;

static struct kernel_sigaction chosen[SIGSEGV + 1]; /* The program's own actions. */
static uintptr_t sanitizers_handler;                /* The one that it started with. */
static bool has_asked_too_much;
static bool is_final;  /* The run cannot recover from the fault in the tally... */
static bool is_placed; /* ...and where that happened is settled too. */
static _Thread_local uintptr_t handler_frame; /* Below it runs the program's handler; or 0. */

static bool is_watched(int32_t signal)
{
    return runtime.channel && (uint32_t)signal <= SIGSEGV && FATAL >> signal & 1;
}

static bool is_in_handler(uintptr_t sp)
{
    return handler_frame - sp < HANDLER_REACH;
}

static bool has_overflowed(const siginfo_t *info, const ucontext_t *context)
{
    const uint64_t sp = (uint64_t)context->uc_mcontext.gregs[REG_RSP];
    return info->si_signo == SIGSEGV && !kernel_can_read(sp - PAGE_BYTES) &&
           (uintptr_t)info->si_addr - sp + OVERFLOW_REACH < 2 * OVERFLOW_REACH;
}

/* Faults that will be told apart when they are examined must differ here, or only the first would
 * be. One instruction in libc serves many calls. */
static uint32_t site_of(const siginfo_t *info, const ucontext_t *context)
{
    if (has_overflowed(info, context))
        return 0;
    const uint32_t instruction = context->uc_mcontext.gregs[REG_RIP] & 0xfff;
    const bool is_null =
        info->si_code > 0 && info->si_code != SI_KERNEL && (uintptr_t)info->si_addr < PAGE_BYTES;
    return (uint32_t)__pathsmith_call.last_call << 13 | (uint32_t)is_null << 12 | instruction;
}

/* What a process does about its child's crash is no fault of its own. */
static bool may_note_fault(void)
{
    const uint32_t child = runtime.tracing ? runtime.channel->tally.faulty_child : 0;
    return runtime.tracing && (!child || child == KERNEL(getpid, 0));
}

static void set_fault(int32_t signal)
{
    runtime.channel->tally.fault_signal = (uint32_t)signal;
    runtime.channel->tally.faulty_child =
        signal && runtime.is_child ? (uint32_t)KERNEL(getpid, 0) : 0;
}

/* As a watchdog ends its child. */
static bool is_sent_to_child(const siginfo_t *info)
{
    return runtime.is_child && info->si_code <= 0 && info->si_pid != KERNEL(getpid, 0);
}

/* A handler that aborts, or raises its signal again, hides nothing: the first fault stands. An
 * allocation that failed inside libc shows only in errno. */
static void note(const siginfo_t *info, const ucontext_t *context)
{
    struct channel_tally *tally = &runtime.channel->tally;
    if (!may_note_fault() || tally->out_of_memory || is_placed || is_sent_to_child(info) ||
        is_in_handler((uintptr_t)context->uc_mcontext.gregs[REG_RSP]))
        return;
    completeness_note_fault(info->si_signo);
    is_placed = is_final;
    if (!is_final) {
        tally->out_of_memory = errno == ENOMEM && !has_asked_too_much && !failures_have_struck();
        set_fault(info->si_signo);
    }
    tally->fault_site = site_of(info, context);
    if (info->si_signo == SIGABRT && &__abort_msg && __abort_msg)
        crash_context_explain(__abort_msg->text);
    crash_context_capture_signal(info, context);
}

/* `outer` is the frame of a handler that is still running, or null. */
static void leave_handler(void *outer)
{
    handler_frame = (uintptr_t)outer;
    if (!outer && may_note_fault() && !is_final)
        set_fault(0);
}

/* For a handler that was left in some other way, as by setcontext. */
__attribute__((destructor)) static void check_handler_at_exit(void)
{
    if (handler_frame && !is_in_handler((uintptr_t)__builtin_frame_address(0)))
        leave_handler(NULL);
}

static void call_handler(signal_handler *handler, siginfo_t *info, ucontext_t *context)
{
    const bool is_nested = is_in_handler((uintptr_t)context->uc_mcontext.gregs[REG_RSP]);
    struct _pthread_cleanup_buffer cleanup;
    _pthread_cleanup_push(&cleanup, leave_handler, is_nested ? (void *)handler_frame : NULL);
    if (cleanup.__prev == &cleanup) /* setcontext has left the previous one behind. */
        cleanup.__prev = NULL;
    handler_frame = (uintptr_t)&cleanup;
    handler(info->si_signo, info, context);
    _pthread_cleanup_pop(&cleanup, true);
}

/* A parent might wait for ever for what its dead child was to do. */
static void end_run_with_child(void)
{
    const struct channel_tally *tally = &runtime.channel->tally;
    if (runtime.is_child && tally->faulty_child == KERNEL(getpid, 0))
        KERNEL(tgkill, tally->first_process, tally->first_process, SIGKILL);
}

/* NULL unless it has those words. */
static const char *text_from(const char *text, const char *words)
{
    while (*text && !text_after(text, words))
        text++;
    return *text ? text : NULL;
}

/* As in `p`, `p != NULL` and `status >= 0`. To compare two values is to state a property. */
static bool only_asks_for_success(const char *assertion)
{
    static const char *const comparisons[] = {"==", "!=", " <", " >"};
    static const char *const of_results[] = {"NULL", "nullptr", "void", "= 0",
                                             "> 0",  "-1",      "0 !=", "0 =="};
    bool compares = false, has_result = false;
    for (size_t i = 0; i < sizeof comparisons / sizeof *comparisons; i++)
        compares |= text_from(assertion, comparisons[i]) != NULL;
    for (size_t i = 0; i < sizeof of_results / sizeof *of_results; i++)
        has_result |= text_from(assertion, of_results[i]) != NULL;
    return !compares || has_result;
}

/* An abort that has a sanitizer's words, a check's or those of glibc's heap, is not. */
static bool is_policy(int32_t signal)
{
    const char *message = &__abort_msg && __abort_msg ? __abort_msg->text : NULL;
    const char *assertion = message ? text_from(message, "Assertion `") : NULL;
    return signal == SIGABRT && !is_final && !runtime.channel->tally.fault_signal &&
           (!message || assertion) &&
           failures_explain_ending(!message                           ? ENDING_REACH
                                   : only_asks_for_success(assertion) ? ASSERTION_REACH
                                                                      : 1);
}

static void on_fault(int signal, siginfo_t *info, void *context)
{
    const struct kernel_sigaction action = chosen[signal];
    const bool has_room = action.flags & SA_ONSTACK || !has_overflowed(info, context);
    if (signal != SIGABRT && action.handler == sanitizers_handler && !is_final &&
        !has_overflowed(info, context) &&
        rescue_from_signal(signal, site_of(info, context), context))
        return;
    if (is_policy(signal))
        kernel_exit(GAVE_UP_STATUS);
    note(info, context);
    if (action.handler == (uintptr_t)SIG_DFL || !has_room) {
        end_run_with_child();
        KERNEL(rt_sigaction, signal, &(struct kernel_sigaction){0}, 0, sizeof action.mask);
        KERNEL(tgkill, KERNEL(getpid, 0), KERNEL(gettid, 0), signal);
        return;
    }
    if (action.flags & SA_RESETHAND)
        chosen[signal].handler = (uintptr_t)SIG_DFL;
    call_handler((signal_handler *)action.handler, info, context);
}

static struct kernel_sigaction current_action(int32_t signal)
{
    struct kernel_sigaction action = {0};
    KERNEL(rt_sigaction, signal, 0, &action, sizeof action.mask);
    return action;
}

void fault_release(int32_t signal)
{
    if (is_watched(signal) && current_action(signal).handler == (uintptr_t)on_fault)
        KERNEL(rt_sigaction, signal, &chosen[signal], 0, sizeof chosen->mask);
}

void fault_claim(int32_t signal)
{
    if (!is_watched(signal))
        return;
    const struct kernel_sigaction action = current_action(signal);
    if (action.handler == (uintptr_t)SIG_IGN || action.handler == (uintptr_t)on_fault)
        return;
    chosen[signal] = action;
    kernel_catch(signal, on_fault, action.flags & (SA_NODEFER | SA_RESTART), action.mask);
}

void fault_setup(void)
{
    runtime.channel->sanitizer = sanitizers_identify();
    trap_claim_stack();
    for (int32_t signal = 1; signal <= SIGSEGV; signal++)
        fault_claim(signal);
    sanitizers_handler = chosen[SIGSEGV].handler;
}

void fault_setup_child(void)
{
    const uint64_t faults = (FATAL & ~(1 << SIGABRT)) >> 1;
    KERNEL(rt_sigprocmask, SIG_UNBLOCK, &faults, 0, sizeof faults);
}

void fault_setup_thread(void)
{
    enum { SIZE = 64 << 10 };
    if (!runtime.order.is_examined || sanitizers_have_heap())
        return;
    const int64_t stack =
        KERNEL(mmap, 0, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (stack > 0)
        KERNEL(sigaltstack, (&(stack_t){.ss_sp = (void *)stack, .ss_size = SIZE}), 0);
}

void fault_note_refusal(uint128 size, uint32_t site)
{
    const bool is_too_much = size >= conceivable_size && !sanitizers_forbid_refusal();
    has_asked_too_much |= is_too_much;
    if (!runtime.tracing || runtime.channel->tally.out_of_memory)
        return;
    if (runtime.order.is_examined)
        runtime.channel->crash.refused_size = (uint64_t)MIN(size, UINT64_MAX);
    if (is_too_much)
        return;
    rescue_from_refusal(site);
    runtime.channel->tally.out_of_memory = true;
    runtime.channel->tally.fault_site = site;
    crash_context_capture(CRASH_ALLOCATION);
}

static bool is_handling_fault(void)
{
    return is_in_handler((uintptr_t)__builtin_frame_address(0));
}

void fault_note_breach(enum breach breach)
{
    if (!may_note_fault() || is_final || is_handling_fault())
        return;
    is_final = true;
    set_fault(SIGABRT);
    if (runtime.order.is_examined)
        runtime.channel->crash.breach = breach;
}

void fault_note_check(const char *message)
{
    is_final = may_note_fault();
    if (is_final)
        set_fault(SIGABRT);
    crash_context_explain(message);
}

/* The sanitizers pass all that they print to a function of this name, if there is one. They report
 * a fatal signal too, from a handler, and that has been noted already. */
EXPORT void __sanitizer_on_print(const char *text);
void __sanitizer_on_print(const char *text)
{
    static uint32_t site;
    static bool is_own_fault;
    crash_context_add_report(text);
    if (!may_note_fault() || !sanitizers_hear(text, &site))
        return;
    struct channel_tally *tally = &runtime.channel->tally;
    if (!is_final && !tally->out_of_memory && !is_handling_fault()) {
        is_own_fault = true;
        completeness_note_fault(SIGABRT);
        set_fault(SIGABRT);
        crash_context_capture(CRASH_REPORT);
    }
    is_final = is_placed = true;
    if (is_own_fault)
        tally->fault_site = site + (uint32_t)__pathsmith_call.last_call;
}
