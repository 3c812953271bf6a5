/* A program that can be searched to its end has few objects, so they are simply listed. */
#include "runtime/objects.h"

#include "runtime/filter.h"
#include "runtime/kernel.h"
#include "runtime/path.h"

/* malloc keeps a word of its own on either side of a block. */
enum { MAX_OBJECTS = 1024, HEAP_REDZONE = 8 };

struct object {
    struct extent extent;
    uint32_t before, after; /* The sizes of its redzones. */
    bool is_freed;
};

struct list {
    struct object *items; /* In the workspace. */
    uint32_t count;
};

static struct list locals, others;

static const char overflow[] = "an access outside its array or heap block";

#define EACH_OBJECT(item, list) \
    for (struct object * (item) = (list)->items; (item) < (list)->items + (list)->count; (item)++)

void objects_setup(void)
{
    locals.items = kernel_workspace(MAX_OBJECTS * sizeof *locals.items);
    others.items = kernel_workspace(MAX_OBJECTS * sizeof *others.items);
}

static bool overlaps(uint64_t address, uint64_t size, uint64_t start, uint64_t end)
{
    return address < end && start < address + size;
}

static void add(struct list *list, struct object object)
{
    if (list->count == MAX_OBJECTS) {
        notices_unfollowed("the bounds of so many arrays and heap blocks", 0);
        return;
    }
    list->items[list->count++] = object;
    filter_watch(object.extent.start - object.before, MAX(object.before, 1));
    filter_watch(object.extent.end, MAX(object.after, 1));
}

static struct object *find_in(const struct list *list, uint64_t address)
{
    EACH_OBJECT(object, list)
        if (address == object->extent.start ||
            overlaps(address, 1, object->extent.start, object->extent.end))
            return object;
    return NULL;
}

bool objects_find(uint64_t address, struct extent *extent)
{
    const struct object *local = find_in(&locals, address);
    const struct object *object = local ? local : find_in(&others, address);
    if (object)
        *extent = object->extent;
    return object;
}

/* It takes the place of the blocks that were there, whether or not they were seen to be freed. */
void objects_allocate(uint64_t address, uint64_t size)
{
    if (!notices_all_followed() || !address)
        return;
    uint32_t kept = 0;
    EACH_OBJECT(old, &others)
        if (old->extent.start != address &&
            !overlaps(address, size, old->extent.start, old->extent.end + old->after))
            others.items[kept++] = *old;
    others.count = kept;
    add(&others, (struct object){{address, address + size}, HEAP_REDZONE, HEAP_REDZONE, false});
}

void objects_free(uint64_t address)
{
    struct object *object = notices_all_followed() ? find_in(&others, address) : NULL;
    if (!object)
        return;
    if (object->is_freed)
        notices_unfollowed("a block that is freed twice", 0);
    object->is_freed = true;
    filter_watch(address, object->extent.end - address + 1);
}

static bool is_outside(const struct object *object, uint64_t address, uint64_t size)
{
    const uint64_t start = object->extent.start, end = object->extent.end;
    return overlaps(address, size, end, end + object->after) ||
           (object->before && overlaps(address, size, start - object->before, start));
}

static void check_list(const struct list *list, uint64_t address, uint64_t size)
{
    EACH_OBJECT(object, list) {
        const uint64_t start = object->extent.start, end = object->extent.end;
        if (object->is_freed ? overlaps(address, size, start, end)
                             : is_outside(object, address, size))
            notices_unfollowed(object->is_freed ? "a use of a block that was freed" : overflow, 0);
    }
}

void objects_check_all(uint64_t address, uint64_t size)
{
    if (size) {
        check_list(&locals, address, size);
        check_list(&others, address, size);
    }
}

void objects_test_size(uint32_t site, uint64_t address, struct term size)
{
    struct extent extent;
    if (size.expr && notices_all_followed() && objects_find(address, &extent))
        path_decide(site, term_with(OP_ULE, size, extent.end - address));
}

uint32_t __pathsmith_local(uint32_t on, uint64_t start, uint64_t size, uint32_t redzone)
{
    (void)on;
    /* A longjmp leaves the locals of deeper frames behind. */
    while (locals.count && locals.items[locals.count - 1].extent.start < start + size &&
           locals.items[locals.count - 1].extent.end > start)
        locals.count--;
    const uint32_t depth = locals.count + 1;
    add(&locals, (struct object){{start, start + size}, 0, redzone, false});
    return depth;
}

void __pathsmith_leave(uint32_t depth)
{
    locals.count = MIN(locals.count, depth - 1);
}

void __pathsmith_derive(uint32_t on, uint64_t start, uint64_t size, uint64_t address)
{
    (void)on;
    if (address - start >= size)
        notices_unfollowed(overflow, 0);
    else if (!find_in(&locals, start) && !find_in(&others, start))
        add(&others, (struct object){.extent = {start, start + size}});
}
