/* The life of a worker. It opens one engine, and turns what each trial observes into messages.
 *
 * Most are sent in bulk when the trial reports progress, so the coordinator seldom wakes. What the
 * campaign might keep is sent at once: the next execution may hang until the worker is killed. */
#include "pool/worker.h"

#include "base/bitset.h"
#include "base/clock.h"
#include "exec/processes.h"
#include "pool/channel.h"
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

struct mail {
    byte_array in, out;
    size_t taken;   /* The start of `in`: offers that the trial has had. */
    uint64_t *told; /* The branches that any trial of this worker has covered. */
    bool stopped;
};

static void on_discovery(void *context, const struct discovery *discovery)
{
    struct mail *mail = context;
    bool urgent = outcome_is_finding(discovery->trace->outcome);
    for (size_t i = 0; i < discovery->gained_count; i++)
        urgent |= bitset_add(mail->told, discovery->gained[i]);
    message_put_discovery(&mail->out, discovery);
    if (urgent || mail->out.count > MOST_UNSENT)
        channel_send(WORKER_CHANNEL, &mail->out);
}

static void drop_taken(struct mail *mail)
{
    channel_consume(&mail->in, mail->taken);
    mail->taken = 0;
}

static bool is_told_to_stop(const struct mail *mail)
{
    size_t offset = mail->taken;
    for (const struct message *message; (message = message_at(&mail->in, offset));) {
        if (message->kind == MESSAGE_STOP)
            return true;
        offset += message->size;
    }
    return false;
}

static bool on_progress(void *context, const struct trial_totals *totals)
{
    struct mail *mail = context;
    message_put(&mail->out, MESSAGE_PROGRESS, totals, sizeof *totals);
    drop_taken(mail);
    mail->stopped = !channel_send(WORKER_CHANNEL, &mail->out) ||
                    !channel_receive(WORKER_CHANNEL, &mail->in, false) || is_told_to_stop(mail);
    return !mail->stopped;
}

static void on_recap(void *context)
{
    struct mail *mail = context;
    message_put(&mail->out, MESSAGE_RECAP, NULL, 0);
}

/* A variable that the user has not set either is not withheld. */
static void on_notice(void *context, const struct notice *notice)
{
    struct mail *mail = context;
    if (notice->kind != NOTICE_withheld || getenv(notice->site))
        message_put(&mail->out, MESSAGE_NOTICE, notice, sizeof *notice);
}

static bool take_offer(void *context, struct input *input)
{
    struct mail *mail = context;
    const struct message *message = message_at(&mail->in, mail->taken);
    if (!message || message->kind != MESSAGE_OFFER)
        return false;
    const struct offered_input *offer = (const void *)message->body;
    ARRAY_ASSIGN(*input, offer->bytes, offer->size);
    mail->taken += message->size;
    return true;
}

const struct message *worker_await(byte_array *mail)
{
    const struct message *message;
    while (!(message = message_at(mail, 0)) && channel_receive(WORKER_CHANNEL, mail, true))
        continue;
    return message;
}

/* False when no more will come. */
static bool await_trial(struct mail *mail, struct trial *trial)
{
    drop_taken(mail);
    for (bool found = false; !found;) {
        const struct message *message = worker_await(&mail->in);
        if (!message)
            return false;
        found = message->kind == MESSAGE_TRIAL;
        if (found)
            memcpy(trial, message->body, sizeof *trial);
        channel_consume(&mail->in, message->size);
    }
    return true;
}

static bool run_trial(struct engine *engine, const struct trial *trial, struct mail *mail,
                      struct error *err)
{
    const struct trial_observer observer = {mail,    on_discovery, on_progress,
                                            on_notice, take_offer,   on_recap};
    struct trial_result result = {0};
    mail->stopped = false;
    message_put(&mail->out, MESSAGE_STARTED, NULL, 0);
    if (!engine_run_trial(engine, trial, &observer, &result.totals, err))
        return false;
    result.stopped = mail->stopped;
    message_put(&mail->out, MESSAGE_RESULT, &result, sizeof result);
    channel_send(WORKER_CHANNEL, &mail->out);
    return true;
}

void worker_run_trials(const struct subject *subject)
{
    const size_t words = bitset_words(subject->program.branch_count);
    struct mail mail = {.told = memory_new(words, sizeof *mail.told)};
    struct error err = {0};
    target_claim_core();
    /* Paths and Z3's tables come and go. Memory that went back to the kernel would fault again. */
    mallopt(M_MMAP_THRESHOLD, KEPT_MEMORY / 4);
    mallopt(M_TRIM_THRESHOLD, KEPT_MEMORY);
    struct engine *engine = engine_open(subject, &err);
    bool ok = engine != NULL;
    for (struct trial trial; ok && await_trial(&mail, &trial);)
        ok = run_trial(engine, &trial, &mail, &err);
    if (engine)
        engine_close(engine);
    if (!ok) {
        message_put(&mail.out, MESSAGE_FAILURE, &err, sizeof err);
        channel_send(WORKER_CHANNEL, &mail.out);
    }
    ARRAY_FREE(mail.in);
    ARRAY_FREE(mail.out);
    free(mail.told);
}

/* Keeps nothing of the coordinator's open: not its lock, nor the other workers' channels. */
static bool leave_coordinator(pid_t coordinator, int channel)
{
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != coordinator ||
        dup2(channel, WORKER_CHANNEL) < 0)
        return false;
    closefrom(WORKER_CHANNEL + 1);
    return fcntl(WORKER_CHANNEL, F_SETFD, FD_CLOEXEC) == 0;
}

pid_t worker_fork(int channel, worker_life *life, const struct subject *subject)
{
    const pid_t coordinator = getpid();
    const pid_t pid = fork();
    if (pid == 0) {
        if (leave_coordinator(coordinator, channel))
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
        *worker = (struct worker){.pid = pid, .channel = ends[0]};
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
        totals->program_cpu_seconds = totals->cpu_seconds - clock_read(own);
    }
    ARRAY_FREE(text);
    free(path);
}

void worker_dismiss(const struct worker *worker)
{
    if (worker_exists(worker))
        shutdown(worker->channel, SHUT_RDWR);
}

void worker_end(struct worker *worker, double patience)
{
    if (!worker_exists(worker))
        return;
    const double deadline = clock_now() + patience;
    while (worker->pid && waitpid(worker->pid, NULL, WNOHANG) == 0) {
        if (clock_now() >= deadline)
            kill(worker->pid, SIGKILL);
        poll(NULL, 0, 1);
    }
    close(worker->channel);
    *worker = (struct worker){0};
}
