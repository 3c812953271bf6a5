/* The program's sockets. Each is one end of a local pair, so the kernel does the buffering, and any
 * way of waiting works. The peer keeps the far end. */
#pragma once

#include "protocol/peer.h"
#include "runtime/peer/real.h"

/* Of several, the peer turns to the first with the highest of the last three. */
enum role { ROLE_FRESH, ROLE_ACCEPTED, ROLE_CLIENT, ROLE_BOUND, ROLE_LISTENING };

struct address {
    struct sockaddr_storage bytes;
    socklen_t length; /* 0 if there is none. */
};

struct endpoint {
    uint64_t inode, far_inode;
    int32_t far; /* A descriptor of the process that made it, and of its later children. */
    enum role role;
    int32_t domain, type;
    struct address local, remote;
};

enum { MAX_ENDPOINTS = 64 };

/* All processes of a run share this. */
struct network {
    struct conversation conversation;
    struct endpoint endpoints[MAX_ENDPOINTS];
    uint32_t count;
    struct endpoint *chosen;     /* The one that the peer has turned to... */
    struct endpoint *connection; /* ...and the one that its bytes go to. */
    bool has_knocked, has_hung_up;
    bool has_forked, is_judging;
    int32_t first_process;
    uint32_t root;   /* The process whose descendants are the run's, as /proc knows it. */
    int32_t answers; /* A descriptor for what the program sends; negative under an engine. */
};

/* Its first use in a run resets it. */
struct network *network(void);
bool network_has_begun(void);

/* Gives the program's end, or -1 with errno. `type` may have the flags of socket. */
int endpoint_open(int32_t domain, int32_t type, struct endpoint **made);
/* NULL if `fd` is anything else. */
struct endpoint *endpoint_behind(int fd);

/* False if this process does not have the far end. */
bool endpoint_is_held(const struct endpoint *endpoint);
/* These two need that. */
bool endpoint_is_closed(const struct endpoint *endpoint);
bool endpoint_has_unread(const struct endpoint *endpoint);
