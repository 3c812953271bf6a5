/* An input as the runtime and the solver see it: each source at its own fixed offset, filled up
 * with zeros, and followed by its length. Expressions name input bytes by these offsets. */
#pragma once

#include "input/input.h"

size_t image_size(const struct input *input, const struct layout *layout);

/* `image` has room for image_size bytes. */
void image_write(uint8_t *image, const struct input *input, const struct layout *layout);

/* Any `size` bytes will do, if they reach the marked variables. A length is cut to its capacity. */
void image_read(struct input *input, const uint8_t *image, size_t size,
                const struct layout *layout);

/* Stored files know an input by this. */
uint64_t image_hash(const struct input *input, const struct layout *layout);

/* A byte of a source, or the place after its last. */
struct input_place {
    const struct source *source;
    size_t position;
};

/* False if `offset` is no such place of `input`. */
bool image_locate(const struct input *input, const struct layout *layout, uint32_t offset,
                  struct input_place *place);
