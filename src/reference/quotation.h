/* The lines of a stream, fit to be shown. */
#pragma once

#include "reference/contrast.h"

/* The line that has the byte at `offset`, or up to 60 bytes of it there, as the inside of a C
 * string. The caller frees what these give. */
char *quotation_of_line(struct excerpt stream, size_t offset);

/* Such as: stdout line 3 was "1\n", is "2\n". There is a stream and an offset for each build. */
char *quotation_of_contrast(const char *name, const struct excerpt *streams, const size_t *offsets);
