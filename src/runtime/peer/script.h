/* What the peer does: it connects, sends its messages one at a time, and hangs up. */
#pragma once

#include "runtime/peer/endpoints.h"

enum move {
    MOVE_MADE,
    MOVE_TOO_EARLY, /* The program has no socket to talk to. */
    MOVE_STALLED, /* It has yet to take up the last move, or another process must make this one. */
    MOVE_NONE_LEFT,
};

/* Makes this the one that the peer's bytes go to. */
void script_connect(struct endpoint *endpoint);
/* For when the whole program waits. */
enum move script_move(void);
/* Sends all that is left and hangs up, for a reader whose waits are not seen. It does nothing
 * if this is no stream from the peer. */
void script_send_all(struct endpoint *endpoint);
/* Shows what the program has sent to it in ways that were not seen. */
void script_drain(void);
