/* Receiving and sending. What the program sends goes to its standard output, so a replay shows the
 * answers, and a suite compares them. */
#include "runtime/kernel.h"
#include "runtime/peer/addresses.h"
#include "runtime/peer/script.h"
#include "runtime/peer/waiting.h"

#include <errno.h>

EXPORT _Noreturn void __chk_fail(void);

/* Receiving */

/* A read that waits for all it wants sees no messages. Of several that wait, one gets the next. */
INTERPOSE(ssize_t, recvmsg, (int fd, struct msghdr *message, int flags))
{
    struct endpoint *endpoint = endpoint_behind(fd);
    if (!endpoint)
        return real()->recvmsg(fd, message, flags);
    if (endpoint->type != SOCK_DGRAM && endpoint->role != ROLE_ACCEPTED &&
        endpoint->role != ROLE_CLIENT) {
        errno = ENOTCONN;
        return -1;
    }
    if (flags & MSG_WAITALL)
        script_send_all(endpoint);
    socklen_t room = message->msg_namelen;
    ssize_t got;
    do
        waiting_to_read(fd, flags);
    while ((got = KERNEL(recvmsg, fd, message, flags | MSG_DONTWAIT)) == -EAGAIN &&
           waiting_blocks(fd, flags));
    if (got < 0) {
        errno = (int)-got;
        return -1;
    }
    if (endpoint->type == SOCK_DGRAM && message->msg_name) {
        address_tell_remote(endpoint, message->msg_name, &room);
        message->msg_namelen = room;
    }
    return got;
}

INTERPOSE(int, recvmmsg,
          (int fd, struct mmsghdr *messages, unsigned count, int flags, struct timespec *timeout))
{
    if (!count || !endpoint_behind(fd))
        return real()->recvmmsg(fd, messages, count, flags, timeout);
    const ssize_t got = own_recvmsg(fd, &messages->msg_hdr, flags & ~MSG_WAITFORONE);
    messages->msg_len = (unsigned)MAX(got, 0);
    return got < 0 ? -1 : 1;
}

INTERPOSE(ssize_t, recvfrom,
          (int fd, void *buffer, size_t size, int flags, struct sockaddr *from, socklen_t *length))
{
    struct msghdr message = {from, from && length ? *length : 0, &(struct iovec){buffer, size},
                             .msg_iovlen = 1};
    const ssize_t got = own_recvmsg(fd, &message, flags);
    if (got >= 0 && from && length)
        *length = message.msg_namelen;
    return got;
}

INTERPOSE(ssize_t, recv, (int fd, void *buffer, size_t size, int flags))
{
    return own_recvfrom(fd, buffer, size, flags, NULL, NULL);
}

INTERPOSE(ssize_t, read, (int fd, void *buffer, size_t size))
{
    return size && endpoint_behind(fd) ? own_recv(fd, buffer, size, 0)
                                       : real()->read(fd, buffer, size);
}

INTERPOSE(ssize_t, readv, (int fd, struct iovec *parts, int count))
{
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = (size_t)count};
    return endpoint_behind(fd) ? own_recvmsg(fd, &message, 0) : real()->readv(fd, parts, count);
}

static size_t checked(size_t size, size_t room)
{
    if (size > room)
        __chk_fail();
    return size;
}

INTERPOSE(ssize_t, __read_chk, (int fd, void *buffer, size_t size, size_t room))
{
    return own_read(fd, buffer, checked(size, room));
}

INTERPOSE(ssize_t, __recv_chk, (int fd, void *buffer, size_t size, size_t room, int flags))
{
    return own_recv(fd, buffer, checked(size, room), flags);
}

INTERPOSE(ssize_t, __recvfrom_chk,
          (int fd, void *buffer, size_t size, size_t room, int flags, struct sockaddr *from,
           socklen_t *length))
{
    return own_recvfrom(fd, buffer, checked(size, room), flags, from, length);
}

/* Sending */

/* A datagram to some address makes a client, whose answer then comes from there. */
static ssize_t answer(struct endpoint *endpoint, const struct msghdr *message)
{
    if (message->msg_name && endpoint->type == SOCK_DGRAM && !endpoint->remote.length)
        address_keep(&endpoint->remote, message->msg_name, message->msg_namelen);
    if (endpoint->type == SOCK_DGRAM)
        endpoint->role = MAX(endpoint->role, ROLE_CLIENT);
    if (network()->answers >= 0) {
        script_drain();
        KERNEL(writev, network()->answers, message->msg_iov, message->msg_iovlen);
    }
    size_t size = 0;
    for (size_t i = 0; i < message->msg_iovlen; i++)
        size += message->msg_iov[i].iov_len;
    return (ssize_t)size;
}

INTERPOSE(ssize_t, sendmsg, (int fd, const struct msghdr *message, int flags))
{
    struct endpoint *endpoint = endpoint_behind(fd);
    return endpoint ? answer(endpoint, message) : real()->sendmsg(fd, message, flags);
}

INTERPOSE(int, sendmmsg, (int fd, struct mmsghdr *messages, unsigned count, int flags))
{
    struct endpoint *endpoint = endpoint_behind(fd);
    for (unsigned i = 0; endpoint && i < count; i++)
        messages[i].msg_len = (unsigned)answer(endpoint, &messages[i].msg_hdr);
    return endpoint ? (int)count : real()->sendmmsg(fd, messages, count, flags);
}

INTERPOSE(ssize_t, sendto,
          (int fd, void *bytes, size_t size, int flags, struct sockaddr *to, socklen_t length))
{
    struct endpoint *endpoint = endpoint_behind(fd);
    const struct msghdr message = {to, length, &(struct iovec){bytes, size}, .msg_iovlen = 1};
    return endpoint ? answer(endpoint, &message)
                    : real()->sendto(fd, bytes, size, flags, to, length);
}

INTERPOSE(ssize_t, send, (int fd, void *bytes, size_t size, int flags))
{
    return own_sendto(fd, bytes, size, flags, NULL, 0);
}

INTERPOSE(ssize_t, write, (int fd, void *bytes, size_t size))
{
    return endpoint_behind(fd) ? own_send(fd, bytes, size, 0) : real()->write(fd, bytes, size);
}

INTERPOSE(ssize_t, writev, (int fd, struct iovec *parts, int count))
{
    const struct msghdr message = {.msg_iov = parts, .msg_iovlen = (size_t)count};
    return endpoint_behind(fd) ? own_sendmsg(fd, &message, 0) : real()->writev(fd, parts, count);
}

/* It sends a part at a time, as it may. */
INTERPOSE(ssize_t, sendfile, (int fd, int from, off_t *offset, size_t size))
{
    enum { PART = 1 << 16 };
    if (!endpoint_behind(fd))
        return real()->sendfile(fd, from, offset, size);
    const ssize_t sent = real()->sendfile(fd, from, offset, MIN(size, PART));
    script_drain();
    return sent;
}

INTERPOSE(ssize_t, sendfile64, (int fd, int from, off_t *offset, size_t size))
{
    return own_sendfile(fd, from, offset, size);
}
