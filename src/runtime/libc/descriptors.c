/* Input through file descriptors. The kernel tells which file one reads, so open and dup need no
 * model. */
#include "runtime/kernel.h"
#include "runtime/libc/fortified.h"
#include "runtime/libc/random.h"
#include "runtime/libc/stream.h"

#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <termios.h>
#include <unistd.h>

static struct cursor cursor_of(int fd)
{
    const struct source *source = sources_behind(fd);
    return (struct cursor){.source = source,
                           .position = source ? (uint64_t)KERNEL(lseek, fd, 0, SEEK_CUR) : 0};
}

/* For the functions whose fourth argument is a position. */
static struct cursor cursor_at(const struct call *call, int fd, off_t position)
{
    const struct cursor cursor = {.source = sources_behind(fd), .position = (uint64_t)position};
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

MODEL(ssize_t, read, (int fd, void *buffer, size_t size))
{
    const struct call call = ENTER(read);
    const struct cursor cursor = cursor_of(fd);
    if (waits_for_user(&cursor, fd))
        return 0;
    return account(&call, fd, &cursor, buffer, size, read(fd, buffer, size));
}

MODEL(ssize_t, __read_chk, (int fd, void *buffer, size_t size, size_t room))
{
    const struct call call = ENTER(__read_chk);
    const struct cursor cursor = cursor_of(fd);
    if (waits_for_user(&cursor, fd))
        return 0;
    return account(&call, fd, &cursor, buffer, size, __read_chk(fd, buffer, size, room));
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
    return account_parts(&call, cursor, parts, count, readv(fd, parts, count));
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
    ENTER(mmap);
    void *memory = mmap(hint, size, protection, flags, fd, position);
    if (memory == MAP_FAILED)
        return memory;
    const struct source *source = flags & MAP_ANONYMOUS ? NULL : sources_behind(fd);
    const uint64_t length = source ? sources_length(source).value : 0;
    if (!(flags & MAP_ANONYMOUS))
        notices_unfollowed("a file that is mapped", 0);
    shadow_clear((uintptr_t)memory, size);
    if (length > (uint64_t)position)
        sources_label(source, (uint64_t)position, memory, MIN(size, length - (uint64_t)position));
    return memory;
}
