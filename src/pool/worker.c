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
#include "pool/feed.h"
#include "pool/inbox.h"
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
static const double REPORTS_A_RECAP = 20;

/* The worker's end of its connection. */
struct link {
    struct inbox inbox;
    byte_array out;
    byte_array recap; /* The latest, until it is sent. */
    uint64_t *told;   /* The branches that any trial of this worker has covered. */
    double report_seconds, report_due, recap_due;
    bool stopped;
};

static void on_discovery(void *context, const struct discovery *discovery)
{
    struct link *link = context;
    const bool is_known = inbox_knows(&link->inbox, discovery);
    bool urgent = discovery_went_wrong(discovery);
    for (size_t i = 0; i < discovery->gained_count; i++)
        urgent |= bitset_add(link->told, discovery->gained[i]) && !is_known;
    message_put_discovery(&link->out, discovery, is_known);
    if (urgent || link->out.count > MOST_UNSENT)
        connection_send(WORKER_SOCKET, &link->out);
}

static void put_recap(struct link *link)
{
    connection_append(&link->out, link->recap.items, link->recap.count);
    link->recap.count = 0;
}

static void report(struct link *link, const struct trial_totals *totals, double now)
{
    if (link->recap.count && now >= link->recap_due) {
        put_recap(link);
        link->recap_due = now + REPORTS_A_RECAP * link->report_seconds;
    }
    message_put(&link->out, MESSAGE_PROGRESS, totals, sizeof *totals);
    connection_send(WORKER_SOCKET, &link->out);
    link->report_due = now + link->report_seconds;
}

static bool on_progress(void *context, const struct trial_totals *totals)
{
    struct link *link = context;
    const double now = clock_now();
    if (now >= link->report_due)
        report(link, totals, now);
    link->stopped = !inbox_listen(&link->inbox);
    return !link->stopped;
}

static void on_recap(void *context)
{
    struct link *link = context;
    link->recap.count = 0;
    message_put(&link->recap, MESSAGE_RECAP, NULL, 0);
}

/* A variable that the user has not set either is not withheld. */
static void on_notice(void *context, const struct notice *notice)
{
    struct link *link = context;
    if (notice->kind != NOTICE_withheld || getenv(notice->site))
        message_put(&link->recap, MESSAGE_NOTICE, notice, sizeof *notice);
}

static void on_model(void *context, const struct saved_model *model)
{
    struct link *link = context;
    message_put_model(&link->out, model);
}

/* More is asked for while some is still to be run, so that the worker need not wait for it. */
static bool take_offer(void *context, struct input *input)
{
    struct link *link = context;
    struct inbox *inbox = &link->inbox;
    const bool has_one = inbox_take_offer(inbox, input);
    if (inbox->owed >= FEED_WINDOW / 2) {
        message_put(&link->out, MESSAGE_TAKEN, &inbox->owed, sizeof inbox->owed);
        connection_send(WORKER_SOCKET, &link->out);
        inbox->owed = 0;
    }
    return has_one;
}

static bool run_trial(struct engine *engine, const struct assignment *assignment, struct link *link,
                      struct error *err)
{
    const struct trial_observer observer = {link,       on_discovery, on_progress, on_notice,
                                            take_offer, on_recap,     on_model};
    struct trial_result result = {0};
    link->report_seconds = assignment->report_seconds;
    link->report_due = link->recap_due = 0;
    link->stopped = false;
    message_put(&link->out, MESSAGE_STARTED, NULL, 0);
    if (!engine_run_trial(engine, &assignment->trial, &observer, &result.totals, err))
        return false;
    result.stopped = link->stopped;
    put_recap(link);
    message_put(&link->out, MESSAGE_RESULT, &result, sizeof result);
    connection_send(WORKER_SOCKET, &link->out);
    return true;
}

void worker_run_trials(const struct subject *subject)
{
    const uint32_t branch_count = subject->program.branch_count;
    struct link link = {.told = memory_new(bitset_words(branch_count), sizeof *link.told)};
    struct error err = {0};
    inbox_init(&link.inbox, WORKER_SOCKET, branch_count);
    cores_claim();
    /* Paths and Z3's tables come and go. Memory that went back to the kernel would fault again. */
    mallopt(M_MMAP_THRESHOLD, KEPT_MEMORY / 4);
    mallopt(M_TRIM_THRESHOLD, KEPT_MEMORY);
    struct engine *engine = engine_open(subject, &err);
    bool ok = engine != NULL;
    for (struct assignment assignment; ok && inbox_await_trial(&link.inbox, &assignment);)
        ok = run_trial(engine, &assignment, &link, &err);
    if (engine)
        engine_close(engine);
    if (!ok) {
        message_put(&link.out, MESSAGE_FAILURE, &err, sizeof err);
        connection_send(WORKER_SOCKET, &link.out);
    }
    inbox_free(&link.inbox);
    ARRAY_FREE(link.out);
    ARRAY_FREE(link.recap);
    free(link.told);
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
