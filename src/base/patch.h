/* Changes to a few bytes of something that may be much longer. */
#pragma once

#include "base/memory.h"

#include <stdint.h>

struct byte_change {
    uint32_t offset;
    uint8_t value;
};

/* In any order. Changes to one offset agree. */
typedef ARRAY(struct byte_change) patch;

/* What the changes make of a little-endian `number`, which has `size` bytes at `offset`. */
static inline uint32_t patch_number(const patch *changes, uint32_t offset, uint32_t size,
                                    uint32_t number)
{
    ARRAY_EACH(change, *changes) {
        const uint32_t index = change->offset - offset;
        if (index < size)
            number = (number & ~(0xffU << 8 * index)) | (uint32_t)change->value << 8 * index;
    }
    return number;
}
