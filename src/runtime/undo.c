#include "runtime/undo.h"

#include "runtime/kernel.h"
#include "runtime/mappings.h"
#include "runtime/pages.h"
#include "runtime/trap.h"

#include <fcntl.h>
#include <signal.h>

enum { SIGNALS = 64, STANDARD_STREAMS = 3, NO_MASK = -1 };

/* The runtime's other descriptors come before these. */
enum { FOLDER_FD = PAGEMAP_FD + 1, STREAM_FDS };

/* It lies in the workspace, like the snapshot. */
static struct journal {
    void (*on_exit)(int32_t status);
    uint64_t changed_signals, blocked_signals;
    struct kernel_sigaction actions[SIGNALS]; /* The old ones of the changed signals. */
    int64_t umask;
    uint32_t changed_streams; /* A bit for each. */
    bool has_moved, has_changed_stack;
} * journal;

void undo_setup(void)
{
    journal = kernel_workspace(sizeof *journal);
    trap_setup();
}

static _Noreturn void give_up(void)
{
    kernel_exit(0);
}

static int64_t change_mapping(int64_t number, const uint64_t *arguments)
{
    int64_t result;
    if (!mappings_change(number, arguments, &result))
        give_up();
    return result;
}

/* SIGSYS is ours, but programs that catch every fatal signal ask for it too. */
static int64_t pretend_action(const uint64_t *arguments)
{
    static struct kernel_sigaction pretended;
    const struct kernel_sigaction old = pretended;
    if (arguments[1])
        pretended = *(const struct kernel_sigaction *)arguments[1];
    if (arguments[2])
        *(struct kernel_sigaction *)arguments[2] = old;
    return 0;
}

static int64_t change_action(const uint64_t *arguments)
{
    const uint32_t index = (uint32_t)arguments[0] - 1;
    if (index + 1 == SIGSYS)
        return pretend_action(arguments);
    if (index < SIGNALS && arguments[1] && !(journal->changed_signals >> index & 1) &&
        KERNEL(rt_sigaction, index + 1, 0, &journal->actions[index], sizeof(uint64_t)) == 0)
        journal->changed_signals |= UINT64_C(1) << index;
    return trap_perform(SYS_rt_sigaction, arguments);
}

static int64_t change_umask(const uint64_t *arguments)
{
    const int64_t old = trap_perform(SYS_umask, arguments);
    if (journal->umask == NO_MASK)
        journal->umask = old;
    return old;
}

/* `fd` is the descriptor that the call changes. */
static int64_t change_descriptor(uint32_t fd, int64_t number, const uint64_t *arguments)
{
    if (fd >= CHANNEL_FD || (uint32_t)arguments[0] >= CHANNEL_FD)
        give_up();
    if (fd < STANDARD_STREAMS)
        journal->changed_streams |= 1u << fd;
    return trap_perform(number, arguments);
}

static int64_t on_call(int64_t number, const uint64_t *arguments)
{
    switch (number) {
    case SYS_exit:
    case SYS_exit_group:
        journal->has_changed_stack = !trap_is_on_own_stack();
        journal->on_exit((int32_t)(arguments[0] & 0xff));
        return 0;
    case SYS_brk:
    case SYS_mmap:
    case SYS_munmap:
    case SYS_mremap:
    case SYS_mprotect:
    case SYS_madvise:
        return change_mapping(number, arguments);
    case SYS_rt_sigaction:
        return change_action(arguments);
    case SYS_umask:
        return change_umask(arguments);
    case SYS_chdir:
    case SYS_fchdir:
        journal->has_moved = true;
        return trap_perform(number, arguments);
    case SYS_prlimit64:
        if (arguments[2])
            give_up();
        return trap_perform(number, arguments);
    case SYS_close:
    case SYS_fcntl:
    case SYS_ioctl:
        return change_descriptor((uint32_t)arguments[0], number, arguments);
    case SYS_dup2:
    case SYS_dup3:
        return change_descriptor((uint32_t)arguments[1], number, arguments);
    default:
        give_up();
    }
}

bool undo_start(void (*on_exit)(int32_t status))
{
    journal->on_exit = on_exit;
    journal->umask = NO_MASK;
    const int64_t folder = KERNEL(open, ".", O_PATH);
    bool ok = KERNEL(dup2, folder, FOLDER_FD) >= 0 && KERNEL(close, folder) == 0;
    for (int32_t fd = 0; fd < STANDARD_STREAMS; fd++)
        ok &= KERNEL(dup2, fd, STREAM_FDS + fd) >= 0;
    KERNEL(rt_sigprocmask, SIG_BLOCK, 0, &journal->blocked_signals, sizeof(uint64_t));
    /* A descriptor that was opened before us could not be put back. */
    const int64_t next = KERNEL(fcntl, 0, F_DUPFD, 0);
    return ok && next == STANDARD_STREAMS && KERNEL(close, next) == 0 && trap_start(on_call);
}

static void undo_signals(void)
{
    for (; journal->changed_signals; journal->changed_signals &= journal->changed_signals - 1) {
        const int32_t index = __builtin_ctzll(journal->changed_signals);
        KERNEL(rt_sigaction, index + 1, &journal->actions[index], 0, sizeof(uint64_t));
    }
    if (journal->has_changed_stack)
        trap_claim_stack();
    KERNEL(rt_sigprocmask, SIG_SETMASK, &journal->blocked_signals, 0, sizeof(uint64_t));
}

void undo_run(void)
{
    undo_signals();
    KERNEL(close_range, STANDARD_STREAMS, CHANNEL_FD - 1, 0);
    KERNEL(close_range, STREAM_FDS + STANDARD_STREAMS, UINT32_MAX, 0);
    for (int32_t fd = 0; fd < STANDARD_STREAMS; fd++)
        if (journal->changed_streams >> fd & 1)
            KERNEL(dup2, STREAM_FDS + fd, fd);
    if (journal->has_moved)
        KERNEL(fchdir, FOLDER_FD);
    if (journal->umask != NO_MASK)
        KERNEL(umask, journal->umask);
    journal->changed_streams = 0;
    journal->has_moved = false;
    journal->umask = NO_MASK;
}
