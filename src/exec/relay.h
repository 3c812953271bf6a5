/* Carries a replayed program's output to one of our descriptors, through a pipe. With the
 * descriptor itself, the program could truncate the user's log, or reconfigure their terminal. */
#pragma once

#include "base/error.h"

#include <stdint.h>

enum { MAX_RELAYED = 64 << 20 };

struct relay {
    int32_t from, inlet; /* The ends of the pipe; -1 if there is nothing to carry. */
    int32_t to;          /* -1 discards. */
    uint64_t total;      /* What the program wrote. Past MAX_RELAYED it is dropped. */
    bool has_leak_report;
    char start[1024]; /* The first of it, and a NUL. */
};

/* Close the relay even after a failure. */
bool relay_open(struct relay *relay, int32_t to, struct error *err);
/* Carries what is left, and closes the pipe. */
void relay_close(struct relay *relay);

/* Carries some of what is waiting. False if there was nothing. */
bool relay_carry(struct relay *relay);
