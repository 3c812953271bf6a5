/* System calls that go past libc and errno, and memory of the runtime's own. */
#pragma once

#include "runtime/runtime.h"

#include <signal.h>
#include <sys/syscall.h>

enum { PAGE_BYTES = 4096 };
enum { STACK_GAP = 120 << 20 }; /* The kernel keeps at least this much free below the stack. */

/* What rt_sigaction takes. */
struct kernel_sigaction {
    uint64_t handler, flags, restorer, mask;
};

typedef void signal_handler(int signal, siginfo_t *info, void *context);

#pragma GCC visibility push(hidden)

/* Returns what the kernel does: a result, or minus an error number. */
int64_t kernel_call(int64_t number, uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e,
                    uint64_t f);
#define KERNEL(name, ...) KERNEL_PADDED(SYS_##name, __VA_ARGS__, 0, 0, 0, 0, 0, 0)
#define KERNEL_PADDED(number, a, b, c, d, e, f, ...)                                               \
    kernel_call(number, (uint64_t)(a), (uint64_t)(b), (uint64_t)(c), (uint64_t)(d), (uint64_t)(e), \
                (uint64_t)(f))

/* The address that the kernel sees kernel_call come from. */
extern const char kernel_call_site[];

_Noreturn void kernel_exit(int32_t status);
bool kernel_can_read(uint64_t address);
/* Sets a handler that runs on the alternate stack, with the signals of `mask` blocked. */
bool kernel_catch(int32_t signal, signal_handler *handler, uint64_t flags, uint64_t mask);
/* Reads as much of /proc/self/maps as fits, and returns how much that is. */
size_t kernel_list_mappings(char *text, size_t room);

/* The workspace is one mapping for the runtime's large arrays. A snapshot does not restore it, so
 * what lies there must not be relied on from run to run, not even to be zero. */
enum { WORKSPACE_SIZE = 576 << 20 };
void *kernel_workspace(size_t size);
uint64_t kernel_workspace_start(void);

#pragma GCC visibility pop

/* memcpy and memset, for where libc's must not be called. */
static inline void bytes_copy(void *to, const void *from, size_t size)
{
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
}

static inline void bytes_fill(void *to, uint8_t byte, size_t size)
{
    __asm__ volatile("rep stosb" : "+D"(to), "+c"(size) : "a"(byte) : "memory");
}

/* What follows `prefix` in `text`; NULL if that does not start with it. */
static inline const char *text_after(const char *text, const char *prefix)
{
    for (; *prefix; text++, prefix++)
        if (*text != *prefix)
            return NULL;
    return text;
}

static inline void bytes_clear(void *to, size_t size)
{
    bytes_fill(to, 0, size);
}
