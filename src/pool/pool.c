/* The coordinator's side of the pool.
 *
 * Each trial in flight is a job, which collects its worker's messages. The worker is free as soon
 * as the last of them has arrived, so a slow trial holds up the events of later ones but not their
 * work.
 *
 * Machines differ, and some stall. So in a cluster a trial that is overdue gets a backup on a
 * worker that has nothing else to do. Both would say the same, and the first to end counts. The
 * other's seat stays taken until it has stopped, so a rank that has stalled gets no more work. */
#include "pool/pool.h"

#include "base/clock.h"
#include "pool/channel.h"
#include "pool/worker.h"

#include <assert.h>
#include <math.h>
#include <poll.h>

enum { MOST_ATTEMPTS = 3, MOST_UNSENT = 32 << 20 };
static const double STOP_PATIENCE = 0.4, CLOSE_PATIENCE = 0.3; /* In seconds. */
/* A trial is overdue after this many times the usual, and this many seconds more. */
static const double OVERDUE_FACTOR = 2, OVERDUE_MARGIN = 0.2;
static const double USUAL_WEIGHT = 0.1; /* Of the latest trial, in what is usual. */

struct job {
    struct trial trial;
    void *tag;
    uint32_t attempts;
    struct trial_totals latest;
    byte_array messages;
    size_t delivered, checked; /* Offsets: messages between them wait to become events. */

    double submitted;
    uint32_t backups;     /* How many it has been given. */
    bool is_spare;        /* It belongs to its seat, and gives no events. */
    struct job *original; /* What a spare is a backup of; NULL if it is only waited out. */
};

struct seat {
    struct worker worker;
    struct job *job;   /* NULL if the seat is free. */
    byte_array unsent; /* Waiting for the worker to read would deadlock when it waits to write. */
    uint32_t rank;
    uint32_t defeats; /* How often a backup has overtaken it. */
    bool has_concluded; /* Its worker has ended a trial. */
};

struct pool {
    const struct subject *subject;
    const struct cluster *cluster;
    bool ordered;
    struct seat *seats;
    struct pollfd *polled; /* One for each seat, and one more. */
    uint32_t seat_count;
    ARRAY(struct job *) jobs; /* Oldest first. */
    struct job *spent;        /* The latest event may still point into it. */
    uint64_t executions;
    double kill_time;     /* When trials that were told to stop have had long enough; else 0. */
    double usual_seconds; /* Of a trial; 0 until one has ended. */
};

struct pool *pool_open(const struct subject *subject, uint32_t workers, bool ordered,
                       const struct cluster *cluster)
{
    struct pool *pool = memory_new(1, sizeof *pool);
    pool->subject = subject;
    pool->ordered = ordered;
    pool->seats = memory_new(workers, sizeof *pool->seats);
    pool->polled = memory_new(workers + 1, sizeof *pool->polled);
    pool->seat_count = workers;
    pool->cluster = cluster;
    for (uint32_t i = 0; cluster && i < workers; i++)
        pool->seats[i].rank = i % cluster->size;
    return pool;
}

static void job_free(struct job *job)
{
    if (job)
        ARRAY_FREE(job->messages);
    free(job);
}

static void vacate(struct seat *seat)
{
    if (seat->job && seat->job->is_spare)
        job_free(seat->job);
    seat->job = NULL;
}

void pool_close(struct pool *pool)
{
    for (uint32_t i = 0; i < pool->seat_count; i++) {
        worker_dismiss(&pool->seats[i].worker);
        vacate(&pool->seats[i]);
        ARRAY_FREE(pool->seats[i].unsent);
    }
    const double deadline = clock_now() + CLOSE_PATIENCE;
    for (uint32_t i = 0; i < pool->seat_count; i++)
        worker_end(&pool->seats[i].worker, deadline - clock_now());
    ARRAY_EACH(job, pool->jobs)
        job_free(*job);
    job_free(pool->spent);
    ARRAY_FREE(pool->jobs);
    free(pool->polled);
    free(pool->seats);
    free(pool);
}

static struct seat *free_seat(const struct pool *pool)
{
    struct seat *best = NULL;
    for (struct seat *seat = pool->seats; seat < pool->seats + pool->seat_count; seat++)
        if (!seat->job && (!best || seat->defeats < best->defeats))
            best = seat;
    return best;
}

bool pool_has_room(const struct pool *pool)
{
    return free_seat(pool) != NULL;
}

bool pool_is_idle(const struct pool *pool)
{
    return pool->jobs.count == 0;
}

uint64_t pool_executions(const struct pool *pool)
{
    return pool->executions;
}

/* A worker that cannot be told has died, which the next wait notices. */
static void tell(struct seat *seat, enum message_kind kind, const void *body, size_t size)
{
    message_put(&seat->unsent, kind, body, size);
    channel_send_some(seat->worker.channel, &seat->unsent);
}

static bool hire(const struct pool *pool, struct seat *seat, struct error *err)
{
    if (seat->rank == 0)
        return worker_start(&seat->worker, worker_run_trials, pool->subject, err);
    seat->worker.channel = cluster_dial(pool->cluster, seat->rank, err);
    seat->worker.is_remote = seat->worker.channel >= 0;
    return seat->worker.is_remote;
}

static bool attempt(struct pool *pool, struct seat *seat, struct error *err)
{
    if (!worker_exists(&seat->worker) && !hire(pool, seat, err))
        return false;
    seat->job->attempts++;
    seat->job->latest = (struct trial_totals){0};
    tell(seat, MESSAGE_TRIAL, &seat->job->trial, sizeof seat->job->trial);
    return true;
}

bool pool_submit(struct pool *pool, const struct trial *trial, void *tag, struct error *err)
{
    struct seat *seat = free_seat(pool);
    assert(seat && pool->kill_time == 0);
    seat->job = memory_copy(&(struct job){.trial = *trial, .tag = tag}, sizeof *seat->job);
    seat->job->submitted = clock_now();
    ARRAY_PUSH(pool->jobs, seat->job);
    return attempt(pool, seat, err);
}

static bool wants_offers(const struct seat *seat)
{
    return seat->job && seat->unsent.count <= MOST_UNSENT;
}

bool pool_wants_offers(const struct pool *pool)
{
    for (uint32_t i = 0; i < pool->seat_count; i++)
        if (wants_offers(&pool->seats[i]))
            return true;
    return false;
}

void pool_offer(struct pool *pool, const struct input *input, const void *except)
{
    for (struct seat *seat = pool->seats; seat < pool->seats + pool->seat_count; seat++) {
        if (!wants_offers(seat) || seat->job->tag == except)
            continue;
        struct offered_input *offer =
            message_add(&seat->unsent, MESSAGE_OFFER, sizeof *offer + input->count);
        offer->size = input->count;
        memcpy(offer->bytes, input->items, input->count);
    }
}

/* Each further backup waits twice as long: the trial may simply be a long one. */
static bool is_overdue(const struct pool *pool, const struct job *job)
{
    const double allowed = OVERDUE_FACTOR * pool->usual_seconds + OVERDUE_MARGIN;
    return job && !job->is_spare &&
           clock_now() - job->submitted > ldexp(allowed, (int)job->backups);
}

static bool start_backups(struct pool *pool, struct error *err)
{
    if (!pool->cluster || pool->usual_seconds == 0 || pool->kill_time > 0)
        return true;
    struct seat *seat = free_seat(pool);
    for (uint32_t i = 0; seat && i < pool->seat_count; i++) {
        struct job *job = pool->seats[i].job;
        if (!is_overdue(pool, job))
            continue;
        const struct job backup = {.trial = job->trial, .is_spare = true, .original = job};
        job->backups++;
        seat->job = memory_copy(&backup, sizeof backup);
        if (!attempt(pool, seat, err))
            return false;
        seat = free_seat(pool);
    }
    return true;
}

static void call_off_backups(const struct pool *pool, const struct job *job)
{
    for (uint32_t i = 0; job->backups && i < pool->seat_count; i++) {
        struct seat *seat = &pool->seats[i];
        if (seat->job && seat->job->original == job) {
            seat->job->original = NULL;
            tell(seat, MESSAGE_STOP, NULL, 0);
        }
    }
}

/* Gives a trial all that its backup has said, and leaves its own seat a spare to wait out. */
static void overtake(struct pool *pool, const struct job *backup)
{
    struct job *job = backup->original, *spare = memory_new(1, sizeof *spare);
    struct seat *seat = pool->seats;
    while (seat->job != job)
        seat++;
    spare->is_spare = true;
    if (job->messages.count > job->checked)
        channel_append(&spare->messages, job->messages.items + job->checked,
                       job->messages.count - job->checked);
    seat->job = spare;
    seat->defeats++;
    tell(seat, MESSAGE_STOP, NULL, 0);
    job->messages.count = job->checked;
    channel_append(&job->messages, backup->messages.items, backup->checked);
    job->checked = job->messages.count;
}

void pool_stop(struct pool *pool)
{
    if (pool->kill_time > 0)
        return;
    pool->kill_time = clock_now() + STOP_PATIENCE;
    ARRAY_EACH(job, pool->jobs)
        call_off_backups(pool, *job);
    for (uint32_t i = 0; i < pool->seat_count; i++)
        if (pool->seats[i].job)
            tell(&pool->seats[i], MESSAGE_STOP, NULL, 0);
}

/* Ends a worker in mid-trial. What it said in whole messages still counts. */
static void evict(struct seat *seat)
{
    worker_end(&seat->worker, 0);
    seat->has_concluded = false;
    seat->unsent.count = 0;
    seat->job->messages.count = seat->job->checked;
}

/* Gives a stopped trial the result that its worker did not. */
static void abandon(const struct pool *pool, struct seat *seat)
{
    if (seat->worker.pid && !seat->has_concluded)
        worker_measure(&seat->worker, &seat->job->latest);
    evict(seat);
    struct job *job = seat->job;
    const struct trial_result result = {.totals = job->latest, .stopped = true};
    message_put(&job->messages, MESSAGE_RESULT, &result, sizeof result);
    job->checked = job->messages.count;
    call_off_backups(pool, job);
    vacate(seat);
}

/* Runs a trial again on a new worker. If that is hopeless, `err` has `cause`. */
static bool recover(struct pool *pool, struct seat *seat, const char *cause, struct error *err)
{
    if (pool->kill_time > 0 || seat->job->is_spare ||
        (seat->rank && cluster_is_lost(pool->cluster))) {
        abandon(pool, seat);
        return true;
    }
    if (seat->job->attempts == MOST_ATTEMPTS)
        return seat->rank ? FAIL(err, "rank %u: %s", seat->rank, cause) : FAIL(err, "%s", cause);
    evict(seat);
    return attempt(pool, seat, err);
}

static void note_totals(struct pool *pool, struct job *job, const struct trial_totals *totals)
{
    pool->executions += totals->executions - job->latest.executions;
    job->latest = *totals;
}

static void conclude(struct pool *pool, struct seat *seat, const struct trial_result *result)
{
    struct job *job = seat->job->is_spare ? seat->job->original : seat->job;
    if (job) {
        const double weight = pool->usual_seconds > 0 ? USUAL_WEIGHT : 1;
        pool->usual_seconds += (result->totals.seconds - pool->usual_seconds) * weight;
        note_totals(pool, job, &result->totals);
        if (job != seat->job)
            overtake(pool, seat->job);
        call_off_backups(pool, job);
    }
    seat->has_concluded = true;
    vacate(seat);
}

static bool hear(struct pool *pool, struct seat *seat, struct error *err)
{
    struct job *job = seat->job;
    channel_consume(&job->messages, job->delivered);
    job->checked -= job->delivered;
    job->delivered = 0;
    if (!channel_receive(seat->worker.channel, &job->messages, false))
        return recover(pool, seat,
                       "workers keep dying in the same trial; if memory is short, lower --jobs",
                       err);

    for (const struct message *message; (message = message_at(&job->messages, job->checked));) {
        const void *body = message->body;
        if (message->kind == MESSAGE_FAILURE)
            return recover(pool, seat, ((const struct error *)body)->message, err);
        job->checked += message->size;
        if (message->kind == MESSAGE_PROGRESS && !job->is_spare)
            note_totals(pool, job, body);
        if (message->kind == MESSAGE_RESULT) {
            conclude(pool, seat, body);
            break;
        }
    }
    return true;
}

bool pool_wait(struct pool *pool, double seconds, int other, struct error *err)
{
    for (uint32_t i = 0; i < pool->seat_count; i++) {
        struct seat *seat = &pool->seats[i];
        if (seat->unsent.count)
            channel_send_some(seat->worker.channel, &seat->unsent);
        pool->polled[i] = (struct pollfd){seat->job ? seat->worker.channel : -1, POLLIN, 0};
    }
    pool->polled[pool->seat_count] = (struct pollfd){other, POLLIN, 0};
    poll(pool->polled, pool->seat_count + 1, (int)(seconds * 1000));
    for (uint32_t i = 0; i < pool->seat_count; i++) {
        struct seat *seat = &pool->seats[i];
        if (seat->job && pool->polled[i].revents && !hear(pool, seat, err))
            return false;
        if (seat->job && pool->kill_time > 0 && clock_now() >= pool->kill_time)
            abandon(pool, seat);
    }
    return start_backups(pool, err); /* Before new trials take the seats that have come free. */
}

static void retire(struct pool *pool, size_t index)
{
    struct job **slot = &pool->jobs.items[index];
    job_free(pool->spent);
    pool->spent = *slot;
    memmove(slot, slot + 1, (--pool->jobs.count - index) * sizeof *slot);
}

bool pool_next_event(struct pool *pool, struct event *event)
{
    const size_t eligible = pool->ordered ? MIN(pool->jobs.count, 1) : pool->jobs.count;
    for (size_t i = 0; i < eligible; i++) {
        struct job *job = pool->jobs.items[i];
        if (job->delivered == job->checked)
            continue;
        const struct message *message = message_at(&job->messages, job->delivered);
        job->delivered += message->size;
        *event = (struct event){job->tag, message->kind, message->body};
        if (message->kind == MESSAGE_RESULT)
            retire(pool, i);
        return true;
    }
    return false;
}
