/* The objects of a traced run: its heap blocks, locals and globals, each found by any address in
 * it.
 *
 * Beside an object lie redzones. These are poisoned, and so is a block that has been freed, so any
 * access to them reaches a hook. An object that is not known is not checked. */
#pragma once

#include "runtime/term.h"

struct object {
    uint64_t start, size;
    const char *name;  /* NULL for most heap blocks. */
    uint64_t origin;   /* A local's return address; for a block, a hash of some. */
    uint64_t tested;   /* The path says that a symbolic size is at least this. */
    expr_id size_expr; /* 0 if its size is concrete. */
    uint32_t next;     /* In a list that its region keeps. */
    uint8_t region;
    uint8_t before, after; /* The sizes of its redzones. */
    bool is_freed;
    bool may_hold_pointers, is_reached; /* For the search for leaks. */
};

/* The objects of one region. They lie in the workspace, and count from 1. */
struct registry {
    struct object *objects;
    uint32_t count;
    uint32_t levels; /* A bit for each that has been used. */
    uint32_t *slots;
};

enum { MAX_OBJECTS = 1 << 18 }; /* Of one region. */

#pragma GCC visibility push(hidden)

extern struct registry objects_of[REGION_COUNT];
/* All objects of a symbolic size lie in this part of memory. */
extern uint64_t objects_sized_start, objects_sized_length;

void objects_setup(void);

/* True if `address` is in the stack of the main thread. */
bool objects_is_on_stack(uint64_t address);
/* Lists so many return addresses from `frame` outwards, and zeros where there are no more. */
void objects_walk_frames(uint64_t *callers, uint32_t count, const uint64_t *frame);

/* Makes `object` the one of this number in its region, which is no more than one above the count.
 */
void objects_enter(uint32_t number, const struct object *object);
void objects_mark_freed(struct object *object);
void objects_forget(struct object *object);

/* The object that has `address` in it or in its redzones; NULL if none is known. */
struct object *objects_find(uint64_t address);

#pragma GCC visibility pop

static inline bool object_holds(const struct object *object, uint64_t address, uint64_t size)
{
    return address - object->start <= object->size &&
           size <= object->size - (address - object->start);
}

static inline uint32_t object_number(const struct object *object)
{
    return (uint32_t)(object - objects_of[object->region].objects);
}
