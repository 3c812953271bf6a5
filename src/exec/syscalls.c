#include "exec/syscalls.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/socket.h>

#define S(name) SCMP_SYS(name)

/* Newer than the oldest libseccomp that we build with. */
enum { FCHMODAT2 = 452, SETXATTRAT = 463, REMOVEXATTRAT = 466, FILE_SETATTR = 469 };

// clang-format off
static const int refused[] = {
    S(socket), S(connect), S(bind), S(io_uring_setup), S(bpf), S(perf_event_open),
    S(process_vm_writev), S(pidfd_getfd), S(open_by_handle_at), S(mount), S(umount2),
    S(mount_setattr), S(open_tree), S(fsopen), S(unshare), S(setns), S(add_key), S(request_key),
    S(keyctl), S(mq_open), S(mq_unlink), S(shmget), S(shmat), S(shmctl), S(semget), S(semop),
    S(semtimedop), S(semctl), S(msgget), S(msgsnd), S(msgrcv), S(msgctl), S(ioprio_set),
};

/* The first argument of these is a process, and 0 is the caller. */
static const int for_itself[] = {
    S(prlimit64), S(sched_setscheduler), S(sched_setparam), S(sched_setattr), S(sched_setaffinity),
};

/* These report success and do nothing. Landlock does not cover them, and the program has not even
 * root's right to give a file away. */
static const int ignored[] = {
    S(chown), S(fchown), S(lchown), S(fchownat), S(setxattr), S(lsetxattr), S(fsetxattr), SETXATTRAT,
    S(removexattr), S(lremovexattr), S(fremovexattr), REMOVEXATTRAT, FILE_SETATTR, S(sync), S(syncfs),
};

/* So do these, unless read-only mounts guard modes and times. */
static const int mode_changes[] = {
    S(chmod), S(fchmod), S(fchmodat), FCHMODAT2, S(utime), S(utimes), S(futimesat), S(utimensat),
};

static const int file_changes[] = {
    S(creat), S(openat2), S(unlink), S(unlinkat), S(rmdir), S(rename), S(renameat), S(renameat2),
    S(mkdir), S(mkdirat), S(mknod), S(mknodat), S(link), S(linkat), S(symlink), S(symlinkat),
};

static const int signalling[] = {
    S(kill), S(tkill), S(rt_sigqueueinfo), S(rt_tgsigqueueinfo), S(pidfd_send_signal),
};
// clang-format on

static const uint32_t refused_controls[] = {TIOCSTI, TIOCLINUX, FS_IOC_SETFLAGS, FS_IOC_FSSETXATTR};

/* Each of these returns 0, or minus an error number. */
static int answer_all(scmp_filter_ctx filter, uint32_t error, const int *calls, size_t count)
{
    int status = 0;
    for (size_t i = 0; !status && i < count; i++)
        status = seccomp_rule_add(filter, SCMP_ACT_ERRNO(error), calls[i], 0);
    return status;
}

static int refuse_if(scmp_filter_ctx filter, int call, uint32_t argument, uint32_t mask,
                     uint32_t value)
{
    return seccomp_rule_add(filter, SCMP_ACT_ERRNO(EACCES), call, 1,
                            SCMP_CMP(argument, SCMP_CMP_MASKED_EQ, mask, value));
}

static int refuse_opening(scmp_filter_ctx filter, uint32_t mask, uint32_t flags)
{
    const int status = refuse_if(filter, S(open), 1, mask, flags);
    return status ? status : refuse_if(filter, S(openat), 2, mask, flags);
}

static int guard_files(scmp_filter_ctx filter)
{
    static const uint32_t flags[] = {O_WRONLY, O_RDWR, O_CREAT};
    int status = answer_all(filter, EACCES, file_changes, LENGTH(file_changes));
    for (size_t i = 0; !status && i < LENGTH(flags); i++)
        status = refuse_opening(filter, flags[i], flags[i]);
    return status;
}

static int guard_truncation(scmp_filter_ctx filter)
{
    const int status = answer_all(filter, EACCES, (const int[]){S(truncate)}, 1);
    return status ? status : refuse_opening(filter, O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC);
}

/* A socket of a pair can send to any address, unless it is a local one with a connection. The
 * kernel takes SOCK_RAW for SOCK_DGRAM, and only these two have that bit. */
static int guard_socket_pairs(scmp_filter_ctx filter)
{
    const int status = seccomp_rule_add(filter, SCMP_ACT_ERRNO(EACCES), S(socketpair), 1,
                                        SCMP_A0(SCMP_CMP_NE, AF_UNIX, 0));
    return status ? status : refuse_if(filter, S(socketpair), 1, SOCK_DGRAM, SOCK_DGRAM);
}

static int refuse_unless(scmp_filter_ctx filter, int call, uint32_t argument, uint32_t value)
{
    return seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), call, 1,
                            SCMP_CMP(argument, SCMP_CMP_NE, value, 0));
}

/* A process may set its own limits, priority and cores. */
static int guard_other_processes(scmp_filter_ctx filter)
{
    int status = refuse_unless(filter, S(setpriority), 0, PRIO_PROCESS);
    if (!status)
        status = refuse_unless(filter, S(setpriority), 1, 0);
    for (size_t i = 0; !status && i < LENGTH(for_itself); i++)
        status = refuse_unless(filter, for_itself[i], 0, 0);
    return status;
}

/* Refuses the first arguments from `low` up to `end`, in blocks that share their high bits. */
static int refuse_between(scmp_filter_ctx filter, int call, uint64_t low, uint64_t end)
{
    int status = 0;
    for (uint64_t size; !status && low < end; low += size) {
        for (size = 1; low % (2 * size) == 0 && low + 2 * size <= end;)
            size *= 2;
        status = seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), call, 1,
                                  SCMP_A0(SCMP_CMP_MASKED_EQ, ~(size - 1), low));
    }
    return status;
}

/* LeakSanitizer stops its own threads, and reads their registers. */
static int guard_tracing(scmp_filter_ctx filter, bool may_inspect)
{
    static const uint64_t harmless[] = {PTRACE_GETREGS, PTRACE_ATTACH, PTRACE_DETACH,
                                        PTRACE_GETREGSET};
    uint64_t next = 0;
    int status = 0;
    for (size_t i = 0; may_inspect && !status && i < LENGTH(harmless); next = harmless[i++] + 1)
        status = refuse_between(filter, S(ptrace), next, harmless[i]);
    return status ? status
                  : seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), S(ptrace), 1,
                                     SCMP_A0(SCMP_CMP_GE, next, 0));
}

static int add_rules(scmp_filter_ctx filter, struct syscalls_guarded guarded)
{
    int status = answer_all(filter, EPERM, refused, LENGTH(refused));
    if (!status)
        status = answer_all(filter, 0, ignored, LENGTH(ignored));
    if (!status)
        status = guard_other_processes(filter);
    if (!status)
        status = guard_tracing(filter, guarded.tracing);
    if (!status)
        status = guard_socket_pairs(filter);
    for (size_t i = 0; !status && i < LENGTH(refused_controls); i++)
        status = refuse_if(filter, S(ioctl), 1, UINT32_MAX, refused_controls[i]);
    if (!status && !guarded.modes)
        status = answer_all(filter, 0, mode_changes, LENGTH(mode_changes));
    if (!status && !guarded.files)
        status = guard_files(filter);
    if (!status && !guarded.truncation)
        status = guard_truncation(filter);
    if (!status && !guarded.signals)
        status = answer_all(filter, EPERM, signalling, LENGTH(signalling));
    return status;
}

bool syscalls_confine(struct syscalls_guarded guarded)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    if (!filter)
        return false;
    /* Or the kernel would take the filter as a reason to slow speculation down. */
    seccomp_attr_set(filter, SCMP_FLTATR_CTL_SSB, 1);
    int status = add_rules(filter, guarded);
    if (!status)
        status = seccomp_load(filter);
    seccomp_release(filter);
    errno = -status;
    return !status;
}
