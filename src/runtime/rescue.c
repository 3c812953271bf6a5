#include "runtime/rescue.h"

#include "protocol/hooks.h"
#include "protocol/sanitizers.h"
#include "runtime/sanitizers.h"

#include <malloc.h>
#include <signal.h>

#pragma weak mallinfo2 /* So that it brings no second allocator into a static program. */

OF_SANITIZER void __asan_handle_no_return(void);
OF_SANITIZER void *__asan_region_is_poisoned(uintptr_t start, size_t size);
OF_SANITIZER void __asan_get_shadow_mapping(size_t *scale, size_t *offset);

enum { MOST_HELD_BYTES = 64 << 20, RED_ZONE = 128, LONGEST_ACCESS = 64 };

/* A larger request goes on with a chance that keeps its mean cost to that of this size. With no
 * sanitizer to see a fault in it, the chance falls by the square. */
enum { CHEAP_SANITIZED_BYTES = 2 << 20, CHEAP_BYTES = 16 << 20 };

static struct batch_run *current;
static bool is_watching __attribute__((used)); /* Whether that may be abandoned at a crash. */
static void *landing[5];

static bool is_allowed(enum abandonment abandonment)
{
    return current && runtime.order.abandons >> abandonment & 1 &&
           (__asan_init || (abandonment == ABANDONED_COSTLY && mallinfo2));
}

static uint64_t held_bytes(void)
{
    if (__asan_init)
        return __sanitizer_get_current_allocated_bytes();
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

bool rescue_call(batch_call *call, struct batch_run *run)
{
    if (__builtin_setjmp(landing))
        return true;
    current = __asan_init || !sanitizers_have_heap() ? run : NULL;
    is_watching = is_allowed(ABANDONED_CRASH);
    const bool is_called = call(runtime.channel->input + run->offset, run->size);
    current = NULL;
    is_watching = false;
    return is_called;
}

static _Noreturn void leave(void)
{
    current = NULL;
    is_watching = false;
    if (__asan_init)
        __asan_handle_no_return();
    __builtin_longjmp(landing, 1);
}

static bool note(enum abandonment abandonment, int32_t signal, uint32_t site)
{
    if (!is_allowed(abandonment) || !runtime.tracing || runtime.is_child ||
        !__libc_single_threaded || runtime.channel->tally.out_of_memory ||
        held_bytes() > MOST_HELD_BYTES)
        return false;
    current->abandonment = abandonment;
    current->fault_signal = (uint32_t)signal;
    current->fault_site = site;
    return true;
}

void rescue_from_refusal(uint32_t site)
{
    if (note(ABANDONED_MEMORY, 0, site))
        leave();
}

void rescue_from_request(uint64_t size)
{
    static uint64_t requests;
    const uint64_t cheap = __asan_init ? CHEAP_SANITIZED_BYTES : CHEAP_BYTES;
    if (size <= cheap)
        return;
    const uint64_t draw = (runtime.order.random_seed + ++requests) * 0x9e3779b97f4a7c15 >> 16;
    if (draw % size > (__asan_init ? cheap : cheap / (size / cheap)) &&
        note(ABANDONED_COSTLY, 0, 0))
        leave();
}

bool rescue_from_signal(int32_t signal, uint32_t site, ucontext_t *context)
{
    greg_t *registers = context->uc_mcontext.gregs;
    if (!note(ABANDONED_CRASH, signal, site))
        return false;
    registers[REG_RSP] = ((registers[REG_RSP] - RED_ZONE) & -16) - 8;
    registers[REG_RIP] = (greg_t)leave;
    return true;
}

/* The kind of poison tells an overflow from a use after free. The first byte after a block may
 * share its shadow with the block's last. */
static void leave_if_poisoned(uintptr_t start, size_t size, uintptr_t caller)
{
    const uintptr_t bad = (uintptr_t)__asan_region_is_poisoned(start, size);
    size_t scale, offset;
    if (!bad)
        return;
    __asan_get_shadow_mapping(&scale, &offset);
    const int8_t *shadow = (const int8_t *)((bad >> scale) + offset);
    if (note(ABANDONED_CRASH, SIGABRT, (uint32_t)caller << 8 | (uint8_t)shadow[*shadow > 0]))
        leave();
}

/* Each gets the arguments of one of AddressSanitizer's functions, and then its caller. */

__attribute__((used)) static void on_report(uintptr_t at, size_t size, size_t unused,
                                            uintptr_t caller)
{
    (void)size, (void)unused;
    leave_if_poisoned(at, LONGEST_ACCESS, caller);
}

__attribute__((used)) static void on_fill(uintptr_t to, size_t byte, size_t size, uintptr_t caller)
{
    (void)byte;
    if (to + size < to && note(ABANDONED_CRASH, SIGABRT, (uint32_t)caller << 8))
        leave();
    if (to + size > to)
        leave_if_poisoned(to, size, caller);
}

__attribute__((used)) static void on_copy(uintptr_t to, uintptr_t from, size_t size,
                                          uintptr_t caller)
{
    const bool overlaps = to != from && to - from + size < 2 * size;
    on_fill(from, 0, size, caller + 2 * overlaps);
    on_fill(to, 0, size, caller + 1);
}

/* Each ends with a jump, so that AddressSanitizer's reports have the program as their caller. */
#define X(name, check)                                                                 \
    ".weak __asan_" #name "\n"                                                         \
    ".globl " HOOK_PREFIX "asan_" #name "\n"                                           \
    ".type " HOOK_PREFIX "asan_" #name ", @function\n" HOOK_PREFIX "asan_" #name ":\n" \
    "    cmpb $0, is_watching(%rip)\n"                                                 \
    "    je 1f\n"                                                                      \
    "    mov (%rsp), %rcx; push %rdi; push %rsi; push %rdx\n"                          \
    "    call on_" #check "\n"                                                         \
    "    pop %rdx; pop %rsi; pop %rdi\n"                                               \
    "1:  jmp *__asan_" #name "@GOTPCREL(%rip)\n"
__asm__(".pushsection .text\n" ASAN_FUNCTIONS(X) ".popsection\n");
#undef X
