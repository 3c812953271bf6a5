/* The life of a worker. It opens one engine, and turns what each trial observes into messages.
 *
 * Most are sent in bulk when the trial reports progress, so the coordinator seldom wakes. What the
 * campaign might keep is sent at once: the next execution may hang until the worker is killed. */
#include "pool/worker.h"

#include "base/bitset.h"
#include "base/clock.h"
#include "exec/cores.h"
#include "exec/processes.h"
#include "pool/connection.h"
#include "search/engine.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_UNSENT = 1 << 20, KEPT_MEMORY = 16 << 20 };

struct buffers {
    byte_array in, out;
    size_t taken;   /* The start of `in`: offers that the trial has had. */
    uint64_t *told; /* The branches that any trial of this worker has covered. */
    bool stopped;
};

static void on_discovery(void *context, const struct discovery *discovery)
{
    struct buffers *buffers = context;
    bool urgent = outcome_is_finding(discovery->trace->outcome);
    for (size_t i = 0; i < discovery->gained_count; i++)
        urgent |= bitset_add(buffers->told, discovery->gained[i]);
    message_put_discovery(&buffers->out, discovery);
    if (urgent || buffers->out.count > MOST_UNSENT)
        connection_send(WORKER_SOCKET, &buffers->out);
}

static void drop_taken(struct buffers *buffers)
{
    connection_consume(&buffers->in, buffers->taken);
    buffers->taken = 0;
}

static bool is_told_to_stop(const struct buffers *buffers)
{
    size_t offset = buffers->taken;
    for (const struct message *message; (message = message_at(&buffers->in, offset));) {
        if (message->kind == MESSAGE_STOP)
            return true;
        offset += message->size;
    }
    return false;
}

static bool on_progress(void *context, const struct trial_totals *totals)
{
    struct buffers *buffers = context;
    message_put(&buffers->out, MESSAGE_PROGRESS, totals, sizeof *totals);
    drop_taken(buffers);
    buffers->stopped = !connection_send(WORKER_SOCKET, &buffers->out) ||
                       !connection_receive(WORKER_SOCKET, &buffers->in, false) ||
                       is_told_to_stop(buffers);
    return !buffers->stopped;
}

static void on_recap(void *context)
{
    struct buffers *buffers = context;
    message_put(&buffers->out, MESSAGE_RECAP, NULL, 0);
}

/* A variable that the user has not set either is not withheld. */
static void on_notice(void *context, const struct notice *notice)
{
    struct buffers *buffers = context;
    if (notice->kind != NOTICE_withheld || getenv(notice->site))
        message_put(&buffers->out, MESSAGE_NOTICE, notice, sizeof *notice);
}

static bool take_offer(void *context, struct input *input)
{
    struct buffers *buffers = context;
    const struct message *message = message_at(&buffers->in, buffers->taken);
    if (!message || message->kind != MESSAGE_OFFER)
        return false;
    const struct offered_input *offer = (const void *)message->body;
    ARRAY_ASSIGN(*input, offer->bytes, offer->size);
    buffers->taken += message->size;
    return true;
}

const struct message *worker_await(byte_array *buffers)
{
    const struct message *message;
    while (!(message = message_at(buffers, 0)) && connection_receive(WORKER_SOCKET, buffers, true))
        continue;
    return message;
}

/* False when no more will come. */
static bool await_trial(struct buffers *buffers, struct trial *trial)
{
    drop_taken(buffers);
    for (bool found = false; !found;) {
        const struct message *message = worker_await(&buffers->in);
        if (!message)
            return false;
        found = message->kind == MESSAGE_TRIAL;
        if (found)
            memcpy(trial, message->body, sizeof *trial);
        connection_consume(&buffers->in, message->size);
    }
    return true;
}

static bool run_trial(struct engine *engine, const struct trial *trial, struct buffers *buffers,
                      struct error *err)
{
    const struct trial_observer observer = {buffers,   on_discovery, on_progress,
                                            on_notice, take_offer,   on_recap};
    struct trial_result result = {0};
    buffers->stopped = false;
    message_put(&buffers->out, MESSAGE_STARTED, NULL, 0);
    if (!engine_run_trial(engine, trial, &observer, &result.totals, err))
        return false;
    result.stopped = buffers->stopped;
    message_put(&buffers->out, MESSAGE_RESULT, &result, sizeof result);
    connection_send(WORKER_SOCKET, &buffers->out);
    return true;
}

void worker_run_trials(const struct subject *subject)
{
    const size_t words = bitset_words(subject->program.branch_count);
    struct buffers buffers = {.told = memory_new(words, sizeof *buffers.told)};
    struct error err = {0};
    cores_claim();
    /* Paths and Z3's tables come and go. Memory that went back to the kernel would fault again. */
    mallopt(M_MMAP_THRESHOLD, KEPT_MEMORY / 4);
    mallopt(M_TRIM_THRESHOLD, KEPT_MEMORY);
    struct engine *engine = engine_open(subject, &err);
    bool ok = engine != NULL;
    for (struct trial trial; ok && await_trial(&buffers, &trial);)
        ok = run_trial(engine, &trial, &buffers, &err);
    if (engine)
        engine_close(engine);
    if (!ok) {
        message_put(&buffers.out, MESSAGE_FAILURE, &err, sizeof err);
        connection_send(WORKER_SOCKET, &buffers.out);
    }
    ARRAY_FREE(buffers.in);
    ARRAY_FREE(buffers.out);
    free(buffers.told);
}

/* Keeps nothing of the coordinator's open: not its lock, nor the other workers' sockets. */
static bool leave_coordinator(pid_t coordinator, int socket)
{
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != coordinator ||
        dup2(socket, WORKER_SOCKET) < 0)
        return false;
    closefrom(WORKER_SOCKET + 1);
    return fcntl(WORKER_SOCKET, F_SETFD, FD_CLOEXEC) == 0;
}

pid_t worker_fork(int socket, worker_life *life, const struct subject *subject)
{
    const pid_t coordinator = getpid();
    const pid_t pid = fork();
    if (pid == 0) {
        if (leave_coordinator(coordinator, socket))
            life(subject);
        _exit(0);
    }
    return pid;
}

bool worker_start(struct worker *worker, worker_life *life, const struct subject *subject,
                  struct error *err)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return FAIL(err, "cannot start a worker: %s; lower --jobs", strerror(errno));
    const pid_t pid = worker_fork(ends[1], life, subject);
    if (pid < 0) {
        error_set(err, "cannot start a worker: %s; lower --jobs", strerror(errno));
        close(ends[0]);
    } else {
        *worker = (struct worker){.pid = pid, .socket = ends[0]};
    }
    close(ends[1]);
    return pid > 0;
}

void worker_measure(const struct worker *worker, struct trial_totals *totals)
{
    static const char key[] = "VmHWM:";
    char *path = memory_format("/proc/%d/status", worker->pid);
    byte_array text = {0};
    clockid_t own;
    const char *peak = file_read_regular(path, &text) ? strstr((char *)text.items, key) : NULL;
    if (peak && clock_getcpuclockid(worker->pid, &own) == 0) {
        totals->peak_memory = strtoull(peak + strlen(key), NULL, 10) * 1024;
        totals->cpu_seconds = processes_cpu_seconds(worker->pid);
        const double own_seconds = clock_read(own);
        totals->program_cpu_seconds = totals->cpu_seconds - own_seconds;
        /* Nothing but a query keeps a worker busy and silent. */
        totals->solver_cpu_seconds += MAX(0, own_seconds - totals->seconds);
    }
    ARRAY_FREE(text);
    free(path);
}

void worker_dismiss(const struct worker *worker)
{
    if (worker_exists(worker))
        shutdown(worker->socket, SHUT_RDWR);
}

void worker_end(struct worker *worker, double timeout)
{
    if (!worker_exists(worker))
        return;
    const double deadline = clock_now() + timeout;
    while (worker->pid && waitpid(worker->pid, NULL, WNOHANG) == 0) {
        if (clock_now() >= deadline)
            kill(worker->pid, SIGKILL);
        poll(NULL, 0, 1);
    }
    close(worker->socket);
    *worker = (struct worker){0};
}
