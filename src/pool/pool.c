/* The coordinator's side of the pool.
 *
 * Each trial in flight is a job, which collects its worker's messages. The worker is free as soon
 * as the last of them has arrived, so a slow trial holds up the events of later ones but not their
 * work.
 *
 * Machines differ, and some stall. So in a cluster a trial that is overdue gets a backup on a
 * worker that has nothing else to do. Both would say the same, and the first to end counts. The
 * other's slot stays taken until it has stopped, so a rank that has stalled gets no more work.
 *
 * The more workers there are, the less often each reports and is sent offers. So the messages of a
 * second do not grow with their number. */
#include "pool/pool.h"

#include "base/clock.h"
#include "pool/connection.h"
#include "pool/feed.h"
#include "pool/worker.h"

#include <assert.h>
#include <math.h>
#include <poll.h>

enum { MOST_ATTEMPTS = 3 };
/* A second, over all workers. */
static const double MOST_REPORTS = 500, MOST_DELIVERIES = 2500;
static const double STOP_TIMEOUT = 0.4, CLOSE_TIMEOUT = 0.3; /* In seconds. */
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
    bool is_spare;        /* It belongs to its slot, and gives no events. */
    struct job *original; /* What a spare is a backup of; NULL if it is only waited out. */
};

struct slot {
    struct worker worker;
    struct job *job;   /* NULL if the slot is free. */
    byte_array unsent; /* Waiting for the worker to read would deadlock when it waits to write. */
    struct feed_reader reader;
    uint32_t rank;
    uint32_t times_overtaken; /* How often a backup has overtaken it. */
    bool has_concluded;       /* Its worker has ended a trial. */
};

struct pool {
    const struct subject *subject;
    const struct cluster *cluster;
    bool ordered;
    struct slot *slots;
    struct pollfd *polled; /* One for each slot, and one more. */
    uint32_t slot_count;
    ARRAY(struct job *) jobs; /* Oldest first. */
    struct job *spent;        /* The latest event may still point into it. */
    struct execution_counts executions;
    struct feed feed;
    double delivery_due;
    double kill_time;     /* When trials that were told to stop have had long enough; else 0. */
    double usual_seconds; /* Of a trial; 0 until one has ended. */
};

struct pool *pool_open(const struct subject *subject, uint32_t workers, bool ordered,
                       const struct cluster *cluster)
{
    struct pool *pool = memory_new(1, sizeof *pool);
    pool->subject = subject;
    pool->ordered = ordered;
    pool->slots = memory_new(workers, sizeof *pool->slots);
    pool->polled = memory_new(workers + 1, sizeof *pool->polled);
    pool->slot_count = workers;
    pool->cluster = cluster;
    for (uint32_t i = 0; cluster && i < workers; i++)
        pool->slots[i].rank = i % cluster->size;
    return pool;
}

static void job_free(struct job *job)
{
    if (job)
        ARRAY_FREE(job->messages);
    free(job);
}

static void vacate(struct slot *slot)
{
    if (slot->job && slot->job->is_spare)
        job_free(slot->job);
    slot->job = NULL;
}

void pool_close(struct pool *pool)
{
    for (uint32_t i = 0; i < pool->slot_count; i++) {
        worker_dismiss(&pool->slots[i].worker);
        vacate(&pool->slots[i]);
        ARRAY_FREE(pool->slots[i].unsent);
    }
    const double deadline = clock_now() + CLOSE_TIMEOUT;
    for (uint32_t i = 0; i < pool->slot_count; i++)
        worker_end(&pool->slots[i].worker, deadline - clock_now());
    ARRAY_EACH(job, pool->jobs)
        job_free(*job);
    job_free(pool->spent);
    ARRAY_FREE(pool->jobs);
    feed_free(&pool->feed);
    free(pool->polled);
    free(pool->slots);
    free(pool);
}

static struct slot *free_slot(const struct pool *pool)
{
    struct slot *best = NULL;
    for (struct slot *slot = pool->slots; slot < pool->slots + pool->slot_count; slot++)
        if (!slot->job && (!best || slot->times_overtaken < best->times_overtaken))
            best = slot;
    return best;
}

bool pool_has_room(const struct pool *pool)
{
    return free_slot(pool) != NULL;
}

bool pool_is_idle(const struct pool *pool)
{
    return pool->jobs.count == 0;
}

struct execution_counts pool_executions(const struct pool *pool)
{
    return pool->executions;
}

/* A worker that cannot be told has died, which the next wait notices. */
static void send_message(struct slot *slot, enum message_kind kind, const void *body, size_t size)
{
    message_put(&slot->unsent, kind, body, size);
    connection_send_some(slot->worker.socket, &slot->unsent);
}

static bool start_worker(const struct pool *pool, struct slot *slot, struct error *err)
{
    if (slot->rank == 0)
        return worker_start(&slot->worker, worker_run_trials, pool->subject, err);
    slot->worker.socket = cluster_connect(pool->cluster, slot->rank, err);
    slot->worker.is_remote = slot->worker.socket >= 0;
    return slot->worker.is_remote;
}

static bool attempt(struct pool *pool, struct slot *slot, struct error *err)
{
    if (!worker_exists(&slot->worker) && !start_worker(pool, slot, err))
        return false;
    slot->job->attempts++;
    slot->job->latest = (struct trial_totals){0};
    /* A worker that replaces another lacks even what its own trial has found. But in an ordered
     * pool it is to find that again. */
    const bool catches_up = slot->job->attempts > 1 && !pool->ordered;
    slot->reader = (struct feed_reader){.name = catches_up ? NULL : slot->job->tag};
    const struct assignment assignment = {slot->job->trial, pool->slot_count / MOST_REPORTS};
    if (assignment.trial.model)
        message_put_model(&slot->unsent, assignment.trial.model);
    send_message(slot, MESSAGE_TRIAL, &assignment, sizeof assignment);
    return true;
}

bool pool_submit(struct pool *pool, const struct trial *trial, void *tag, struct error *err)
{
    struct slot *slot = free_slot(pool);
    assert(slot && pool->kill_time == 0);
    slot->job = memory_copy(&(struct job){.trial = *trial, .tag = tag}, sizeof *slot->job);
    slot->job->submitted = clock_now();
    ARRAY_PUSH(pool->jobs, slot->job);
    return attempt(pool, slot, err);
}

bool pool_wants_offers(const struct pool *pool)
{
    for (uint32_t i = 0; i < pool->slot_count; i++)
        if (pool->slots[i].job &&
            feed_lag(&pool->feed, &pool->slots[i].reader) <= FEED_CAPACITY / 2)
            return true;
    return false;
}

void pool_offer(struct pool *pool, const struct input *input, const void *author)
{
    feed_post(&pool->feed, input, author);
}

void pool_add_tested(struct pool *pool, const uint32_t *branches, size_t count)
{
    feed_add_tested(&pool->feed, branches, count);
}

uint64_t pool_missed_offers(const struct pool *pool)
{
    return pool->feed.missed;
}

/* Each further backup waits twice as long: the trial may simply be a long one. One with no budget
 * is never overdue. */
static bool is_overdue(const struct pool *pool, const struct job *job)
{
    const double allowed = OVERDUE_FACTOR * pool->usual_seconds + OVERDUE_MARGIN;
    return job && !job->is_spare && (job->trial.executions || job->trial.seconds > 0) &&
           clock_now() - job->submitted > ldexp(allowed, (int)job->backups);
}

static bool start_backups(struct pool *pool, struct error *err)
{
    if (!pool->cluster || pool->usual_seconds == 0 || pool->kill_time > 0)
        return true;
    struct slot *slot = free_slot(pool);
    for (uint32_t i = 0; slot && i < pool->slot_count; i++) {
        struct job *job = pool->slots[i].job;
        if (!is_overdue(pool, job))
            continue;
        const struct job backup = {.trial = job->trial, .is_spare = true, .original = job};
        job->backups++;
        slot->job = memory_copy(&backup, sizeof backup);
        if (!attempt(pool, slot, err))
            return false;
        slot = free_slot(pool);
    }
    return true;
}

static void call_off_backups(const struct pool *pool, const struct job *job)
{
    for (uint32_t i = 0; job->backups && i < pool->slot_count; i++) {
        struct slot *slot = &pool->slots[i];
        if (slot->job && slot->job->original == job) {
            slot->job->original = NULL;
            send_message(slot, MESSAGE_STOP, NULL, 0);
        }
    }
}

/* Gives a trial all that its backup has said, and leaves its own slot a spare to wait out. */
static void overtake(struct pool *pool, const struct job *backup)
{
    assert(backup->is_spare && backup->original);
    struct job *job = backup->original, *spare = memory_new(1, sizeof *spare);
    struct slot *slot = pool->slots;
    while (slot->job != job)
        slot++;
    spare->is_spare = true;
    if (job->messages.count > job->checked)
        connection_append(&spare->messages, job->messages.items + job->checked,
                          job->messages.count - job->checked);
    slot->job = spare;
    slot->times_overtaken++;
    send_message(slot, MESSAGE_STOP, NULL, 0);
    job->messages.count = job->checked;
    connection_append(&job->messages, backup->messages.items, backup->checked);
    job->checked = job->messages.count;
}

void pool_stop(struct pool *pool)
{
    if (pool->kill_time > 0)
        return;
    pool->kill_time = clock_now() + STOP_TIMEOUT;
    ARRAY_EACH(job, pool->jobs)
        call_off_backups(pool, *job);
    for (uint32_t i = 0; i < pool->slot_count; i++)
        if (pool->slots[i].job)
            send_message(&pool->slots[i], MESSAGE_STOP, NULL, 0);
}

/* Ends a worker in mid-trial. What it said in whole messages still counts. */
static void evict(struct slot *slot)
{
    worker_end(&slot->worker, 0);
    slot->has_concluded = false;
    slot->unsent.count = 0;
    slot->job->messages.count = slot->job->checked;
}

/* Gives a stopped trial the result that its worker did not. */
static void abandon(const struct pool *pool, struct slot *slot)
{
    if (slot->worker.pid && !slot->has_concluded)
        worker_measure(&slot->worker, &slot->job->latest);
    evict(slot);
    struct job *job = slot->job;
    const struct trial_result result = {.totals = job->latest, .stopped = true};
    message_put(&job->messages, MESSAGE_RESULT, &result, sizeof result);
    job->checked = job->messages.count;
    call_off_backups(pool, job);
    vacate(slot);
}

/* Runs a trial again on a new worker. If that is hopeless, `err` has `cause`. */
static bool recover(struct pool *pool, struct slot *slot, const char *cause, struct error *err)
{
    if (pool->kill_time > 0 || slot->job->is_spare ||
        (slot->rank && cluster_is_lost(pool->cluster))) {
        abandon(pool, slot);
        return true;
    }
    if (slot->job->attempts == MOST_ATTEMPTS)
        return slot->rank ? FAIL(err, "rank %u: %s", slot->rank, cause) : FAIL(err, "%s", cause);
    evict(slot);
    return attempt(pool, slot, err);
}

static void note_totals(struct pool *pool, struct job *job, const struct trial_totals *totals)
{
    pool->executions.traced += totals->executions - job->latest.executions;
    for (enum stage_kind stage = 0; stage < STAGE_COUNT; stage++)
        pool->executions.fast +=
            totals->stages[stage].fast_executions - job->latest.stages[stage].fast_executions;
    job->latest = *totals;
}

static void conclude(struct pool *pool, struct slot *slot, const struct trial_result *result)
{
    struct job *job = slot->job->is_spare ? slot->job->original : slot->job;
    if (job) {
        const double weight = pool->usual_seconds > 0 ? USUAL_WEIGHT : 1;
        pool->usual_seconds += (result->totals.seconds - pool->usual_seconds) * weight;
        note_totals(pool, job, &result->totals);
        if (job != slot->job)
            overtake(pool, slot->job);
        call_off_backups(pool, job);
    }
    slot->has_concluded = true;
    vacate(slot);
}

static bool hear(struct pool *pool, struct slot *slot, struct error *err)
{
    struct job *job = slot->job;
    connection_consume(&job->messages, job->delivered);
    job->checked -= job->delivered;
    job->delivered = 0;
    if (!connection_receive(slot->worker.socket, &job->messages, false))
        return recover(pool, slot,
                       "workers keep dying in the same trial; if memory is short, lower --jobs",
                       err);

    for (const struct message *message; (message = message_at(&job->messages, job->checked));) {
        const void *body = message->body;
        if (message->kind == MESSAGE_FAILURE)
            return recover(pool, slot, ((const struct error *)body)->message, err);
        job->checked += message->size;
        if (message->kind == MESSAGE_PROGRESS && !job->is_spare)
            note_totals(pool, job, body);
        if (message->kind == MESSAGE_TAKEN)
            slot->reader.untaken -= *(const uint64_t *)body;
        if (message->kind == MESSAGE_RESULT) {
            conclude(pool, slot, body);
            break;
        }
    }
    return true;
}

static void deliver_offers(struct pool *pool)
{
    const double now = clock_now();
    if (now < pool->delivery_due || pool->kill_time > 0)
        return;
    pool->delivery_due = now + pool->slot_count / MOST_DELIVERIES;
    for (struct slot *slot = pool->slots; slot < pool->slots + pool->slot_count; slot++)
        if (slot->job)
            feed_read(&pool->feed, &slot->reader, &slot->unsent);
}

bool pool_wait(struct pool *pool, double seconds, int other, struct error *err)
{
    deliver_offers(pool);
    for (uint32_t i = 0; i < pool->slot_count; i++) {
        struct slot *slot = &pool->slots[i];
        if (slot->unsent.count)
            connection_send_some(slot->worker.socket, &slot->unsent);
        pool->polled[i] = (struct pollfd){slot->job ? slot->worker.socket : -1,
                                          slot->unsent.count ? POLLIN | POLLOUT : POLLIN, 0};
    }
    pool->polled[pool->slot_count] = (struct pollfd){other, POLLIN, 0};
    poll(pool->polled, pool->slot_count + 1, (int)(seconds * 1000));
    for (uint32_t i = 0; i < pool->slot_count; i++) {
        struct slot *slot = &pool->slots[i];
        if (slot->job && (pool->polled[i].revents & ~POLLOUT) && !hear(pool, slot, err))
            return false;
        if (slot->job && pool->kill_time > 0 && clock_now() >= pool->kill_time)
            abandon(pool, slot);
    }
    return start_backups(pool, err); /* Before new trials take the slots that have come free. */
}

static void retire(struct pool *pool, size_t index)
{
    struct job **place = &pool->jobs.items[index];
    job_free(pool->spent);
    pool->spent = *place;
    memmove(place, place + 1, (--pool->jobs.count - index) * sizeof *place);
}

/* The next one that is not for the pool alone, or NULL. */
static const struct message *take_message(struct job *job)
{
    while (job->delivered < job->checked) {
        const struct message *message = message_at(&job->messages, job->delivered);
        job->delivered += message->size;
        if (message->kind != MESSAGE_TAKEN)
            return message;
    }
    return NULL;
}

bool pool_next_event(struct pool *pool, struct event *event)
{
    const size_t eligible = pool->ordered ? MIN(pool->jobs.count, 1) : pool->jobs.count;
    for (size_t i = 0; i < eligible; i++) {
        struct job *job = pool->jobs.items[i];
        const struct message *message = take_message(job);
        if (!message)
            continue;
        *event =
            (struct event){job->tag, message->kind, message->body, message->size - sizeof *message};
        if (message->kind == MESSAGE_RESULT)
            retire(pool, i);
        return true;
    }
    return false;
}
