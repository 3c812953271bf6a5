#include "runtime/refusal.h"

#include "runtime/kernel.h"
#include "runtime/trap.h"

#include <errno.h>
#include <fcntl.h>

enum { NONE = -1 };

/* X(call, which argument is the path that it changes, which has the flags of open) */
#define WATCHED(X)        \
    X(open, 0, 1)         \
    X(openat, 1, 2)       \
    X(creat, 0, NONE)     \
    X(truncate, 0, NONE)  \
    X(unlink, 0, NONE)    \
    X(unlinkat, 1, NONE)  \
    X(mkdir, 0, NONE)     \
    X(mkdirat, 1, NONE)   \
    X(rmdir, 0, NONE)     \
    X(mknodat, 1, NONE)   \
    X(rename, 1, NONE)    \
    X(renameat, 3, NONE)  \
    X(renameat2, 3, NONE) \
    X(link, 1, NONE)      \
    X(linkat, 3, NONE)    \
    X(symlink, 1, NONE)   \
    X(symlinkat, 2, NONE) \
    X(chmod, 0, NONE)     \
    X(fchmodat, 1, NONE)  \
    X(utimensat, 1, NONE) \
    X(socket, NONE, NONE) \
    X(shmget, NONE, NONE) \
    X(semget, NONE, NONE) \
    X(msgget, NONE, NONE) \
    X(mq_open, NONE, NONE)

#define X(name, path, flags) {SYS_##name, flags, O_WRONLY | O_RDWR | O_CREAT},
static const struct trap_rule rules[] = {WATCHED(X)};
#undef X

static const struct {
    const char *name;
    int32_t path;
} calls[] = {
#define X(name, path, flags) {#name, path},
    WATCHED(X)
#undef X
};

static struct refusal *refusal;

static void copy_text(char *to, size_t room, const char *text)
{
    for (; text && *text && room > 1; room--)
        *to++ = *text++;
    *to = 0;
}

/* An overlay answers EOVERFLOW for a file whose owner it does not know, and EXDEV for renaming a
 * folder that it has from below. What is mounted on is EBUSY, and a file too large to copy EFBIG.
 */
static bool is_refusal(int64_t error)
{
    return error == EROFS || error == EACCES || error == EPERM || error == EOVERFLOW ||
           error == EXDEV || error == EBUSY || error == EFBIG;
}

/* glibc tries a local socket for each lookup of a user or a host, and does well without. */
static bool is_routine(int64_t number, const uint64_t *arguments)
{
    enum { LOCAL = 1, STREAM_NOT_BLOCKING = 1 | O_CLOEXEC | O_NONBLOCK };
    return number == SYS_socket && arguments[0] == LOCAL && arguments[1] == STREAM_NOT_BLOCKING;
}

static int64_t on_call(int64_t number, const uint64_t *arguments)
{
    const int64_t result = trap_perform(number, arguments);
    for (size_t i = 0; is_refusal(-result) && i < sizeof rules / sizeof *rules; i++) {
        if (rules[i].number != number || is_routine(number, arguments))
            continue;
        refusal->error = (int32_t)-result;
        copy_text(refusal->call, sizeof refusal->call, calls[i].name);
        copy_text(refusal->path, sizeof refusal->path,
                  calls[i].path == NONE ? NULL : (const char *)arguments[calls[i].path]);
    }
    return result;
}

void refusal_watch(struct refusal *latest)
{
    refusal = latest;
    trap_only(rules, sizeof rules / sizeof *rules, on_call);
}
