/* Where a stream is. libc does the buffering; a byte is labelled by its position in the file. */
#pragma once

#include "runtime/libc/reading.h"

#include <stdio.h>

#pragma GCC visibility push(hidden)

/* Where the stream is about to read. Untraced without an engine. */
struct cursor stream_cursor(FILE *stream);
/* Whether the stream of the latest cursor reads /dev/random or /dev/urandom. */
bool stream_is_random(void);

/* Whether some stream has been used on it. */
bool stream_has_read(const struct source *source);

#pragma GCC visibility pop
