/* For a fork, the server makes a child and waits. For a snapshot it does the same, but the child is
 * a persistent child: it answers further requests itself, for as long as it can undo its runs. So
 * does the child for a batch, for as long as its runs end well. */
#include "runtime/server.h"

#include "runtime/fast.h"
#include "runtime/kernel.h"
#include "runtime/relatives.h"
#include "runtime/snapshot.h"
#include "runtime/tasks.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* glibc's other name for fork, which a program may use for a thing of its own. */
EXPORT pid_t __fork(void);

enum { EXIT_UNFIT = 1 }; /* A persistent child that exits otherwise has declined one run. */

/* Shared with the persistent child. If that is killed between runs, nobody can tell whether it had
 * taken a request, and a reply too many or too few would put all later ones out of step. The server
 * then leaves too, and the engine starts another. */
static volatile bool *is_reply_due;

static void reply(enum reply_kind kind, int32_t status)
{
    const struct reply message = {kind, status};
    *is_reply_due = false;
    if (KERNEL(write, REPLY_FD, &message, sizeof message) != sizeof message)
        kernel_exit(0);
}

static enum request await_request(void)
{
    uint8_t request = 0;
    if (KERNEL(read, REQUEST_FD, &request, 1) != 1)
        kernel_exit(0);
    *is_reply_due = true;
    return request;
}

static bool has_children(void)
{
    int64_t pid;
    while ((pid = KERNEL(wait4, -1, 0, WNOHANG | __WALL, 0)) > 0)
        continue;
    return pid == 0;
}

/* Orphans fall to the server. They may yet have something to do with what they were last given. */
static bool has_orphans(void)
{
    if (!has_children())
        return false;
    relatives_give_way(USUAL_PATIENCE);
    return has_children();
}

static void serve_persistently(void)
{
    int32_t exit_status;
    const enum snapshot_result result = snapshot_take(&exit_status);
    if (result == SNAPSHOT_UNFIT)
        kernel_exit(EXIT_UNFIT);
    if (result == SNAPSHOT_TAKEN)
        return;
    reply(REPLY_ENDED, W_EXITCODE(exit_status, 0));
    if (await_request() != REQUEST_SNAPSHOT)
        kernel_exit(0);
}

static void await_child(pid_t child, enum request request)
{
    int32_t status = 0;
    while (KERNEL(wait4, child, &status, 0, 0) == -EINTR)
        continue;
    if (!*is_reply_due)
        kernel_exit(0);
    if (request != REQUEST_SNAPSHOT)
        reply(has_orphans() ? REPLY_LEFT_ORPHANS : REPLY_ENDED, status);
    else
        reply(status == W_EXITCODE(EXIT_UNFIT, 0) ? REPLY_UNFIT : REPLY_DECLINED, status);
}

void server_pause(enum reply_kind kind)
{
    reply(kind, 0);
    if (await_request() != REQUEST_BATCH)
        kernel_exit(0);
}

void server_serve(void)
{
    const int64_t shared =
        KERNEL(mmap, 0, PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared < 0)
        kernel_exit(127);
    is_reply_due = (volatile bool *)shared;
    runtime.channel->server_id = tasks_own_process();
    runtime.channel->server_pid = (uint32_t)KERNEL(getpid, 0);
    KERNEL(prctl, PR_SET_CHILD_SUBREAPER, 1);
    /* A run may signal its whole group, and an orphan its parent: neither means the server. */
    uint64_t blocked = 0;
    KERNEL(rt_sigprocmask, SIG_BLOCK, &(uint64_t){UINT64_MAX}, &blocked, sizeof blocked);
    reply(REPLY_READY, CHANNEL_VERSION);
    enum request request;
    for (;;) {
        request = await_request();
        const pid_t child = __fork();
        if (child < 0)
            kernel_exit(127);
        if (child == 0)
            break;
        await_child(child, request);
    }
    KERNEL(rt_sigprocmask, SIG_SETMASK, &blocked, 0, sizeof blocked);
    if (runtime.setup.is_fast)
        fast_watch_steps();
    if (request == REQUEST_SNAPSHOT) {
        serve_persistently();
    } else if (request == REQUEST_FORK) {
        KERNEL(close, REQUEST_FD);
        KERNEL(close, REPLY_FD);
    }
}
