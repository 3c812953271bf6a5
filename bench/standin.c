/* A stand-in for the engine, for bench/scaling.py. Linked with the rest of pathsmith, it gives a
 * campaign whose workers run nothing and mostly sleep, so that hundreds fit on one core. The pool,
 * the store and the MPI proxies are the real ones.
 *
 * STANDIN_SCRIPT names the script: the seconds of a traced run, the untraced executions of a
 * second, the number of tests, and for each the mean seconds until one worker finds it, its size,
 * and its branches after their number. Each worker finds each test at a time of its own, drawn from
 * the exponential distribution, unless it has imported it by then. Either way the test costs it a
 * traced run. At its end each rank writes its figures to STANDIN_SCRIPT.PID. */
#include "base/clock.h"
#include "exec/cores.h"
#include "pool/cluster.h"
#include "search/engine.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* As in search/monitor.c. */
static const double PROGRESS_SECONDS = 0.05, RECAP_SECONDS = 1;
enum { NOTICES = 20 }; /* In a recap. */

struct test {
    double mean_seconds;
    uint32_t size;
    index_array branches;
};

struct traffic {
    _Atomic uint64_t writes, bytes;
};

static struct {
    double traced_seconds, fast_rate;
    ARRAY(struct test) tests;
    pid_t rank;
} script;

/* Shared by a rank and its workers. */
static struct figures {
    struct traffic up, down;
    _Atomic uint64_t finds, imports;
    _Atomic uint64_t complete, complete_ms; /* Workers that came to have every test, and when. */
} * figures;

static double read_number(char **cursor)
{
    return strtod(*cursor, cursor);
}

__attribute__((constructor)) static void read_script(void)
{
    const char *path = getenv("STANDIN_SCRIPT");
    byte_array text = {0};
    if (!path || !file_read_regular(path, &text)) {
        fputs("standin: STANDIN_SCRIPT names no file; run bench/scaling.py\n", stderr);
        exit(2);
    }
    char *cursor = (char *)text.items;
    script.traced_seconds = read_number(&cursor);
    script.fast_rate = read_number(&cursor);
    for (size_t tests = (size_t)read_number(&cursor); tests; tests--) {
        struct test test = {.mean_seconds = read_number(&cursor)};
        test.size = (uint32_t)read_number(&cursor);
        for (size_t branches = (size_t)read_number(&cursor); branches; branches--)
            ARRAY_PUSH(test.branches, (uint32_t)read_number(&cursor));
        ARRAY_PUSH(script.tests, test);
    }
    ARRAY_FREE(text);
    script.rank = getpid();
    figures =
        mmap(NULL, sizeof *figures, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
}

/* Measuring. The linker sends the calls of these two functions here. */

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
ssize_t __real_send(int socket, const void *bytes, size_t size, int flags);
ssize_t __wrap_send(int socket, const void *bytes, size_t size, int flags);
void __real_cluster_leave(struct cluster *cluster);
void __wrap_cluster_leave(struct cluster *cluster);

ssize_t __wrap_send(int socket, const void *bytes, size_t size, int flags)
{
    const ssize_t sent = __real_send(socket, bytes, size, flags);
    struct traffic *traffic = getpid() == script.rank ? &figures->down : &figures->up;
    if (sent > 0) {
        traffic->writes++;
        traffic->bytes += (uint64_t)sent;
    }
    return sent;
}

void __wrap_cluster_leave(struct cluster *cluster)
{
    struct rusage usage = {0};
    clockid_t proxy;
    getrusage(RUSAGE_SELF, &usage);
    const double proxy_cpu = clock_getcpuclockid(cluster->proxy, &proxy) ? 0 : clock_read(proxy);
    const bool coordinates = cluster->rank == 0;
    char *path = memory_format("%s.%d", getenv("STANDIN_SCRIPT"), getpid());
    char *line =
        memory_format("%" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64
                      " %" PRIu64 " %" PRIu64 " %f %f %ld\n",
                      figures->up.writes, figures->up.bytes, figures->down.writes,
                      figures->down.bytes, figures->finds, figures->imports, figures->complete,
                      figures->complete_ms, coordinates ? clock_cpu() : 0,
                      coordinates ? proxy_cpu : 0, coordinates ? usage.ru_maxrss : 0);
    struct error err;
    if (!file_write(path, line, strlen(line), &err))
        fprintf(stderr, "standin: %s\n", err.message);
    free(line);
    free(path);
    __real_cluster_leave(cluster);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* The engine */

struct engine {
    const struct source *source; /* A test's number is at its start. */
    const struct layout *layout;
    const struct trial_observer *observer;
    struct trial_totals *totals;
    double *due;     /* When it finds each test, in seconds of search; INFINITY once it has it. */
    size_t lacking;  /* The tests that it does not have. */
    double searched; /* Seconds that did not go to traced runs. */
    double left;     /* Seconds until it next reports progress. */
    struct trace trace;
};

void cores_claim(void)
{
}

struct engine *engine_open(const struct subject *subject, struct error *err)
{
    (void)err;
    const struct layout *layout = &subject->command.layout;
    const struct engine engine = {layout_main(layout), layout,
                                  .due = memory_new(script.tests.count, sizeof *engine.due)};
    return memory_copy(&engine, sizeof engine);
}

void engine_close(struct engine *engine)
{
    ARRAY_FREE(engine->trace.input);
    free(engine->due);
    free(engine);
}

static void run_test(struct engine *engine, uint32_t number, enum stage_kind stage)
{
    const index_array *branches = &script.tests.items[number].branches;
    engine->left -= script.traced_seconds;
    engine->totals->stages[stage].seconds += script.traced_seconds;
    engine->totals->executions++;
    engine->totals->stages[stage].executions++;
    if (isinf(engine->due[number]))
        return;
    engine->due[number] = INFINITY;
    engine->observer->discovered(engine->observer->context,
                                 &(struct discovery){engine->totals, &engine->trace, stage,
                                                     branches->items,
                                                     .gained_count = branches->count});
    if (--engine->lacking == 0) {
        figures->complete++;
        figures->complete_ms += (uint64_t)(1000 * engine->totals->seconds);
    }
}

static void find(struct engine *engine, uint32_t number)
{
    const size_t size = MAX(script.tests.items[number].size, sizeof number);
    uint8_t *bytes = memcpy(memory_new(size, 1), &number, sizeof number);
    input_clear(&engine->trace.input, engine->layout);
    input_set(&engine->trace.input, engine->source, bytes, size);
    free(bytes);
    figures->finds++;
    run_test(engine, number, STAGE_havoc);
}

static bool import(struct engine *engine)
{
    uint32_t number;
    if (!engine->observer->offer(engine->observer->context, &engine->trace.input))
        return false;
    memcpy(&number, input_bytes(&engine->trace.input, engine->source), sizeof number);
    figures->imports++;
    run_test(engine, number, STAGE_imported);
    return true;
}

/* Until it finds a test, or has no time left. */
static void search(struct engine *engine)
{
    uint32_t next = 0;
    for (uint32_t i = 1; engine->lacking && i < script.tests.count; i++)
        next = engine->due[i] < engine->due[next] ? i : next;
    const bool finds = engine->due[next] - engine->searched <= engine->left;
    const double seconds = finds ? engine->due[next] - engine->searched : engine->left;
    engine->searched += seconds;
    engine->left -= seconds;
    engine->totals->stages[STAGE_havoc].seconds += seconds;
    engine->totals->stages[STAGE_havoc].fast_executions += (uint64_t)(seconds * script.fast_rate);
    if (finds)
        find(engine, next);
}

/* Imports come first, as in the real loop. A worker that had to wait for its socket has lost that
 * time, and listens again before it goes on. */
static void work(struct engine *engine)
{
    const double end = clock_now() + PROGRESS_SECONDS;
    engine->left = fmin(engine->left, 0) + PROGRESS_SECONDS;
    while (engine->left > 0 && clock_now() < end)
        if (!import(engine))
            search(engine);
    usleep((useconds_t)(fmax(end - clock_now(), 0) * 1e6));
}

static void recap(const struct trial_observer *observer)
{
    observer->recapping(observer->context);
    for (uint32_t i = 0; i < NOTICES; i++) {
        struct notice notice = {.kind = NOTICE_loss, .count = 1};
        snprintf(notice.site, sizeof notice.site, "site %u", i);
        observer->noticed(observer->context, &notice);
    }
}

bool engine_run_trial(struct engine *engine, const struct trial *trial,
                      const struct trial_observer *observer, struct trial_totals *totals,
                      struct error *err)
{
    (void)err;
    struct random random = {trial->random_seed};
    engine->observer = observer;
    engine->totals = totals;
    engine->lacking = script.tests.count;
    for (size_t i = 0; i < script.tests.count; i++)
        engine->due[i] = -script.tests.items[i].mean_seconds * log(1 - random_unit(&random));
    const double started = clock_now();
    do {
        work(engine);
        const double before = totals->seconds;
        totals->cpu_seconds = totals->seconds = clock_now() - started;
        if (floor(totals->seconds / RECAP_SECONDS) > floor(before / RECAP_SECONDS))
            recap(observer);
    } while (observer->progressed(observer->context, totals));
    recap(observer);
    return true;
}
