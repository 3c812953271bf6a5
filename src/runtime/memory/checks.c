#include "runtime/memory/checks.h"

#include "runtime/crash_context.h"
#include "runtime/kernel.h"
#include "runtime/memory/heap_objects.h"
#include "runtime/notices.h"
#include "runtime/sanitizers.h"

enum { WORD = sizeof(uint64_t), LARGEST_VECTOR = 64 };

static void list(suspicion suspected)
{
    struct channel_tally *tally = &runtime.channel->tally;
    const uint32_t count = MIN(tally->suspicion_count, MAX_SUSPICIONS);
    for (uint32_t i = 0; i < count; i++)
        if (tally->suspicions[i] == suspected)
            return;
    if (count < MAX_SUSPICIONS) {
        tally->suspicions[count] = suspected;
        tally->suspicion_count = count + 1;
    }
}

static void describe_object(struct violation *violation, const struct object *object)
{
    violation->region = object->region;
    violation->object_size = object->size;
    for (size_t i = 0; object->name && object->name[i] && i + 1 < sizeof violation->name; i++)
        violation->name[i] = object->name[i];
    if (object->region == REGION_HEAP && violation->kind != VIOLATION_MEMBER)
        bytes_copy(&violation->history, heap_objects_history(object), sizeof violation->history);
    else
        violation->history.allocated[0] = object->origin;
}

void checks_note(struct place place, enum violation_kind kind, const struct object *object,
                 uint64_t address, uint64_t size, enum direction direction)
{
    const int64_t offset = (int64_t)(address - object->start);
    const suspicion suspected =
        suspicion_of(kind, direction == WRITING,
                     violation_is_near(offset, object->size) ? place.site : ~place.site);
    if (!runtime.tracing)
        return;
    if (kind != VIOLATION_LEAK)
        notices_unfollowed(object->is_freed ? "a use of a block that was freed"
                                            : "an access outside its array or heap block",
                           0);
    if (!runtime.setup.checks_memory && kind != VIOLATION_LEAK)
        return;
    list(suspected);
    if (suspected != runtime.order.suspected)
        return;
    struct violation *violation = &runtime.channel->crash.violation;
    violation->kind = kind;
    violation->is_write = direction == WRITING;
    violation->is_sanitized = sanitizers_have_heap();
    violation->size = size;
    violation->offset = offset;
    describe_object(violation, object);
    if (place.gate)
        crash_context_capture_gate(CRASH_VIOLATION, place.gate, place.arguments);
    else
        crash_context_capture(CRASH_VIOLATION);
    runtime_stop(kind == VIOLATION_LEAK ? STOP_LEAK : STOP_VIOLATION);
}

/* A block whose first slot another has taken was not found when it was freed. */
static bool is_certain(const struct object *object)
{
    return object && (object->region != REGION_HEAP ||
                      (heap_watch != HEAP_LISTED && objects_find(object->start) == object));
}

/* Code that scans text by aligned words reads past its end on purpose, and safely. */
static bool is_allowed(const struct object *object, uint64_t address, uint64_t size,
                       enum direction direction)
{
    const bool is_word = size >= WORD && size <= LARGEST_VECTOR && !(size & (size - 1));
    return object_holds(object, address, size) ||
           (direction == READING && is_word && address % size == 0 &&
            object_holds(object, address, 1));
}

void checks_look_up(struct place place, uint64_t address, uint64_t size, enum direction direction)
{
    if (!size || !runtime.tracing)
        return;
    const struct object *object = objects_find(address);
    if (!object)
        object = objects_find(address + size - 1);
    if (!object || (!object->is_freed &&
                    is_allowed(object, address, size, place.is_instruction ? direction : WRITING)))
        return;
    if (is_certain(object))
        checks_note(place, object->is_freed ? VIOLATION_USE_AFTER_FREE : VIOLATION_OVERFLOW, object,
                    address, size, direction);
}

/* Some programs keep a pointer that lies outside its array, so that indices can start anywhere. It
 * then lies in a neighbour by chance, and seldom just at the start. */
void checks_reach(struct place place, uint64_t base, uint64_t address, uint64_t size,
                  enum direction direction)
{
    const struct object *object = objects_find(base);
    if (!object || object->is_freed || is_allowed(object, address, size, direction) ||
        !is_certain(object))
        return;
    if (base == object->start || (object->region == REGION_HEAP && !objects_find(address)))
        checks_note(place, VIOLATION_OVERFLOW, object, address, size, direction);
}

bool checks_free(uint32_t site, const void *block)
{
    const struct object *object = objects_find((uintptr_t)block);
    if (heap_watch != HEAP_GUARDED || !is_certain(object))
        return true;
    const bool is_block = object->region == REGION_HEAP && object->start == (uintptr_t)block;
    if (is_block && !object->is_freed)
        return true;
    checks_note((struct place){.site = site}, is_block ? VIOLATION_DOUBLE_FREE : VIOLATION_BAD_FREE,
                object, (uintptr_t)block, 0, READING);
    return false;
}

static void note_array(struct place place, uint64_t address, struct object array,
                       union array_access access)
{
    const struct object *whole = objects_find(array.start);
    const enum direction direction = access.is_write ? WRITING : READING;
    array.region = objects_is_on_stack(array.start) ? REGION_STACK : REGION_GLOBAL;
    array.origin = whole && whole->region == REGION_STACK ? whole->origin : 0;
    if (!is_allowed(&array, address, access.size, direction))
        checks_note(place, access.is_member ? VIOLATION_MEMBER : VIOLATION_OVERFLOW, &array,
                    address, access.size, direction);
}

void __pathsmith_outside(uint32_t is_outside, uint64_t address, uint64_t start, uint64_t size,
                         const char *name, uint32_t code)
{
    (void)is_outside;
    note_array(GATE_PLACE(outside), address, (struct object){start, size, .name = name},
               (union array_access){.code = code});
}

void __pathsmith_filled_member(const char *member, uint64_t size, uint64_t written)
{
    if (!runtime.tracing)
        return;
    if (written == UP_TO_NUL)
        for (written = 1; member[written - 1];)
            written++;
    if (written > size)
        checks_note((struct place){.site = CALLER_SITE()}, VIOLATION_MEMBER,
                    &(struct object){.start = (uintptr_t)member, .size = size}, (uintptr_t)member,
                    written, WRITING);
}
