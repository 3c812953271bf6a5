/* Only the main thread's own stack is followed. On any other, frames need not end in the order in
 * which they began, or at all. */
#include "runtime/memory/variables.h"

#include "runtime/memory/objects.h"
#include "runtime/notices.h"

static struct registry *const locals = &objects_of[REGION_STACK];

static bool is_followed(uint64_t address)
{
    return runtime.tracing && !runtime.setup.is_fast && objects_is_on_stack(address);
}

static void drop_newest(void)
{
    objects_forget(&locals->objects[locals->count--]);
}

uint32_t __pathsmith_enter(uint64_t top)
{
    if (!is_followed(top))
        return MAX_OBJECTS;
    while (locals->count && locals->objects[locals->count].start < top)
        drop_newest();
    return locals->count;
}

void __pathsmith_leave(uint32_t depth)
{
    while (locals->count > depth)
        drop_newest();
}

void __pathsmith_local(uint64_t start, uint64_t count, expr_id ecount, uint64_t each,
                       uint32_t redzone, const char *name)
{
    if (!is_followed(start) || locals->count == MAX_OBJECTS) {
        notices_unfollowed("the bounds of so many arrays, or of those on another stack", 0);
        return;
    }
    const expr_id size = ecount ? term_with(OP_MUL, term_checked(ecount, 64, count), each).expr : 0;
    objects_enter(locals->count + 1,
                  &(struct object){start, count * each, name,
                                   (uintptr_t)__builtin_return_address(0), .size_expr = size,
                                   .region = REGION_STACK, .after = (uint8_t)redzone});
}

void variables_add_globals(const struct global_record *records, uint32_t count)
{
    objects_setup();
    const struct registry *globals = &objects_of[REGION_GLOBAL];
    for (const struct global_record *record = records;
         record < records + count && globals->count < MAX_OBJECTS; record++)
        objects_enter(globals->count + 1,
                      &(struct object){record->start, record->size, record->name,
                                       .region = REGION_GLOBAL, .after = (uint8_t)record->redzone,
                                       .may_hold_pointers = record->may_hold_pointers});
}
