/* The addresses that sockets seem to have. */
#pragma once

#include "runtime/peer/endpoints.h"

/* A port of 0 becomes one that the kernel might have picked. */
void address_keep(struct address *kept, const struct sockaddr *given, socklen_t length);

/* These fill `to` as getsockname and getpeername would, unless it is null. What the program has not
 * said is on the loopback interface. */
void address_tell_local(const struct endpoint *endpoint, struct sockaddr *to, socklen_t *length);
void address_tell_remote(const struct endpoint *endpoint, struct sockaddr *to, socklen_t *length);
