#include "exec/supervisor.h"

#include "base/clock.h"
#include "base/process.h"
#include "exec/debugger.h"
#include "exec/namespaces.h"
#include "exec/processes.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/close_range.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SPARE_FD = REPLY_FD + 1, LEAST_FILES = SPARE_FD + 16, FAILED_TO_START = 127 };

static _Noreturn void give_up(int32_t complaints, const struct error *err)
{
    file_write_all(complaints, err, sizeof *err);
    _exit(FAILED_TO_START);
}

/* Every other descriptor closes on exec. */
static bool hand_over(const struct launch *launch)
{
    int32_t moved[LENGTH(launch->descriptors)];
    for (size_t i = 0; i < launch->descriptor_count; i++)
        moved[i] = fcntl(launch->descriptors[i].from, F_DUPFD_CLOEXEC, SPARE_FD);
    close_range(STDERR_FILENO + 1, UINT32_MAX, CLOSE_RANGE_CLOEXEC);
    const int32_t null = open("/dev/null", O_RDWR | O_CLOEXEC);
    bool ok = null >= 0;
    for (int32_t fd = 0; ok && fd <= STDERR_FILENO; fd++)
        ok = dup2(null, fd) == fd;
    for (size_t i = 0; ok && i < launch->descriptor_count; i++)
        ok = dup2(moved[i], launch->descriptors[i].to) >= 0;
    return ok;
}

static void reset_signals(void)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    /* Reaching our limit on files, or a pipe that nobody reads, is no crash of the program's. */
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
}

/* Only the soft limit, which the runtime raises for the larger stacks of its threads. */
static void limit_memory(uint64_t bytes)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_DATA, &limit);
    limit.rlim_cur = MIN(bytes, limit.rlim_max);
    setrlimit(RLIMIT_DATA, &limit);
}

static _Noreturn void become_program(const struct launch *launch, int32_t complaints)
{
    struct error err;
    complaints = fcntl(complaints, F_DUPFD_CLOEXEC, SPARE_FD);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setsid();
    reset_signals();
    personality(ADDR_NO_RANDOMIZE);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    /* First, or the real /dev/null would be open on a mount that lets its mode be changed. */
    if (!confinement_mount(launch->confinement, launch->scratch, complaints, &err))
        give_up(complaints, &err);
    if (!hand_over(launch)) {
        error_set(&err, "cannot give the program its descriptors: %s", strerror(errno));
        give_up(complaints, &err);
    }
    if (launch->terminal >= 0)
        ioctl(STDERR_FILENO, TIOCSCTTY, 0);
    if (!confinement_apply(launch->confinement, launch->scratch, &err))
        give_up(complaints, &err);
    if (launch->awaits_debugger) {
        prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
        close_range(STDERR_FILENO + 1, UINT32_MAX, 0); /* Their readers cannot wait for exec. */
        debugger_await();
    }
    if (launch->memory_limit)
        limit_memory(launch->memory_limit);
    execvpe(launch->executable, launch->argv, launch->environment);
    error_set(&err, "cannot run %s: %s; check the path after --, or build it with CC=pathsmith-cc",
              launch->executable, strerror(errno));
    give_up(complaints, &err);
}

/* The first process of a namespace. When it dies, the kernel kills all the others. */
static _Noreturn void become_init(void)
{
    close_range(0, UINT32_MAX, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGCHLD, SIG_IGN);
    for (;;)
        pause();
}

static pid_t start_program(const struct launch *launch, int32_t complaints)
{
    pid_t child = 1;
    if (launch->confinement.has_namespaces && (child = namespaces_enter() ? fork() : -1) == 0)
        become_init();
    if (child > 0 && (child = fork()) == 0)
        become_program(launch, complaints);
    if (child < 0) {
        struct error err;
        error_set(&err, "cannot start a process: %s", strerror(errno));
        file_write_all(complaints, &err, sizeof err);
    }
    return child;
}

/* Reports the program's end, and discards what it writes to its terminal. Returns when the socket
 * speaks: true if that is a dismissal, false if the owner has died. */
static bool watch(pid_t program, int32_t socket, int32_t terminal, int32_t deaths)
{
    struct pollfd watched[] = {{socket, POLLIN, 0}, {deaths, POLLIN, 0}, {terminal, POLLIN, 0}};
    char discarded[1 << 14];
    for (;;) {
        int32_t status;
        for (pid_t dead; (dead = waitpid(-1, &status, WNOHANG)) > 0;)
            if (dead == program)
                send(socket, &status, sizeof status, MSG_NOSIGNAL);
        poll(watched, LENGTH(watched), -1);
        if (watched[0].revents)
            return read(socket, discarded, 1) == 1;
        for (size_t i = 1; i < LENGTH(watched); i++)
            if (watched[i].revents && read(watched[i].fd, discarded, sizeof discarded) <= 0)
                watched[i].fd = -1;
    }
}

static void close_all_but(int32_t a, int32_t b)
{
    const uint32_t low = (uint32_t)MIN(a, b), high = (uint32_t)MAX(a, b);
    close_range(0, low - 1, 0);
    close_range(low + 1, high - 1, 0);
    close_range(high + 1, UINT32_MAX, 0);
}

static _Noreturn void become_supervisor(const struct launch *launch, int32_t socket,
                                        int32_t complaints)
{
    sigset_t signals;
    sigfillset(&signals);
    sigprocmask(SIG_SETMASK, &signals, NULL);
    signal(SIGCHLD, SIG_DFL);
    setsid();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    const pid_t program = start_program(launch, complaints);
    send(socket, &program, sizeof program, MSG_NOSIGNAL);
    close_all_but(socket, launch->terminal >= 0 ? launch->terminal : socket);

    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    const bool is_dismissed = watch(program, socket, launch->terminal, signalfd(-1, &signals, 0));
    processes_end_all();
    if (!is_dismissed)
        file_remove_tree(AT_FDCWD, launch->scratch->root);
    _exit(0);
}

bool supervisor_start(struct supervisor *supervisor, const struct launch *launch, struct error *err)
{
    /* Of the calls that there is no doing without, this is the newest. */
    if (close_range(UINT32_MAX, UINT32_MAX, CLOSE_RANGE_CLOEXEC) != 0)
        return FAIL(err,
                    "Pathsmith needs Linux 5.11 or later, and here close_range fails (%s); use a "
                    "newer kernel, or a container that allows that call",
                    strerror(errno));
    process_allow_files(LEAST_FILES);
    if (sysconf(_SC_OPEN_MAX) < LEAST_FILES)
        return FAIL(err, "the limit on open files is under %d; raise it with ulimit -n",
                    LEAST_FILES);
    int socket[2], complaints[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, socket) != 0 ||
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, complaints) != 0)
        return FAIL(err, "cannot start the program: %s", strerror(errno));
    const pid_t pid = fork();
    if (pid == 0)
        become_supervisor(launch, socket[1], complaints[1]);
    bool ok = pid > 0 || FAIL(err, "cannot start a process: %s", strerror(errno));
    close(socket[1]);
    close(complaints[1]);
    *supervisor =
        (struct supervisor){.pid = MAX(pid, 0), .socket = socket[0], .scratch = launch->scratch};
    overlays_receive(&launch->scratch->view.overlays, complaints[0]);
    ok = ok && TEMP_FAILURE_RETRY(read(complaints[0], err, sizeof *err)) == 0 &&
         (!launch->is_server || scratch_attach(launch->scratch, err));
    TEMP_FAILURE_RETRY(read(socket[0], &supervisor->program, sizeof supervisor->program));
    close(complaints[0]);
    if (pid < 0)
        close(socket[0]);
    if (!ok)
        supervisor_dismiss(supervisor);
    return ok;
}

/* Waits until a descriptor is readable or closed. False if it is not after `seconds`. */
static bool await(int32_t fd, double seconds)
{
    struct pollfd watched = {fd, POLLIN, 0};
    const double deadline = clock_now() + seconds;
    for (double left = seconds;; left = deadline - clock_now()) {
        const int ready = poll(&watched, 1, (int)ceil(fmin(fmax(left, 0) * 1000, INT32_MAX)));
        if (ready >= 0 || errno != EINTR)
            return ready > 0;
    }
}

bool supervisor_wait(const struct supervisor *supervisor, double seconds, int32_t *status)
{
    *status = SIGKILL; /* If the supervisor itself has gone, so has the program. */
    if (!await(supervisor->socket, seconds))
        return false;
    TEMP_FAILURE_RETRY(read(supervisor->socket, status, sizeof *status));
    return true;
}

void supervisor_dismiss(struct supervisor *supervisor)
{
    if (!supervisor->pid)
        return;
    send(supervisor->socket, "", 1, MSG_NOSIGNAL);
    TEMP_FAILURE_RETRY(waitpid(supervisor->pid, NULL, 0));
    close(supervisor->socket);
    scratch_detach(supervisor->scratch);
    supervisor->pid = 0;
}
