/* The blocks that a run allocates, as AddressSanitizer tells of them, and what points to which. */
#pragma once

#include "table.h"

struct unit_block {
    uint8_t *start;
    size_t size;
    uint32_t born, died; /* The numbers of those steps, from 1; 0 while it lives. */
    uint32_t reachers;   /* A bit for each object that leads to it. */
};

/* Forgets all, and watches this thread from now on. */
void unit_blocks_begin(void);
/* Gives the number of the step that begins. */
uint32_t unit_blocks_step(void);
/* True if a run has had more than can be watched. */
bool unit_blocks_are_lost(void);
/* Gives how many live on. With `forgives`, LeakSanitizer is told to pass over them. */
size_t unit_blocks_end(bool forgives);

/* The one that `address` is in, which may have died; or NULL. It lasts until the next allocation.
 */
struct unit_block *unit_block_at(const void *address);

void unit_blocks_unmark(void);
/* Adds `bit` to the reachers of all that `address` leads to. Any word that looks like a pointer is
 * one. True if any points to a block that died in this step. */
bool unit_blocks_mark(const void *address, uint32_t bit);
/* True if a block has both these among its reachers. */
bool unit_blocks_are_shared(uint32_t bits);
