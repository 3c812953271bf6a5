/* What calls.c has of the driver. */
#pragma once

#include "table.h"

#include <stdio.h>

/* Gives what a libFuzzer harness returns. */
int unit_run(const uint8_t *data, size_t size);

/* As a test's `stream_of`, but with no file on any disk. */
FILE *unit_stream_of(const void *bytes, size_t size);
/* As a test's `stream_dump`. */
char *unit_stream_dump(FILE *stream);
