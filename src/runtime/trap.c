/* A seccomp filter lets harmless calls through at full speed, and turns the others into SIGSYS. A
 * call is harmless if it changes nothing, or only files, which are the engine's to clean, or only
 * what is put back after every run anyway: the run's own descriptors, and the signal mask
 * and stack. */
#include "runtime/trap.h"

#include "runtime/kernel.h"

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <ucontext.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define FIELD(name) ((uint32_t)offsetof(struct seccomp_data, name))

// clang-format off
static const uint16_t harmless[] = {
    SYS_open, SYS_openat, SYS_creat, SYS_stat, SYS_lstat, SYS_statx, SYS_newfstatat, SYS_statfs,
    SYS_access, SYS_faccessat, SYS_faccessat2, SYS_readlink, SYS_readlinkat, SYS_getcwd, SYS_getxattr,
    SYS_lgetxattr, SYS_unlink, SYS_unlinkat, SYS_rename, SYS_renameat, SYS_renameat2, SYS_mkdir,
    SYS_mkdirat, SYS_rmdir, SYS_link, SYS_linkat, SYS_symlink, SYS_symlinkat, SYS_truncate, SYS_chmod,
    SYS_fchmod, SYS_fchmodat, SYS_chown, SYS_fchown, SYS_fchownat, SYS_utime, SYS_utimensat, SYS_sync,
    SYS_pipe, SYS_pipe2, SYS_socket, SYS_poll, SYS_ppoll, SYS_select, SYS_pselect6,
    SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_sigaltstack, SYS_kill, SYS_tgkill, SYS_futex, SYS_wait4,
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgrp, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
    SYS_getgroups, SYS_uname, SYS_sysinfo, SYS_getrandom, SYS_sched_getaffinity, SYS_sched_yield,
    SYS_time, SYS_gettimeofday, SYS_clock_gettime, SYS_nanosleep, SYS_clock_nanosleep, SYS_mincore,
    SYS_rt_sigpending, SYS_waitid, SYS_socketpair, SYS_epoll_create, SYS_epoll_create1, SYS_epoll_ctl,
    SYS_epoll_wait, SYS_epoll_pwait, SYS_eventfd2, SYS_signalfd4, SYS_timerfd_create, SYS_timerfd_settime,
};

/* These are harmless unless their first argument is one of the runtime's descriptors. */
static const uint16_t on_descriptors[] = {
    SYS_read, SYS_write, SYS_pread64, SYS_pwrite64, SYS_readv, SYS_writev, SYS_lseek, SYS_fstat,
    SYS_fstatfs, SYS_dup, SYS_getdents64, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_fadvise64,
    SYS_flock, SYS_sendto, SYS_recvfrom, SYS_recvmsg, SYS_shutdown, SYS_getsockopt,
};
// clang-format on

/* The program's handlers of fatal signals run on this stack too. */
enum { STACK_SIZE = 1 << 20 };

static trap_handler *current_handler;
static void *stack;

void trap_setup(void)
{
    stack = kernel_workspace(STACK_SIZE);
}

void trap_claim_stack(void)
{
    KERNEL(sigaltstack, (&(stack_t){.ss_sp = stack, .ss_size = STACK_SIZE}), 0);
}

bool trap_is_on_own_stack(void)
{
    return (uintptr_t)__builtin_frame_address(0) - (uintptr_t)stack < STACK_SIZE;
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    (void)number;
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    const greg_t arguments[] = {registers[REG_RDI], registers[REG_RSI], registers[REG_RDX],
                                registers[REG_R10], registers[REG_R8],  registers[REG_R9]};
    registers[REG_RAX] =
        current_handler(info->si_code > 0 ? info->si_syscall : -1, (const uint64_t *)arguments);
}

int64_t trap_perform(int64_t number, const uint64_t *arguments)
{
    return kernel_call(number, arguments[0], arguments[1], arguments[2], arguments[3], arguments[4],
                       arguments[5]);
}

enum { LOAD = BPF_LD | BPF_W | BPF_ABS, LENGTH_OF_END = 6 };

struct filter {
    struct sock_filter code[COUNT(harmless) + COUNT(on_descriptors) + 19];
    uint16_t length;
};

static void add_statement(struct filter *filter, uint16_t code, uint32_t operand)
{
    filter->code[filter->length++] = (struct sock_filter)BPF_STMT(code, operand);
}

/* `yes` and `no` are places in the filter; 0 stands for the next. */
static void add_jump(struct filter *filter, uint16_t test, uint32_t operand, size_t yes, size_t no)
{
    const size_t next = filter->length + 1u;
    filter->code[filter->length++] = (struct sock_filter)BPF_JUMP(BPF_JMP | test | BPF_K, operand,
                                                                  (uint8_t)(yes ? yes - next : 0),
                                                                  (uint8_t)(no ? no - next : 0));
}

/* Ends the filter with a trap for all but kernel_call, and then the place that allows a call. */
static bool install(struct filter *filter, trap_handler *handler)
{
    const size_t allow = filter->length + LENGTH_OF_END - 1u, trap = allow - 1;
    const uint64_t site = (uintptr_t)kernel_call_site;
    add_statement(filter, LOAD, FIELD(instruction_pointer));
    add_jump(filter, BPF_JEQ, (uint32_t)site, 0, trap);
    add_statement(filter, LOAD, FIELD(instruction_pointer) + 4);
    add_jump(filter, BPF_JEQ, (uint32_t)(site >> 32), allow, trap);
    add_statement(filter, BPF_RET | BPF_K, SECCOMP_RET_TRAP);
    add_statement(filter, BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    const struct sock_fprog program = {filter->length, filter->code};
    current_handler = handler;
    return kernel_catch(SIGSYS, on_signal, 0, UINT64_MAX) &&
           KERNEL(prctl, PR_SET_NO_NEW_PRIVS, 1) == 0 &&
           KERNEL(seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program) == 0;
}

/* close, fcntl and ioctl are like the other calls on descriptors, except where they close a
 * standard stream, or mark it to be closed. */
bool trap_start(trap_handler *handler)
{
    struct filter filter;
    const size_t allow = COUNT(filter.code) - 1, end = allow + 1 - LENGTH_OF_END,
                 descriptor = end - 3, closing = descriptor - 2, control = closing - 3;
    filter.length = 0;
    add_statement(&filter, LOAD, FIELD(nr));
    for (size_t i = 0; i < COUNT(on_descriptors); i++)
        add_jump(&filter, BPF_JEQ, on_descriptors[i], descriptor, 0);
    add_jump(&filter, BPF_JEQ, SYS_close, closing, 0);
    add_jump(&filter, BPF_JEQ, SYS_fcntl, control, 0);
    add_jump(&filter, BPF_JEQ, SYS_ioctl, control, 0);
    for (size_t i = 0; i < COUNT(harmless); i++)
        add_jump(&filter, BPF_JEQ, harmless[i], allow, 0);
    add_jump(&filter, BPF_JEQ, 0, end, end);

    add_statement(&filter, LOAD, FIELD(args[1])); /* control */
    add_jump(&filter, BPF_JEQ, F_SETFD, closing, 0);
    add_jump(&filter, BPF_JEQ, FIOCLEX, closing, descriptor);

    add_statement(&filter, LOAD, FIELD(args[0])); /* closing */
    add_jump(&filter, BPF_JGT, STDERR_FILENO, descriptor, end);

    add_statement(&filter, LOAD, FIELD(args[0])); /* descriptor */
    add_jump(&filter, BPF_JSET, 1u << 31, allow, 0);
    add_jump(&filter, BPF_JGE, CHANNEL_FD, end, allow);
    return install(&filter, handler);
}

bool trap_only(const struct trap_rule *rules, size_t count, trap_handler *handler)
{
    struct filter filter;
    size_t end = count + 2;
    for (size_t i = 0; i < count; i++)
        end += rules[i].flags < 0 ? 0 : 2;
    const size_t allow = end + LENGTH_OF_END - 1;
    filter.length = 0;
    add_statement(&filter, LOAD, FIELD(nr));
    for (const struct trap_rule *rule = rules; rule < rules + count; rule++) {
        if (rule->flags < 0) {
            add_jump(&filter, BPF_JEQ, (uint32_t)rule->number, end, 0);
            continue;
        }
        add_jump(&filter, BPF_JEQ, (uint32_t)rule->number, 0, filter.length + 3u);
        add_statement(&filter, LOAD, FIELD(args) + 8 * (uint32_t)rule->flags);
        add_jump(&filter, BPF_JSET, rule->bits, end, allow);
    }
    add_jump(&filter, BPF_JEQ, 0, allow, allow);
    return install(&filter, handler);
}
