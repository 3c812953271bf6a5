/* What other models need of those of the heap. */
#pragma once

#include "runtime/libc/model.h"
#include "runtime/memory/heap_objects.h"
#include "runtime/memory/interposer.h"

#pragma GCC visibility push(hidden)

/* Finds out how closely the heap can be watched. */
void heap_setup(void);
/* False if malloc may be the program's own, or a stub, and so is not for the runtime to call. */
bool heap_is_ordinary(void);

#pragma GCC visibility pop

/* Makes an object of a block that the runtime or libc has allocated for the program. */
static inline struct object *heap_adopt(const void *block, struct term size, const void *frame)
{
    return block && runtime.tracing && __pathsmith_is_traced && !heap_objects_find(block)
               ? heap_objects_add(block, size, MALLOC_WORD, frame)
               : NULL;
}

/* Before the runtime frees such a block. */
static inline void heap_disown(void *block)
{
    if (__pathsmith_is_traced)
        __pathsmith_block_goes(block);
}
