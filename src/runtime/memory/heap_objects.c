#include "runtime/memory/heap_objects.h"

#include "runtime/kernel.h"
#include "runtime/notices.h"

/* The quarantine is small, since each page that a run has touched must be restored. */
enum { QUARANTINE_BYTES = 256 << 10, LARGEST_KEPT = QUARANTINE_BYTES / 2, BLOCK_OVERHEAD = 32 };
enum { ORIGIN_DEPTH = 3 }; /* Enough to look past most wrappers of malloc. */

enum heap_watch heap_watch;

static struct registry *const heap = &objects_of[REGION_HEAP];
static struct history *histories; /* By number. */
static uint32_t first_unused;
static bool is_locked;

static struct {
    uint32_t oldest, newest;
    uint64_t bytes;
} quarantine;

void heap_objects_setup(void)
{
    objects_setup();
    histories = kernel_workspace((MAX_OBJECTS + 1) * sizeof *histories);
}

static void lock(void)
{
    while (!__libc_single_threaded && __atomic_test_and_set(&is_locked, __ATOMIC_ACQUIRE))
        KERNEL(sched_yield, 0);
}

static void unlock(void)
{
    __atomic_clear(&is_locked, __ATOMIC_RELEASE);
}

static uint64_t origin_of(const void *frame)
{
    uint64_t addresses[ORIGIN_DEPTH], origin = 0;
    objects_walk_frames(addresses, ORIGIN_DEPTH, frame);
    for (uint32_t i = 0; i < ORIGIN_DEPTH; i++)
        origin = origin * 0x9e3779b1 + addresses[i] % PAGE_BYTES;
    return origin;
}

/* 0 if all are taken. */
static uint32_t take_number(void)
{
    const uint32_t number = first_unused;
    if (!number)
        return heap->count < MAX_OBJECTS ? heap->count + 1 : 0;
    first_unused = heap->objects[number].next;
    return number;
}

struct object *heap_objects_add(const void *block, struct term size, uint32_t redzone,
                                const void *frame)
{
    const bool is_guarded = heap_watch == HEAP_GUARDED;
    lock();
    const uint32_t number = take_number();
    if (number)
        objects_enter(number, &(struct object){(uintptr_t)block, size.value,
                                               .origin = is_guarded ? 0 : origin_of(frame),
                                               .size_expr = size.expr, .region = REGION_HEAP,
                                               .before = is_guarded ? MALLOC_WORD : 0,
                                               .after = is_guarded ? (uint8_t)redzone : 0});
    unlock();
    if (!number || heap_watch == HEAP_LISTED)
        notices_unfollowed("the bounds of a heap block", 0);
    if (number && runtime.order.is_examined) {
        objects_walk_frames(histories[number].allocated, HISTORY_DEPTH, frame);
        histories[number].freed[0] = 0;
    }
    return number ? &heap->objects[number] : NULL;
}

struct object *heap_objects_find(const void *block)
{
    struct object *object = objects_find((uintptr_t)block);
    return object && object->start == (uintptr_t)block && object->region == REGION_HEAP ? object
                                                                                        : NULL;
}

void heap_objects_remove(struct object *object)
{
    lock();
    objects_forget(object);
    object->next = first_unused;
    first_unused = object_number(object);
    unlock();
}

bool heap_objects_quarantine(struct object *object, const void *frame)
{
    const uint32_t number = object_number(object);
    if (heap_watch != HEAP_GUARDED || object->size > LARGEST_KEPT)
        return false;
    if (runtime.order.is_examined)
        objects_walk_frames(histories[number].freed, HISTORY_DEPTH, frame);
    lock();
    objects_mark_freed(object);
    object->next = 0;
    *(quarantine.oldest ? &heap->objects[quarantine.newest].next : &quarantine.oldest) = number;
    quarantine.newest = number;
    quarantine.bytes += object->size + BLOCK_OVERHEAD;
    unlock();
    return true;
}

void *heap_objects_release(void)
{
    lock();
    struct object *object =
        quarantine.bytes > QUARANTINE_BYTES ? &heap->objects[quarantine.oldest] : NULL;
    if (object) {
        quarantine.oldest = object->next;
        quarantine.bytes -= object->size + BLOCK_OVERHEAD;
    }
    unlock();
    void *block = object ? (void *)object->start : NULL;
    if (object)
        heap_objects_remove(object);
    return block;
}

const struct history *heap_objects_history(const struct object *object)
{
    return &histories[object_number(object)];
}
