/* What a rank and its MPI proxy say to each other, over a socket that keeps packets apart.
 *
 * The MPI proxy is the one process of a rank that knows MPI. It opens *tunnels*: stream sockets
 * with one end at rank 0 and the other at another rank, which carry any bytes. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define MPI_PROXY_PATH "lib/pathsmith/pathsmith-mpi"

enum control_kind {
    CONTROL_BEGIN,  /* The MPI proxy's first message: the job has begun. */
    CONTROL_TUNNEL, /* Comes with a socket: from rank 0, one to `rank`; to others, a new one. */
    CONTROL_END,    /* From rank 0, and then to all others: the job is over. */
};

struct control_message {
    enum control_kind kind;
    uint32_t rank, size;
    int32_t tunnel; /* Of CONTROL_TUNNEL. The receiver gets a descriptor of its own. */
};

/* Both are false if the other end is gone. */
bool control_send(int control, struct control_message message);
bool control_receive(int control, struct control_message *message);
