/* Shadow memory: for each byte of the program's memory, the expression that it holds, if any.
 *
 * Uninstrumented code writes memory behind our back. So a load compares each shadow's value with
 * what is really there, and drops the shadows that have gone stale. */
#pragma once

#include "runtime/term.h"

#pragma GCC visibility push(hidden)

void shadow_setup(void);

/* `value` is what was read at `address`; `width` is at most 64. */
struct term shadow_load(uint64_t address, uint32_t width, uint64_t value);
/* The same, for a value that is only carried along until a later load. */
struct term shadow_peek(uint64_t address, uint32_t width, uint64_t value);
void shadow_store(uint64_t address, struct term term);

/* Says that these bytes are the input's, from `offset` on. Outside the window they are concrete. */
void shadow_label(uint64_t address, uint32_t offset, uint64_t size);
void shadow_clear(uint64_t address, uint64_t size);
/* The two ranges may overlap. */
void shadow_copy(uint64_t to, uint64_t from, uint64_t size);

/* How many bytes from `address` on have no shadow, up to `size`. It reads no memory of the program.
 */
uint64_t shadow_concrete_span(uint64_t address, uint64_t size);

/* The same for all of them, and no use of a short read. */
bool shadow_is_concrete(uint64_t address, uint64_t size);

/* True until some memory has held input. */
bool shadow_is_empty(void);

/* These move shadows out of memory and into it, as cells that any process of the run can use. */
void shadow_export(uint32_t *cells, uint64_t address, uint64_t size);
void shadow_import(uint64_t address, const uint32_t *cells, uint64_t size);

/* How many are still as shadow_label left them, or lie outside the window. */
uint64_t shadow_labelled_span(uint64_t address, uint32_t offset, uint64_t size);

static inline struct term shadow_byte(const void *address)
{
    return shadow_load((uintptr_t)address, 8, *(const uint8_t *)address);
}

#pragma GCC visibility pop
