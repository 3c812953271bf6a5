/* The heap's objects: where each was allocated, and a quarantine for those that were freed. */
#pragma once

#include "runtime/memory/objects.h"

enum heap_watch {
    HEAP_LISTED,  /* Other code may free a block unseen. So a block only steers the solver. */
    HEAP_TRACKED, /* A sanitizer has the heap, and tells of each free. */
    HEAP_GUARDED, /* Each free is seen, and blocks have redzones and a quarantine. */
};

/* Beside each block, glibc's malloc keeps a word that the program has no business with. */
enum { MALLOC_WORD = 8 };

#pragma GCC visibility push(hidden)

extern enum heap_watch heap_watch;

void heap_objects_setup(void);

/* `frame` is that of the function that the program called. NULL if there is no room. */
struct object *heap_objects_add(const void *block, struct term size, uint32_t redzone,
                                const void *frame);
/* The object that starts at `block`, or NULL. */
struct object *heap_objects_find(const void *block);
void heap_objects_remove(struct object *object);

/* False if the block is not kept, and must be freed now. */
bool heap_objects_quarantine(struct object *object, const void *frame);
/* A block that the quarantine has no more room for, to be freed now; or NULL. */
void *heap_objects_release(void);

/* Only an examined run keeps this. */
const struct history *heap_objects_history(const struct object *object);

#pragma GCC visibility pop
