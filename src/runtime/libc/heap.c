/* Allocation. In a traced run each block is an object, and one that moves takes its shadows along.
 * One that our limit refuses is noted. */
#include "runtime/libc/heap.h"

#include "runtime/failures.h"
#include "runtime/fault.h"
#include "runtime/kernel.h"
#include "runtime/memory/interposer.h"
#include "runtime/sanitizers.h"

#include "runtime/rescue.h"
#include <errno.h>
#include <malloc.h>
#include <stdlib.h>

/* A run that is examined while it is symbolic has wider redzones, so that its blocks lie otherwise.
 * What only hit a neighbour by chance then does not. */
enum { REDZONE = 16, WIDE_REDZONE = 80 };
enum { LARGEST_MOVED = 4096 }; /* realloc always moves so small a block, and so shows stale uses. */

enum { POISONED_A_CALL = 1024 }; /* A sanitizer takes as long over so many bytes as over a call. */

/* new, new[], and delete and delete[] without and with a size. */
#define OF_CXX EXPORT __attribute__((weak))
OF_CXX void *_Znwm(size_t size);
OF_CXX void *_Znam(size_t size);
OF_CXX void _ZdlPv(void *block);
OF_CXX void _ZdaPv(void *block);
OF_CXX void _ZdlPvm(void *block, size_t size);
OF_CXX void _ZdaPvm(void *block, size_t size);
OF_CXX void _ZSt17__throw_bad_allocv(void);

static bool is_libcs, is_new_from_malloc;

static bool is_watched(void)
{
    return runtime.tracing && __pathsmith_is_traced;
}

static uint32_t redzone(void)
{
    if (heap_watch != HEAP_GUARDED || !runtime.tracing)
        return 0;
    return runtime.order.stays_symbolic ? WIDE_REDZONE : REDZONE;
}

static size_t padded(uint128 size)
{
    return size > PTRDIFF_MAX ? SIZE_MAX : (size_t)size + redzone();
}

bool __pathsmith_block_goes(void *block)
{
    struct object *object = block && is_watched() ? heap_objects_find(block) : NULL;
    if (object && object->is_freed)
        return checks_free((uint32_t)__pathsmith_call.last_call, block);
    if (object)
        heap_objects_remove(object);
    return true;
}

static void on_sanitizers_malloc(const volatile void *block, size_t size)
{
    (void)block, (void)size;
    runtime.channel->tally.unfreed++;
}

static void on_sanitizers_free(const volatile void *block)
{
    runtime.channel->tally.unfreed--;
    __pathsmith_block_goes((void *)block);
}

void heap_setup(void)
{
    heap_objects_setup();
    is_libcs = __pathsmith_interposes && __pathsmith_interposes();
    is_new_from_malloc = is_libcs && __pathsmith_has_library_new();
    if (sanitizers_have_heap()) {
        __sanitizer_install_malloc_and_free_hooks(on_sanitizers_malloc, on_sanitizers_free);
        heap_watch = HEAP_TRACKED;
    } else if (__pathsmith_is_traced && runtime.setup.checks_memory && is_libcs) {
        heap_watch = HEAP_GUARDED;
    }
}

bool heap_is_ordinary(void)
{
    return is_libcs || sanitizers_have_heap();
}

static void count_megabytes(uint32_t more)
{
    const uint32_t total = runtime.channel->tally.megabytes += more;
    if (runtime.order.megabyte_budget && total > runtime.order.megabyte_budget)
        runtime_stop(STOP_COSTLY);
}

/* The kernel cannot limit a process whose heap is a sanitizer's. Its count is slow to read, so that
 * is done once a megabyte. */
static bool is_over_limit(uint128 size)
{
    static uint128 uncounted;
    if (!runtime.tracing || (uncounted += size) < 1 << 20)
        return false;
    if (uncounted <= runtime.setup.memory_limit)
        count_megabytes((uint32_t)(uncounted >> 20));
    if (!sanitizers_have_heap()) {
        uncounted = 0;
        rescue_from_request(size <= runtime.setup.memory_limit ? (uint64_t)size : 0);
        return false;
    }
    if (__sanitizer_get_current_allocated_bytes() + size <= runtime.setup.memory_limit) {
        uncounted = 0;
        rescue_from_request((uint64_t)size);
        return false;
    }
    errno = ENOMEM;
    return true;
}

/* What the program asks for. A product may not fit into its term. */
struct request_size {
    uint128 bytes;
    struct term term;
};

static struct request_size size_at(const struct call *call, uint32_t index, size_t size)
{
    /* Nothing here says whether another size would be granted. */
    const struct term term =
        term_checked(call->has_shadows ? (expr_id)__pathsmith_call.arguments[index] : 0, 64, size);
    return (struct request_size){size, term};
}

static struct request_size product_at(const struct call *call, uint32_t index, size_t count,
                                      size_t size)
{
    const struct term a = size_at(call, index, count).term, b = size_at(call, index + 1, size).term;
    return (struct request_size){(uint128)count * size,
                                 term_apply_binary(OP_MUL, 0, a, b, count * size)};
}

/* Of a fast body's calls only these are counted, as they cost the most. A block loses its old
 * shadows here, but for the first `kept`, and not in free, which is not told its size. */
static void *noted(const struct call *call, void *block, struct request_size size, size_t kept)
{
    if (runtime.setup.is_fast)
        runtime.channel->tally.calls +=
            1 + (uint32_t)(block && sanitizers_have_heap() ? size.bytes / POISONED_A_CALL : 0);
    if (block && is_watched()) {
        heap_objects_add(block, size.term, redzone(), call->frame);
        shadow_clear((uintptr_t)block + kept, size.term.value - kept);
    } else if (!block && size.bytes) {
        fault_note_refusal(size.bytes, call->site);
    }
    return block;
}

// NOLINTBEGIN(clang-analyzer-optin.portability.UnixAPI): a program may ask for no bytes.
static void *allocate(const struct call *call, struct request_size size)
{
    return noted(call, is_over_limit(size.bytes) ? NULL : malloc(padded(size.bytes)), size, 0);
}

MODEL(void *, malloc, (size_t size))
{
    const struct call call = ENTER(malloc);
    if (failures_refuse(FALLIBLE_malloc, size, call.frame))
        return NULL;
    return allocate(&call, size_at(&call, 0, size));
}

MODEL(void *, calloc, (size_t count, size_t size))
{
    const struct call call = ENTER(calloc);
    if (failures_refuse(FALLIBLE_calloc, count && size, call.frame))
        return NULL;
    const struct request_size total = product_at(&call, 0, count, size);
    if (is_over_limit(total.bytes))
        return noted(&call, NULL, total, 0);
    return noted(&call, redzone() ? calloc(1, padded(total.bytes)) : calloc(count, size), total, 0);
}
// NOLINTEND(clang-analyzer-optin.portability.UnixAPI)

static void release(const struct call *call, void *block)
{
    if (!block || !is_watched()) {
        free(block);
        return;
    }
    struct object *object = heap_objects_find(block);
    if ((!object || object->is_freed) && !checks_free(call->site, block))
        return;
    if (object && heap_objects_quarantine(object, call->frame)) {
        while ((block = heap_objects_release()))
            free(block);
        return;
    }
    if (object)
        heap_objects_remove(object);
    free(block);
}

MODEL(void, free, (void *block))
{
    const struct call call = ENTER(free);
    release(&call, block);
}

static void *move(const struct call *call, void *block, size_t kept, struct request_size size)
{
    void *moved = allocate(call, size);
    if (moved) {
        bytes_copy(moved, block, kept);
        shadow_copy((uintptr_t)moved, (uintptr_t)block, kept);
        release(call, block);
    }
    return moved;
}

static void *resize(const struct call *call, void *block, struct request_size size)
{
    struct object *object = block && is_watched() ? heap_objects_find(block) : NULL;
    const size_t old_size = object                     ? object->size
                            : runtime.tracing && block ? malloc_usable_size(block)
                                                       : 0;
    const size_t kept = (size_t)MIN(old_size, size.bytes);
    if (object && redzone() && size.bytes && (old_size <= LARGEST_MOVED || object->is_freed))
        return move(call, block, kept, size);
    if (size.bytes > old_size && is_over_limit(size.bytes - old_size))
        return noted(call, NULL, size, 0);
    if (object && heap_watch == HEAP_LISTED)
        heap_objects_remove(object);
    /* Volatile, to say that only the number is used once the block has gone. */
    const volatile uintptr_t old = (uintptr_t)block;
    // NOLINTNEXTLINE(clang-analyzer-optin.portability.UnixAPI): the size is the program's.
    void *resized = realloc(block, size.bytes || !block ? padded(size.bytes) : 0);
    if (resized && (uintptr_t)resized != old && is_watched())
        shadow_copy((uintptr_t)resized, old, kept);
    return noted(call, resized, size, kept);
}

MODEL(void *, realloc, (void *block, size_t size))
{
    const struct call call = ENTER(realloc);
    if (failures_refuse(FALLIBLE_realloc, size, call.frame))
        return NULL;
    return resize(&call, block, size_at(&call, 1, size));
}

MODEL(void *, reallocarray, (void *block, size_t count, size_t size))
{
    const struct call call = ENTER(reallocarray);
    if (failures_refuse(FALLIBLE_reallocarray, count && size, call.frame))
        return NULL;
    const struct request_size total = product_at(&call, 1, count, size);
    return total.bytes > SIZE_MAX ? noted(&call, reallocarray(block, count, size), total, 0)
                                  : resize(&call, block, total);
}

MODEL(void *, aligned_alloc, (size_t alignment, size_t size))
{
    const struct call call = ENTER(aligned_alloc);
    if (failures_refuse(FALLIBLE_aligned_alloc, size, call.frame))
        return NULL;
    void *block = is_over_limit(size) ? NULL : aligned_alloc(alignment, padded(size));
    return block || errno == ENOMEM ? noted(&call, block, size_at(&call, 1, size), 0) : NULL;
}

MODEL(int, posix_memalign, (void **block, size_t alignment, size_t size))
{
    const struct call call = ENTER(posix_memalign);
    if (failures_refuse(FALLIBLE_posix_memalign, size, call.frame))
        return ENOMEM;
    const int failure =
        is_over_limit(size) ? ENOMEM : posix_memalign(block, alignment, padded(size));
    if (!failure || failure == ENOMEM)
        noted(&call, failure ? NULL : *block, size_at(&call, 2, size), 0);
    return failure;
}

/* C++ */

/* Only where the operators are the library's own may their blocks go to free. */
static bool guards_new(void)
{
    return redzone() && is_new_from_malloc;
}

/* A program of C has none, though it may load a library that needs one. A refusal throws. */
static void *make(const struct call *call, size_t size, void *(*operator_new)(size_t))
{
    const struct request_size asked = size_at(call, 0, size);
    void *block = guards_new() || !operator_new ? allocate(call, asked) : NULL;
    if (block || !operator_new)
        return block;
    if (is_over_limit(size))
        noted(call, NULL, asked, 0);
    block = operator_new(size);
    return sanitizers_have_heap() || runtime.setup.is_fast ? noted(call, block, asked, 0) : block;
}

#define NEW(name)                                                                           \
    MODEL(void *, name, (size_t size))                                                      \
    {                                                                                       \
        const struct call call = ENTER(name);                                               \
        if (_ZSt17__throw_bad_allocv && failures_refuse(FALLIBLE_##name, size, call.frame)) \
            _ZSt17__throw_bad_allocv();                                                     \
        return make(&call, size, name);                                                     \
    }

#define DELETE(name, parameters, arguments)   \
    MODEL(void, name, parameters)             \
    {                                         \
        const struct call call = ENTER(name); \
        if (guards_new() || !(name))          \
            release(&call, block);            \
        else                                  \
            name arguments;                   \
    }

NEW(_Znwm)
NEW(_Znam)
DELETE(_ZdlPv, (void *block), (block))
DELETE(_ZdaPv, (void *block), (block))
DELETE(_ZdlPvm, (void *block, size_t size), (block, size))
DELETE(_ZdaPvm, (void *block, size_t size), (block, size))

/* What is usable must not reach into the redzone. */
MODEL(size_t, malloc_usable_size, (void *block))
{
    ENTER(malloc_usable_size);
    const struct object *object = block && redzone() ? heap_objects_find(block) : NULL;
    notices_unfollowed("malloc_usable_size", 0);
    return object ? object->size : malloc_usable_size(block);
}
