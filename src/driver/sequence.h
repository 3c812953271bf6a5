/* An input, read as a sequence of calls with a field of bytes for each parameter.
 *
 * Marks of two bytes part them. So an edit that inserts or deletes bytes changes one field alone.
 */
#pragma once

#include "table.h"

enum { UNIT_MOST_CALLS = 12, UNIT_MOST_BYTES = 8192 };

struct unit_field {
    const uint8_t *bytes;
    size_t size;
    bool is_null; /* If the rules allow that. */
};

struct unit_call {
    uint16_t id;
    struct unit_field fields[UNIT_MOST_SLOTS];
};

struct unit_sequence {
    struct unit_call calls[UNIT_MOST_CALLS];
    size_t count;
};

/* The fields point into `data`. */
void unit_sequence_read(struct unit_sequence *sequence, const uint8_t *data, size_t size);
/* Gives the size. Calls that do not fit are left out. */
size_t unit_sequence_write(const struct unit_sequence *sequence, uint8_t *data, size_t room);

/* False if there is no room for one more. */
bool unit_sequence_insert(struct unit_sequence *sequence, size_t at, const struct unit_call *call);
void unit_sequence_remove(struct unit_sequence *sequence, size_t at);
