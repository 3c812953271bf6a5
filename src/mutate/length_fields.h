/* The fields of an input that hold a length or an offset, kept right while bytes come and go. */
#pragma once

#include "input/input.h"

/* Its value is the size of its frame, `end - start`. The frame of an offset starts at 0. */
struct length_field {
    uint32_t at, start, end;
    uint8_t size;
    bool is_big_endian;
};

enum { MAX_LENGTH_FIELDS = 96 };

struct length_fields {
    const struct source *source;
    uint32_t count;
    struct length_field items[MAX_LENGTH_FIELDS]; /* By their positions. */
};

/* What input_replace has done. */
struct replacement {
    size_t start, removed, inserted;
    size_t within; /* An insertion at the end of a frame joins it if its field lies before this. */
};

uint32_t length_field_read(const struct length_field *field, const uint8_t *bytes);
void length_field_write(const struct length_field *field, struct input *input,
                        const struct source *source);

/* Moves them along, and rewrites those whose frames have changed. One that was edited is dropped.
 */
void length_fields_follow(struct length_fields *fields, struct input *input,
                          struct replacement replacement);
