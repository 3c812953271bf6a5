/* A priority queue of 64-bit keys, greatest first. Strategies pack an order into a key's high bits
 * and what it stands for into the low ones, and so never sort more than they use. */
#pragma once

#include "base/memory.h"

#include <stdint.h>

typedef ARRAY(uint64_t) key_heap;

/* Makes a heap of keys that were added in any order, in linear time. */
void heap_build(key_heap *heap);
void heap_push(key_heap *heap, uint64_t key);
/* The heap must not be empty. */
uint64_t heap_pop(key_heap *heap);

static inline uint64_t heap_key(uint32_t priority, uint32_t payload)
{
    return (uint64_t)priority << 32 | payload;
}
