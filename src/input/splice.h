/* Edits that move the rest of a source along, which no solution of a path's constraints does. What
 * is pushed past the source's capacity is dropped. */
#pragma once

#include "input/input.h"

/* Each is false, and changes nothing, unless the program gets the byte at `offset` or the one
 * before it from a file, an argument or the environment. */
bool splice_fill(byte_array *input, const struct layout *layout, uint32_t offset, uint32_t count,
                 uint8_t byte);
bool splice_remove(byte_array *input, const struct layout *layout, uint32_t offset, uint32_t count);
/* `input` came from `original` by overwriting bytes. This makes it insert them instead. */
bool splice_insert_changes(byte_array *input, const byte_array *original,
                           const struct layout *layout);
