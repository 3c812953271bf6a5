/* Input through file descriptors. The kernel tells which file one reads, so open and dup need no
 * model. */
#include "runtime/failures.h"
#include "runtime/kernel.h"
#include "runtime/libc/conduits.h"
#include "runtime/libc/fortified.h"
#include "runtime/libc/random.h"
#include "runtime/libc/stream.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <termios.h>
#include <unistd.h>

/* Only a source that is a file is known before the read. */
static struct cursor cursor_of(int fd)
{
    const struct cursor cursor = {.source = sources_behind(fd)};
    if (!cursor.source || reading_is_queue(&cursor))
        return (struct cursor){0};
    return (struct cursor){.source = cursor.source, .position = reading_position(&cursor, fd)};
}

/* Where a read began that has taken so many bytes out. A datagram goes whole, whatever is kept. */
static struct cursor cursor_after(struct cursor cursor, int fd, ssize_t taken)
{
    const struct conversation *conversation = sources_conversation();
    if (cursor.source || taken < 0 || !runtime.tracing ||
        (!conversation && !runtime.channel->tally.conduit_count))
        return cursor;
    cursor = reading_cursor(fd);
    if (cursor.source && conversation && conversation->has_datagrams && reading_is_queue(&cursor))
        cursor.position = conversation->start;
    else if (cursor_is_traced(&cursor))
        cursor.position = reading_position(&cursor, fd) - (uint64_t)taken;
    return cursor;
}

/* For the functions whose fourth argument is a position. */
static struct cursor cursor_at(const struct call *call, int fd, off_t position)
{
    struct cursor cursor = reading_cursor(fd);
    cursor.position = (uint64_t)position;
    if (cursor.source)
        reading_seek(call->site, cursor.source, 0, ARGUMENT(*call, 3, position), SEEK_SET);
    return cursor;
}

/* Nobody will ever type, so such a read ends at once. */
static bool waits_for_user(const struct cursor *cursor, int fd)
{
    struct termios settings; /* isatty would set errno. */
    return !cursor->source && runtime.tracing && runtime.setup.has_tty &&
           KERNEL(ioctl, fd, TCGETS, &settings) == 0;
}

static ssize_t account(const struct call *call, int fd, const struct cursor *cursor, void *buffer,
                       size_t size, ssize_t got)
{
    if (!runtime.tracing || got < 0)
        return got;
    if (!cursor->source && got > 0 && reading_is_random(fd))
        random_fill(buffer, (size_t)got);
    CONCRETISE_ADDRESS(*call, 1, buffer);
    return (ssize_t)model_return(
        call, reading_account(call->site, cursor, buffer, ARGUMENT(*call, 2, size), (uint64_t)got));
}

static ssize_t account_read(const struct call *call, int fd, struct cursor cursor, void *buffer,
                            size_t size, ssize_t got)
{
    cursor = cursor_after(cursor, fd, got);
    return account(call, fd, &cursor, buffer, size, got);
}

MODEL(ssize_t, read, (int fd, void *buffer, size_t size))
{
    const struct call call = ENTER(read);
    const struct cursor cursor = cursor_of(fd);
    if (waits_for_user(&cursor, fd))
        return 0;
    return account_read(&call, fd, cursor, buffer, size, read(fd, buffer, size));
}

MODEL(ssize_t, __read_chk, (int fd, void *buffer, size_t size, size_t room))
{
    const struct call call = ENTER(__read_chk);
    const struct cursor cursor = cursor_of(fd);
    if (waits_for_user(&cursor, fd))
        return 0;
    return account_read(&call, fd, cursor, buffer, size, __read_chk(fd, buffer, size, room));
}

MODEL(ssize_t, pread, (int fd, void *buffer, size_t size, off_t position))
{
    const struct call call = ENTER(pread);
    const struct cursor cursor = cursor_at(&call, fd, position);
    return account(&call, fd, &cursor, buffer, size, pread(fd, buffer, size, position));
}

MODEL(ssize_t, __pread_chk, (int fd, void *buffer, size_t size, off_t position, size_t room))
{
    const struct call call = ENTER(__pread_chk);
    const struct cursor cursor = cursor_at(&call, fd, position);
    return account(&call, fd, &cursor, buffer, size, __pread_chk(fd, buffer, size, position, room));
}

static ssize_t account_parts(const struct call *call, struct cursor cursor,
                             const struct iovec *parts, int count, ssize_t got)
{
    if (!runtime.tracing || got < 0)
        return got;
    struct term total = term_constant(64, 0);
    for (const struct iovec *part = parts; part < parts + count; part++) {
        EXPECT_CONCRETE(&part->iov_base);
        const struct term wanted = shadow_load((uintptr_t)&part->iov_len, 64, part->iov_len);
        const uint64_t taken = MIN(part->iov_len, (uint64_t)got - total.value);
        total = term_binary(OP_ADD, total,
                            reading_account(call->site, &cursor, part->iov_base, wanted, taken));
        if (taken < part->iov_len)
            break;
        cursor.position += taken;
    }
    return (ssize_t)model_return(call, model_agreed(total, (uint64_t)got));
}

MODEL(ssize_t, readv, (int fd, const struct iovec *parts, int count))
{
    const struct call call = ENTER(readv);
    const struct cursor cursor = cursor_of(fd);
    const ssize_t got = readv(fd, parts, count);
    return account_parts(&call, cursor_after(cursor, fd, got), parts, count, got);
}

MODEL(ssize_t, preadv, (int fd, const struct iovec *parts, int count, off_t position))
{
    const struct call call = ENTER(preadv);
    const struct cursor cursor = cursor_at(&call, fd, position);
    return account_parts(&call, cursor, parts, count, preadv(fd, parts, count, position));
}

MODEL(off_t, lseek, (int fd, off_t offset, int whence))
{
    const struct call call = ENTER(lseek);
    const struct cursor cursor = cursor_of(fd);
    const off_t result = lseek(fd, offset, whence);
    if (!cursor.source)
        return result;
    if (whence == SEEK_CUR && stream_has_read(cursor.source))
        notices_unfollowed("lseek behind a stream's buffer", 0);
    const struct term target =
        reading_seek(call.site, cursor.source, cursor.position, ARGUMENT(call, 1, offset), whence);
    return (off_t)model_return(&call, model_agreed(target, (uint64_t)result));
}

MODEL(void *, mmap, (void *hint, size_t size, int protection, int flags, int fd, off_t position))
{
    const struct call call = ENTER(mmap);
    if (failures_refuse(FALLIBLE_mmap, size, call.frame))
        return MAP_FAILED;
    void *memory = mmap(hint, size, protection, flags, fd, position);
    if (memory == MAP_FAILED)
        return memory;
    const struct cursor file = flags & MAP_ANONYMOUS ? (struct cursor){0} : reading_cursor(fd);
    const struct source *source = file.source;
    const uint64_t length = source ? sources_length(source).value : 0;
    if (!(flags & MAP_ANONYMOUS))
        notices_unfollowed("a file that is mapped", 0);
    shadow_clear((uintptr_t)memory, size);
    if (length > (uint64_t)position)
        sources_label(source, (uint64_t)position, memory, MIN(size, length - (uint64_t)position));
    if (file.conduit)
        conduit_map(file.conduit, (uint64_t)position, memory, size);
    const bool is_shared = runtime.tracing && flags & MAP_SHARED && protection & PROT_WRITE;
    runtime.has_shared_memory |= is_shared;
    if (is_shared && !(flags & MAP_ANONYMOUS) && !source)
        conduits_share(fd);
    return memory;
}

/* Sockets */

MODEL(int, socket, (int domain, int type, int protocol))
{
    ENTER(socket);
    notices_unfollowed("a socket", 0);
    const int fd = socket(domain, type, protocol);
    if (fd < 0 && errno == EPERM)
        notices_add(NOTICE_refusal, __pathsmith_call.place ? __pathsmith_call.place : "socket",
                    (uint32_t)__pathsmith_call.line);
    return fd;
}

/* A call may look at bytes without taking them, or tell of more than it had room for. */
static ssize_t account_receipt(const struct call *call, int fd, void *buffer, size_t size,
                               int flags, ssize_t got)
{
    const struct cursor cursor =
        cursor_after((struct cursor){0}, fd, flags & MSG_PEEK ? MIN(got, 0) : got);
    account(call, fd, &cursor, buffer, size, got > 0 ? (ssize_t)MIN((size_t)got, size) : got);
    return got;
}

/* The peer's bytes count as read from here on, since the call may crash. */
#define RECEIVE(name, parameters, arguments)                                    \
    MODEL(ssize_t, name, parameters)                                            \
    {                                                                           \
        const struct call call = ENTER(name);                                   \
        sources_behind(fd);                                                     \
        return account_receipt(&call, fd, buffer, size, flags, name arguments); \
    }

RECEIVE(recv, (int fd, void *buffer, size_t size, int flags), (fd, buffer, size, flags))
RECEIVE(__recv_chk, (int fd, void *buffer, size_t size, size_t room, int flags),
        (fd, buffer, size, room, flags))
RECEIVE(recvfrom,
        (int fd, void *buffer, size_t size, int flags, struct sockaddr *from, socklen_t *length),
        (fd, buffer, size, flags, from, length))
RECEIVE(__recvfrom_chk,
        (int fd, void *buffer, size_t size, size_t room, int flags, struct sockaddr *from,
         socklen_t *length),
        (fd, buffer, size, room, flags, from, length))

static void account_message(const struct call *call, int fd, const struct msghdr *message,
                            int flags, ssize_t got)
{
    if (got >= 0)
        account_parts(call, cursor_after((struct cursor){0}, fd, flags & MSG_PEEK ? 0 : got),
                      message->msg_iov, (int)message->msg_iovlen, got);
}

MODEL(ssize_t, recvmsg, (int fd, struct msghdr *message, int flags))
{
    const struct call call = ENTER(recvmsg);
    const ssize_t got = recvmsg(fd, message, flags);
    account_message(&call, fd, message, flags, got);
    return got;
}

/* The peer gives one message a call. Its length is what would have been the result. */
MODEL(int, recvmmsg,
      (int fd, struct mmsghdr *messages, unsigned count, int flags, struct timespec *timeout))
{
    const struct call call = ENTER(recvmmsg);
    const int got = recvmmsg(fd, messages, count, flags, timeout);
    if (got != 1 || !runtime.tracing)
        return got;
    account_message(&call, fd, &messages->msg_hdr, flags, messages->msg_len);
    const struct term length =
        term_checked((expr_id)__pathsmith_call.results[0], 64, messages->msg_len);
    model_store((uintptr_t)&messages->msg_len, term_resize(length, 32, false));
    return (int)model_return(&call, term_constant(32, 1));
}
