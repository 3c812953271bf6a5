/* A binary heap in an array. */
#include "base/heap.h"

static void sift_down(key_heap *heap, size_t at, uint64_t key)
{
    uint64_t *keys = heap->items;
    for (size_t child = 2 * at + 1; child < heap->count; at = child, child = 2 * at + 1) {
        child += child + 1 < heap->count && keys[child + 1] > keys[child];
        if (keys[child] <= key)
            break;
        keys[at] = keys[child];
    }
    keys[at] = key;
}

void heap_build(key_heap *heap)
{
    for (size_t at = heap->count / 2; at-- > 0;)
        sift_down(heap, at, heap->items[at]);
}

void heap_push(key_heap *heap, uint64_t key)
{
    size_t at = heap->count;
    ARRAY_PUSH(*heap, key);
    for (; at && heap->items[(at - 1) / 2] < key; at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = key;
}

uint64_t heap_pop(key_heap *heap)
{
    const uint64_t top = heap->items[0];
    heap->count--;
    sift_down(heap, 0, heap->items[heap->count]);
    return top;
}
