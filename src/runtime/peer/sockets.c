/* Making sockets, connecting them, and asking about them. */
#include "runtime/kernel.h"
#include "runtime/peer/addresses.h"
#include "runtime/peer/script.h"
#include "runtime/peer/waiting.h"

#include <errno.h>
#include <netinet/in.h>
#include <string.h>

static int fail(int error)
{
    errno = error;
    return -1;
}

INTERPOSE(int, socket, (int domain, int type, int protocol))
{
    const int kind = type & ~(SOCK_NONBLOCK | SOCK_CLOEXEC);
    struct endpoint *endpoint;
    (void)protocol;
    if (domain != AF_INET && domain != AF_INET6 && domain != AF_UNIX)
        return fail(EAFNOSUPPORT);
    if (kind != SOCK_STREAM && kind != SOCK_DGRAM && kind != SOCK_SEQPACKET)
        return fail(ESOCKTNOSUPPORT);
    return endpoint_open(domain, type, &endpoint);
}

INTERPOSE(int, bind, (int fd, const struct sockaddr *address, socklen_t length))
{
    struct endpoint *endpoint = endpoint_behind(fd);
    if (!endpoint)
        return real()->bind(fd, address, length);
    address_keep(&endpoint->local, address, length);
    if (endpoint->type == SOCK_DGRAM)
        endpoint->role = ROLE_BOUND;
    return 0;
}

INTERPOSE(int, listen, (int fd, int backlog))
{
    struct endpoint *endpoint = endpoint_behind(fd);
    if (!endpoint)
        return real()->listen(fd, backlog);
    if (endpoint->type == SOCK_DGRAM)
        return fail(EOPNOTSUPP);
    endpoint->role = ROLE_LISTENING;
    return 0;
}

/* There is one peer. A client that is done with it, and calls again, waits for more. */
INTERPOSE(int, connect, (int fd, const struct sockaddr *address, socklen_t length))
{
    struct endpoint *endpoint = endpoint_behind(fd);
    if (!endpoint)
        return real()->connect(fd, address, length);
    const struct network *all = network();
    if (all->chosen && all->chosen != endpoint && endpoint->type != SOCK_DGRAM) {
        if (all->chosen->role == ROLE_CLIENT && endpoint_is_held(all->chosen) &&
            endpoint_is_closed(all->chosen))
            waiting_end_run();
        return fail(ECONNREFUSED);
    }
    address_keep(&endpoint->remote, address, length);
    endpoint->role = MAX(endpoint->role, ROLE_CLIENT);
    return 0;
}

/* The peer knocks with a byte. Of several that wait for it, one gets it. */
INTERPOSE(int, accept4, (int fd, struct sockaddr *address, socklen_t *length, int flags))
{
    const struct endpoint *listener = endpoint_behind(fd);
    if (!listener)
        return real()->accept4(fd, address, length, flags);
    if (listener->role != ROLE_LISTENING)
        return fail(EINVAL);
    int64_t knocks;
    do
        waiting_to_read(fd, 0);
    while ((knocks = KERNEL(recvfrom, fd, &(uint8_t){0}, 1, MSG_DONTWAIT, 0, 0)) == -EAGAIN &&
           waiting_blocks(fd, 0));
    if (knocks <= 0)
        return fail(knocks ? (int)-knocks : EINVAL);
    struct endpoint *connection;
    const int accepted = endpoint_open(listener->domain, listener->type | flags, &connection);
    if (accepted < 0)
        return accepted;
    connection->role = ROLE_ACCEPTED;
    connection->local = listener->local;
    script_connect(connection);
    address_tell_remote(connection, address, length);
    return accepted;
}

INTERPOSE(int, accept, (int fd, struct sockaddr *address, socklen_t *length))
{
    return own_accept4(fd, address, length, 0);
}

INTERPOSE(int, getsockname, (int fd, struct sockaddr *address, socklen_t *length))
{
    const struct endpoint *endpoint = endpoint_behind(fd);
    if (!endpoint)
        return real()->getsockname(fd, address, length);
    address_tell_local(endpoint, address, length);
    return 0;
}

INTERPOSE(int, getpeername, (int fd, struct sockaddr *address, socklen_t *length))
{
    const struct endpoint *endpoint = endpoint_behind(fd);
    if (!endpoint)
        return real()->getpeername(fd, address, length);
    if (endpoint->role != ROLE_ACCEPTED && !endpoint->remote.length)
        return fail(ENOTCONN);
    address_tell_remote(endpoint, address, length);
    return 0;
}

INTERPOSE(int, setsockopt, (int fd, int level, int name, const void *value, socklen_t length))
{
    return endpoint_behind(fd) ? 0 : real()->setsockopt(fd, level, name, value, length);
}

/* The options of a protocol are all 0. */
INTERPOSE(int, getsockopt, (int fd, int level, int name, void *value, socklen_t *length))
{
    const struct endpoint *endpoint = endpoint_behind(fd);
    const bool is_made_up =
        level != SOL_SOCKET || name == SO_TYPE || name == SO_DOMAIN || name == SO_ACCEPTCONN;
    if (!endpoint || !is_made_up)
        return real()->getsockopt(fd, level, name, value, length);
    const int answer = level != SOL_SOCKET ? 0
                       : name == SO_TYPE   ? endpoint->type
                       : name == SO_DOMAIN ? endpoint->domain
                                           : endpoint->role == ROLE_LISTENING;
    memset(value, 0, *length);
    memcpy(value, &answer, MIN(*length, sizeof answer));
    return 0;
}
