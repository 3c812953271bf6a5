#include "runtime/budget.h"

#include "runtime/kernel.h"

#include "runtime/sanitizers.h"
#include <fcntl.h>
#include <sys/resource.h>

/* Traced frames are mostly two to four times as large as gcc's. */
enum { STACK_FACTOR = 8 };
/* Arrays are padded once one in this many parts of the ordinary stack is in use. */
enum { UNPADDED_PART = 4 };

static bool is_on;
static uint64_t initial_bytes;
static uint64_t plain_stack_end; /* Where the main stack would end, had we not raised its limit. */
static uint64_t stack_end, padding_start; /* Where it does end; below which arrays are padded. */
static uint64_t padding_factor;

/* The sixth number is the pages of private, writable memory. */
static uint64_t data_bytes(void)
{
    char text[160] = {0};
    const int64_t fd = KERNEL(open, "/proc/self/statm", O_RDONLY);
    KERNEL(read, fd, text, sizeof text - 1);
    KERNEL(close, fd);
    uint64_t pages = 0;
    for (uint32_t i = 0, field = 1; text[i]; i++) {
        if (text[i] == ' ')
            field++;
        else if (field == 6)
            pages = 10 * pages + (uint64_t)(text[i] - '0');
    }
    return pages * PAGE_BYTES;
}

static uint64_t limit_of(int32_t resource)
{
    struct rlimit limit = {0};
    KERNEL(prlimit64, 0, resource, 0, &limit);
    return limit.rlim_cur;
}

static void set_limit(int32_t resource, uint64_t bytes)
{
    struct rlimit limit = {0};
    KERNEL(prlimit64, 0, resource, 0, &limit);
    limit.rlim_cur = MIN(bytes, limit.rlim_max);
    KERNEL(prlimit64, 0, resource, &limit, 0);
}

static void raise_limit(int32_t resource, uint64_t bytes)
{
    const uint64_t old = limit_of(resource);
    if (old + bytes > old)
        set_limit(resource, old + bytes);
}

/* glibc has read the limit by now, so the size that threads get by default stays as it was. */
void budget_setup(void)
{
    is_on = __pathsmith_is_traced;
    const uint64_t measured = data_bytes(), stack = limit_of(RLIMIT_STACK);
    initial_bytes = MAX(measured, WORKSPACE_SIZE);
    if (!is_on || stack >= STACK_GAP)
        return;
    set_limit(RLIMIT_STACK, MIN(STACK_FACTOR * stack, STACK_GAP));
    plain_stack_end = ((uintptr_t)&stack - stack) & -(uint64_t)PAGE_BYTES;
    stack_end = (uintptr_t)&stack - limit_of(RLIMIT_STACK);
    padding_start = (uintptr_t)&stack - stack / UNPADDED_PART;
    padding_factor = limit_of(RLIMIT_STACK) / stack - 1;
}

/* An array is no larger in our frames than in an ordinary build's, so the larger stack would hide
 * that it overflows that one. Padding makes it take the same share of either. It reaches no further
 * than just past the end, where nothing is mapped. Other stacks lie below that, and get none. */
uint64_t __pathsmith_stack_padding(uint64_t size)
{
    const uint64_t here = (uintptr_t)__builtin_frame_address(0);
    if (here >= padding_start || here < stack_end)
        return 1;
    return 1 + MIN(padding_factor * size, here - stack_end + PAGE_BYTES);
}

/* The stack's mapping does not shrink, and mincore fails where nothing is mapped. */
bool budget_has_outgrown_stack(void)
{
    return plain_stack_end && KERNEL(mincore, plain_stack_end, 1, &(uint8_t){0}) == 0;
}

/* A sanitizer maps terabytes, so under it the models of the heap keep the limit. */
void budget_limit_memory(uint64_t bytes)
{
    if (!sanitizers_have_heap() && bytes)
        set_limit(RLIMIT_DATA, initial_bytes + bytes);
}

const pthread_attr_t *budget_for_thread(const pthread_attr_t *asked, pthread_attr_t *room)
{
    if (!is_on)
        return asked;
    if (asked)
        bytes_copy(room, asked, sizeof *room);
    else
        pthread_getattr_default_np(room);
    /* glibc keeps the top of a stack that the program has given, and 0 if there is none. */
    void *bottom;
    size_t given, size;
    pthread_attr_getstack(room, &bottom, &given);
    pthread_attr_getstacksize(room, &size);
    if ((uintptr_t)bottom + given != 0)
        return asked;
    const size_t extra = (STACK_FACTOR - 1) * MIN(size, STACK_GAP);
    pthread_attr_setstacksize(room, size + extra);
    raise_limit(RLIMIT_DATA, extra);
    return room;
}
