/* At the end of a run, suspects each block that nothing points to.
 *
 * LeakSanitizer takes as long as a hundred runs, so it is asked only about these. The roots here
 * are fewer than its own: a block that only libc holds on to is suspected in vain. */
#include "runtime/kernel.h"
#include "runtime/memory/checks.h"
#include "runtime/memory/heap_objects.h"
#include "runtime/sanitizers.h"

#include <link.h>

enum { MOST_SCANNED = 1 << 20, STALE_STACK = 16 << 10 }; /* In bytes. */

static struct registry *const heap = &objects_of[REGION_HEAP];

static uint64_t lowest, reach; /* Around all the blocks. */
static uint32_t unreached, pending;

static void scan(uint64_t start, uint64_t size)
{
    const uint64_t *words = (const uint64_t *)start;
    for (uint64_t i = 0; i < MIN(size, MOST_SCANNED) / sizeof *words && unreached; i++) {
        struct object *object = words[i] - lowest < reach ? objects_find(words[i]) : NULL;
        if (!object || object->region != REGION_HEAP || object->is_reached)
            continue;
        object->is_reached = true;
        object->next = pending;
        pending = object_number(object);
        unreached--;
    }
}

#define EACH_OBJECT(each, registry)                        \
    for (struct object * (each) = (registry)->objects + 1; \
         (each) <= (registry)->objects + (registry)->count; (each)++)

static void survey_blocks(void)
{
    uint64_t end = 0;
    lowest = UINT64_MAX;
    EACH_OBJECT(object, heap) {
        object->is_reached = !object->start || objects_find(object->start) != object;
        if (object->is_reached)
            continue;
        lowest = MIN(lowest, object->start);
        end = MAX(end, object->start + object->size);
        unreached++;
    }
    reach = end - lowest;
}

static int scan_thread_locals(struct dl_phdr_info *module, size_t size, void *unused)
{
    (void)size, (void)unused;
    for (uint32_t i = 0; module->dlpi_tls_data && i < module->dlpi_phnum; i++)
        if (module->dlpi_phdr[i].p_type == PT_TLS)
            scan((uintptr_t)module->dlpi_tls_data, module->dlpi_phdr[i].p_memsz);
    return 0;
}

/* Once main has returned, the stack has only what its frames have left behind. */
static void scan_roots(void)
{
    const uint64_t here = (uintptr_t)__builtin_frame_address(0);
    EACH_OBJECT(global, &objects_of[REGION_GLOBAL])
        if (global->may_hold_pointers)
            scan(global->start, global->size);
    if (unreached)
        dl_iterate_phdr(scan_thread_locals, NULL);
    if (__pathsmith_call.callee && __pathsmith_call.callee == __pathsmith_call.ending &&
        objects_is_on_stack(here))
        scan(here, (uintptr_t)__libc_stack_end - here);
}

static void scan_pending(void)
{
    while (pending) {
        const struct object *object = &heap->objects[pending];
        pending = object->next;
        scan(object->start, object->size);
    }
}

/* A block that only a leaked one points to is a part of the same leak. */
static void pass_over_parts(void)
{
    EACH_OBJECT(object, heap) {
        if (object->is_reached)
            continue;
        object->is_reached = true;
        scan(object->start, object->size);
        scan_pending();
        object->is_reached = false;
    }
}

static void suspect_leaks(void)
{
    survey_blocks();
    if (unreached)
        scan_roots();
    scan_pending();
    pass_over_parts();
    EACH_OBJECT(object, heap)
        if (!object->is_reached)
            checks_note((struct place){.site = (uint32_t)object->origin}, VIOLATION_LEAK, object,
                        object->start, 0, READING);
}

/* LeakSanitizer comes next, and would take what dead frames have left in its own for pointers. */
__attribute__((noinline)) static void wipe_stack(void)
{
    uint8_t below[STALE_STACK];
    bytes_clear(below, sizeof below);
}

__attribute__((destructor(101))) static void look_for_leaks(void)
{
    if (!sanitizers_see_leaks())
        return;
    if (!runtime.channel)
        wipe_stack();
    else if (runtime.tracing && runtime.setup.checks_leaks && !runtime.setup.is_fast &&
             __libc_single_threaded && !runtime.is_child)
        suspect_leaks();
}
