/* Time. Under the engine it repeats from run to run, so that traces do.
 * The clock moves when it is read, and waiting moves it without taking any time. */
#include "runtime/kernel.h"
#include "runtime/libc/model.h"
#include "runtime/relatives.h"
#include "runtime/sanitizers.h"
#include "runtime/tasks.h"

#include <poll.h>
#include <signal.h>
#include <sys/select.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { START_SECONDS = 1700000000, MICROS = 1000000, TICK_MICROS = 100 };

static uint64_t elapsed; /* In microseconds. */

static uint64_t tick(void)
{
    notices_unfollowed("the clock", 0);
    return elapsed += TICK_MICROS;
}

static uint64_t now(void)
{
    return (uint64_t)START_SECONDS * MICROS + tick();
}

/* A thread may hand a clock's reading to the kernel as a deadline, so threads get the real ones. */
static bool has_own_clock(void)
{
    return runtime.channel && __libc_single_threaded;
}

/* True if there is a child, or a timer that our clock has outrun. */
static bool may_be_woken(void)
{
    siginfo_t child;
    struct itimerval timer = {0};
    KERNEL(getitimer, ITIMER_REAL, &timer);
    const uint64_t left =
        (uint64_t)timer.it_value.tv_sec * MICROS + (uint64_t)timer.it_value.tv_usec;
    return (left && left <= elapsed) ||
           KERNEL(waitid, P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0;
}

/* Among threads and processes time runs a thousand times faster, so that they still wake in order.
 * And none wakes while another has work to do. A patient run lets real time pass as well, for the
 * sake of the waits that we do not see. */
static void sleep_among_others(uint64_t micros)
{
    enum { SPEED = 1000, SHORTEST = 100, LONGEST = 50000, PATIENT_SHARE = 4 };
    static uint64_t waited;
    const uint64_t patience =
        runtime.order.is_patient ? runtime.order.time_limit / 1000 / PATIENT_SHARE : 0;
    const uint64_t brief = MAX(SHORTEST, MIN(micros / SPEED, LONGEST));
    const uint64_t nap = MIN(micros, MAX(brief, patience - MIN(waited, patience)));
    waited += nap;
    if (patience)
        runtime.channel->crash.has_slept = true;
    tasks_nap(nap);
    relatives_give_way(micros - nap);
}

/* True if the wait has been dealt with. Children and timers need real time to get on, but only a
 * run that confirms a finding can afford to give it to them. */
static bool skip_wait(uint64_t micros)
{
    elapsed += micros;
    if (!runtime.tracing)
        return false;
    const bool must_wait =
        runtime.order.is_examined && __libc_single_threaded && (runtime.is_child || may_be_woken());
    if (must_wait)
        runtime.channel->crash.has_slept = true;
    else if (!runtime_is_alone())
        sleep_among_others(micros);
    return !must_wait;
}

MODEL(time_t, time, (time_t * copy))
{
    ENTER(time);
    if (!has_own_clock())
        return time(copy);
    const time_t seconds = (time_t)(now() / MICROS);
    if (copy) {
        *copy = seconds;
        sanitizers_initialise(copy, sizeof *copy);
    }
    return seconds;
}

MODEL(int, gettimeofday, (struct timeval * result, void *zone))
{
    ENTER(gettimeofday);
    const int status = gettimeofday(result, zone);
    if (has_own_clock() && status == 0 && (uintptr_t)result) {
        const uint64_t micros = now();
        *result = (struct timeval){(time_t)(micros / MICROS), (suseconds_t)(micros % MICROS)};
    }
    return status;
}

static struct timespec span_of(uint64_t micros)
{
    return (struct timespec){(time_t)(micros / MICROS), (long)(micros % MICROS * 1000)};
}

MODEL(int, clock_gettime, (clockid_t clock, struct timespec *result))
{
    ENTER(clock_gettime);
    const int status = clock_gettime(clock, result);
    if (has_own_clock() && status == 0)
        *result = span_of(now());
    return status;
}

MODEL(clock_t, clock, (void))
{
    ENTER(clock);
    return runtime.channel ? (clock_t)tick() : clock();
}

MODEL(unsigned, sleep, (unsigned seconds))
{
    ENTER(sleep);
    return skip_wait((uint64_t)seconds * MICROS) ? 0 : sleep(seconds);
}

MODEL(int, usleep, (useconds_t micros))
{
    ENTER(usleep);
    return skip_wait(micros) ? 0 : usleep(micros);
}

static bool is_valid(const struct timespec *span)
{
    return span && span->tv_sec >= 0 && (uint64_t)span->tv_nsec / 1000 < MICROS;
}

static uint64_t micros_of(const struct timespec *span)
{
    return (uint64_t)span->tv_sec * MICROS + (uint64_t)span->tv_nsec / 1000;
}

MODEL(int, nanosleep, (const struct timespec *span, struct timespec *left))
{
    ENTER(nanosleep);
    EXPECT_CONCRETE(span);
    return is_valid(span) && skip_wait(micros_of(span)) ? 0 : nanosleep(span, left);
}

/* A moment on our clock would mean another to the kernel, so it becomes a span. */
MODEL(int, clock_nanosleep,
      (clockid_t clock, int flags, const struct timespec *moment, struct timespec *left))
{
    ENTER(clock_nanosleep);
    EXPECT_CONCRETE(moment);
    if (!is_valid(moment) || (flags & TIMER_ABSTIME ? !has_own_clock() : !runtime.channel))
        return clock_nanosleep(clock, flags, moment, left);
    const uint64_t start = flags & TIMER_ABSTIME ? now() : 0;
    const uint64_t micros = MAX(micros_of(moment), start) - start;
    const struct timespec span = span_of(skip_wait(micros) ? 0 : micros);
    return clock_nanosleep(clock, 0, &span, left);
}

/* True if a wait on descriptors is only a wait for the clock, or for a user who is not there. */
static bool is_idle(uint64_t descriptors)
{
    return descriptors <= (runtime.setup.has_tty ? 1 : 0);
}

MODEL(int, select,
      (int count, fd_set *readers, fd_set *writers, fd_set *failures, struct timeval *span))
{
    ENTER(select);
    notices_unfollowed("select", 0);
    if (span && is_idle((uint64_t)count) &&
        skip_wait((uint64_t)span->tv_sec * MICROS + (uint64_t)span->tv_usec))
        *span = (struct timeval){0};
    return select(count, readers, writers, failures, span);
}

MODEL(int, poll, (struct pollfd * descriptors, nfds_t count, int millis))
{
    ENTER(poll);
    notices_unfollowed("poll", 0);
    return poll(descriptors, count,
                millis > 0 && is_idle(count) && skip_wait((uint64_t)millis * 1000) ? 0 : millis);
}
