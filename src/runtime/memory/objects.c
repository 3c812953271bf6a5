/* A region has a table of slots for each of several levels, whose granules grow sixteenfold. An
 * object goes to the level at which it has few granules, and writes its number into the slot of
 * each that begins inside it. So an address is found by the slot of its granule, or of the next.
 *
 * Slots are never cleared, and far addresses share them: one counts only if its object agrees. */
#include "runtime/memory/objects.h"

#include "runtime/filter.h"
#include "runtime/kernel.h"

enum { LEVELS = 5, FINEST_BITS = 3, LEVEL_BITS = 4, SLOTS = 1 << 19 };
enum { WATCHED_START = 256 }; /* Of an object of symbolic size, where its accesses are tested. */

struct registry objects_of[REGION_COUNT];
uint64_t objects_sized_start, objects_sized_length;

static uint64_t globals_start = UINT64_MAX, globals_end;

void objects_setup(void)
{
    for (struct registry *each = objects_of; each < objects_of + REGION_COUNT && !each->slots;
         each++) {
        each->objects = kernel_workspace((MAX_OBJECTS + 1) * sizeof *each->objects);
        each->slots = kernel_workspace(LEVELS * SLOTS * sizeof *each->slots);
    }
}

bool objects_is_on_stack(uint64_t address)
{
    return (uintptr_t)__libc_stack_end - address < STACK_GAP;
}

/* Code without frame pointers leaves anything in their place, so only the main stack is walked. */
void objects_walk_frames(uint64_t *callers, uint32_t count, const uint64_t *frame)
{
    for (uint32_t i = 0; i < count; i++) {
        callers[i] = frame ? frame[1] : 0;
        const bool goes_on = frame && objects_is_on_stack((uintptr_t)frame) &&
                             frame[0] > (uintptr_t)frame && objects_is_on_stack(frame[0]);
        frame = goes_on ? (const uint64_t *)frame[0] : NULL;
    }
}

static uint32_t shift_of(uint32_t level)
{
    return FINEST_BITS + LEVEL_BITS * level;
}

static uint32_t *slot_of(const struct registry *registry, uint32_t level, uint64_t granule)
{
    return &registry->slots[level * SLOTS + granule % SLOTS];
}

static void fill_slots(struct registry *registry, uint32_t number, uint64_t start, uint64_t end)
{
    uint32_t level = 0;
    while (level + 1 < LEVELS && (end - start) >> shift_of(level + 1))
        level++;
    const uint32_t shift = shift_of(level);
    registry->levels |= 1u << level;
    for (uint64_t granule = ((start - 1) >> shift) + 1; granule << shift < end; granule++)
        *slot_of(registry, level, granule) = number;
}

static void poison_redzones(const struct object *object, int64_t change)
{
    filter_poison(object->start - object->before, object->before, change);
    filter_poison(object->start + object->size, object->after, change);
}

static void note_symbolic_size(const struct object *object)
{
    const uint64_t end =
        MAX(object->start + object->size, objects_sized_start + objects_sized_length);
    objects_sized_start =
        objects_sized_length ? MIN(objects_sized_start, object->start) : object->start;
    objects_sized_length = end - objects_sized_start;
    filter_watch(object->start, MIN(object->size, WATCHED_START));
}

void objects_enter(uint32_t number, const struct object *object)
{
    struct registry *registry = &objects_of[object->region];
    const uint64_t end = object->start + object->size + object->after;
    registry->objects[number] = *object;
    registry->count = MAX(registry->count, number);
    fill_slots(registry, number, object->start - object->before, end);
    poison_redzones(object, 1);
    if (object->size_expr)
        note_symbolic_size(object);
    if (object->region == REGION_GLOBAL) {
        globals_start = MIN(globals_start, object->start);
        globals_end = MAX(globals_end, end);
    }
}

void objects_mark_freed(struct object *object)
{
    object->is_freed = true;
    filter_poison(object->start, object->size, 1);
}

void objects_forget(struct object *object)
{
    poison_redzones(object, -1);
    if (object->is_freed)
        filter_poison(object->start, object->size, -1);
    object->start = object->size = object->before = object->after = 0;
}

static inline struct object *if_at(const struct registry *registry, uint32_t number,
                                   uint64_t address)
{
    struct object *object = &registry->objects[number];
    return number - 1 < registry->count && address - object->start + object->before <
                                               object->size + object->before + object->after
               ? object
               : NULL;
}

static struct object *find_in(const struct registry *registry, uint64_t address)
{
    for (uint32_t levels = registry->levels; levels; levels &= levels - 1) {
        const uint32_t level = (uint32_t)__builtin_ctz(levels);
        const uint64_t granule = address >> shift_of(level);
        struct object *object = if_at(registry, *slot_of(registry, level, granule), address);
        if (object || (object = if_at(registry, *slot_of(registry, level, granule + 1), address)))
            return object;
    }
    return NULL;
}

struct object *objects_find(uint64_t address)
{
    if (objects_is_on_stack(address))
        return find_in(&objects_of[REGION_STACK], address);
    struct object *global = address >= globals_start && address < globals_end
                                ? find_in(&objects_of[REGION_GLOBAL], address)
                                : NULL;
    return global ? global : find_in(&objects_of[REGION_HEAP], address);
}
