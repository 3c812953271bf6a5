#include "runtime/peer/waiting.h"

#include "runtime/kernel.h"
#include "runtime/peer/script.h"
#include "runtime/tasks.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>

/* Times are in microseconds. */
enum { MICROS = 1000000, FIRST_SLICE = 50, LAST_SLICE = 4000, STALL_PATIENCE = 100000 };
static const uint64_t FOREVER = UINT64_MAX;

/* So many looks that find nothing, and do not wait, count as a wait. So many waits may time out. */
enum { MOST_LOOKS = 16, MOST_TIMEOUTS = 64 };
/* A program whose waits all end at once, as they do if it asks whether it may write, gets a move
 * after so many. If it has had its last datagram, the run ends after so many more. */
enum { BUSY_LOOKS = 64, MOST_BUSY_LOOKS = 4096 };
enum { END_SIGNAL = __SIGRTMIN }; /* glibc lets no program block or handle it. */

/* A call of poll or of its kin. `attempt` makes it, with a timeout that is null for none. */
struct wait {
    int (*attempt)(const struct wait *wait, const struct timespec *timeout);
    uint64_t timeout;
    bool watches_nothing;
    const sigset_t *mask;
    int count, fd;
    void *items[3];
};

static bool is_alone(void)
{
    siginfo_t child;
    return __libc_single_threaded && !network()->has_forked &&
           KERNEL(waitid, P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) != 0;
}

static void on_end(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)info, (void)context;
    _exit(0);
}

static void before_fork(void)
{
    if (__pathsmith_is_serving && __pathsmith_is_serving())
        return;
    network()->has_forked = true;
    kernel_catch(END_SIGNAL, on_end, 0, 0);
}

/* A program may close its connection and exit, with answers still in it. */
__attribute__((destructor)) static void show_last_answers(void)
{
    if (network_has_begun())
        script_drain();
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(before_fork, NULL, NULL);
}

/* What a program does at its exit may not expect other threads to be there still. */
void waiting_end_run(void)
{
    const int32_t first = network()->first_process;
    script_drain();
    if (__libc_single_threaded && first == KERNEL(getpid, 0))
        exit(0);
    fflush_unlocked(stdout);
    if (first != KERNEL(getpid, 0))
        KERNEL(tgkill, first, first, END_SIGNAL);
    _exit(0);
}

static int attempt(const struct wait *wait, uint64_t micros)
{
    const struct timespec span = {(time_t)(micros / MICROS), (long)(micros % MICROS * 1000)};
    return wait->attempt(wait, micros == FOREVER ? NULL : &span);
}

/* Returns if the wait is to time out: the program may have something to do before it looks again.
 */
static int give_up_on(const struct wait *wait, enum move move)
{
    static uint32_t timeouts;
    if (wait->timeout == FOREVER || (move == MOVE_NONE_LEFT && !wait->watches_nothing) ||
        ++timeouts > MOST_TIMEOUTS)
        waiting_end_run();
    return 0;
}

static int wait_alone(const struct wait *wait)
{
    for (;;) {
        const enum move move = script_move();
        if (move == MOVE_TOO_EARLY)
            return attempt(wait, wait->timeout);
        if (move != MOVE_MADE)
            return give_up_on(wait, move);
        const int ready = attempt(wait, 0);
        if (ready)
            return ready;
    }
}

/* One thread at a time sees whether all others rest. MOVE_TOO_EARLY if they do not, and then
 * `ready` may tell that this one need not wait any more. Without a `wait`, it does not care. */
static enum move move_if_all_rest(const struct wait *wait, int *ready)
{
    struct network *all = network();
    if (__atomic_test_and_set(&all->is_judging, __ATOMIC_ACQUIRE))
        return MOVE_TOO_EARLY;
    const enum move move = tasks_others_rest(all->root) && !(wait && (*ready = attempt(wait, 0)))
                               ? script_move()
                               : MOVE_TOO_EARLY;
    __atomic_clear(&all->is_judging, __ATOMIC_RELEASE);
    return move;
}

/* It waits in slices, in the real call, so that an event wakes it as it would. A stall may be due
 * to a thread that sleeps. */
static int wait_among_others(const struct wait *wait)
{
    const uint64_t began = tasks_now();
    uint64_t stalled_since = 0;
    for (uint64_t slice = FIRST_SLICE;; slice = MIN(2 * slice, LAST_SLICE)) {
        int ready = 0;
        const enum move move = move_if_all_rest(wait, &ready);
        const uint64_t now = tasks_now(), left = wait->timeout - MIN(now - began, wait->timeout);
        if (ready)
            return ready;
        if (move == MOVE_MADE)
            slice = FIRST_SLICE;
        if (move != MOVE_TOO_EARLY)
            stalled_since = move != MOVE_STALLED ? 0 : stalled_since ? stalled_since : now;
        if (move == MOVE_NONE_LEFT || (stalled_since && now - stalled_since > STALL_PATIENCE))
            return give_up_on(wait, move);
        if ((ready = attempt(wait, MIN(slice, left))) || !left)
            return ready;
    }
}

static void move_while_busy(uint32_t looks)
{
    const enum move move = is_alone() ? script_move() : move_if_all_rest(NULL, NULL);
    if (move == MOVE_NONE_LEFT && network()->conversation.has_datagrams && looks >= MOST_BUSY_LOOKS)
        waiting_end_run();
}

static int await(const struct wait *wait)
{
    static _Thread_local uint32_t looks, busy_looks;
    if (__pathsmith_is_serving && __pathsmith_is_serving())
        return attempt(wait, wait->timeout);
    const int saved = errno;
    int ready = attempt(wait, 0);
    looks = ready || wait->timeout ? 0 : looks + 1;
    busy_looks = ready > 0 ? busy_looks + 1 : 0;
    if (busy_looks && busy_looks % BUSY_LOOKS == 0)
        move_while_busy(busy_looks);
    if (!ready && (wait->timeout || looks % MOST_LOOKS == 0))
        ready = is_alone() ? wait_alone(wait) : wait_among_others(wait);
    if (ready >= 0)
        errno = saved;
    return ready;
}

static uint64_t of_millis(int millis)
{
    return millis < 0 ? FOREVER : (uint64_t)millis * 1000;
}

static uint64_t of_span(const struct timespec *span)
{
    return !span ? FOREVER
                 : (uint64_t)MIN(span->tv_sec, INT32_MAX) * MICROS + (uint64_t)span->tv_nsec / 1000;
}

/* poll */

static int attempt_poll(const struct wait *wait, const struct timespec *timeout)
{
    return real()->ppoll(wait->items[0], (nfds_t)wait->count, timeout, wait->mask);
}

static int await_poll(struct pollfd *items, nfds_t count, uint64_t timeout, const sigset_t *mask)
{
    return await(&(struct wait){attempt_poll, timeout, !count, mask, (int)count, .items = {items}});
}

bool waiting_blocks(int fd, int flags)
{
    return !(flags & MSG_DONTWAIT) && !(KERNEL(fcntl, fd, F_GETFL) & O_NONBLOCK);
}

void waiting_to_read(int fd, int flags)
{
    const bool blocks = waiting_blocks(fd, flags);
    while (await_poll(&(struct pollfd){fd, POLLIN, 0}, 1, blocks ? FOREVER : 0, NULL) < 0 &&
           errno == EINTR)
        continue;
}

INTERPOSE(int, ioctl, (int fd, uint64_t request, void *argument))
{
    if (request == FIONREAD && endpoint_behind(fd))
        waiting_to_read(fd, MSG_DONTWAIT);
    return real()->ioctl(fd, request, argument);
}

INTERPOSE(int, poll, (struct pollfd * items, nfds_t count, int millis))
{
    return await_poll(items, count, of_millis(millis), NULL);
}

INTERPOSE(int, ppoll,
          (struct pollfd * items, nfds_t count, const struct timespec *span, const sigset_t *mask))
{
    return await_poll(items, count, of_span(span), mask);
}

/* The last argument of these two is the room, which the call does not need. */
EXPORT int own_poll_chk(struct pollfd *items, nfds_t count, int millis) __asm__("__poll_chk")
    __attribute__((alias("poll")));
EXPORT int own_ppoll_chk(struct pollfd *items, nfds_t count, const struct timespec *span,
                         const sigset_t *mask) __asm__("__ppoll_chk")
    __attribute__((alias("ppoll")));

/* select */

/* A call that finds nothing empties its sets. */
static int attempt_select(const struct wait *wait, const struct timespec *timeout)
{
    const size_t size =
        (size_t)(MIN(MAX(wait->count, 0), FD_SETSIZE) + NFDBITS - 1) / NFDBITS * sizeof(fd_mask);
    fd_set copies[3], *sets[3] = {0};
    for (size_t i = 0; i < 3; i++)
        if (wait->items[i])
            bytes_copy(sets[i] = &copies[i], wait->items[i], size);
    const int ready = real()->pselect(MIN(wait->count, FD_SETSIZE), sets[0], sets[1], sets[2],
                                      timeout, wait->mask);
    for (size_t i = 0; ready > 0 && i < 3; i++)
        if (sets[i])
            bytes_copy(wait->items[i], sets[i], size);
    return ready;
}

INTERPOSE(int, pselect,
          (int count, fd_set *readers, fd_set *writers, fd_set *failures,
           const struct timespec *span, const sigset_t *mask))
{
    const int ready = await(&(struct wait){attempt_select, of_span(span), !count, mask, count,
                                           .items = {readers, writers, failures}});
    return ready ? ready : real()->select(count, readers, writers, failures, &(struct timeval){0});
}

INTERPOSE(int, select,
          (int count, fd_set *readers, fd_set *writers, fd_set *failures, struct timeval *span))
{
    const struct timespec exact = {span ? span->tv_sec : 0, span ? span->tv_usec * 1000 : 0};
    return own_pselect(count, readers, writers, failures, span ? &exact : NULL, NULL);
}

/* epoll */

/* Its own timeout is too coarse, but it can be polled itself. */
static int attempt_epoll(const struct wait *wait, const struct timespec *timeout)
{
    if ((!timeout || timeout->tv_sec || timeout->tv_nsec) &&
        real()->ppoll(&(struct pollfd){wait->fd, POLLIN, 0}, 1, timeout, wait->mask) < 0)
        return -1;
    return real()->epoll_pwait(wait->fd, wait->items[0], wait->count, 0, wait->mask);
}

static int await_epoll(int fd, struct epoll_event *events, int count, uint64_t timeout,
                       const sigset_t *mask)
{
    return await(&(struct wait){attempt_epoll, timeout, false, mask, count, fd, {events}});
}

INTERPOSE(int, epoll_wait, (int fd, struct epoll_event *events, int count, int millis))
{
    return await_epoll(fd, events, count, of_millis(millis), NULL);
}

INTERPOSE(int, epoll_pwait,
          (int fd, struct epoll_event *events, int count, int millis, const sigset_t *mask))
{
    return await_epoll(fd, events, count, of_millis(millis), mask);
}

INTERPOSE(int, epoll_pwait2,
          (int fd, struct epoll_event *events, int count, const struct timespec *span,
           const sigset_t *mask))
{
    return await_epoll(fd, events, count, of_span(span), mask);
}
