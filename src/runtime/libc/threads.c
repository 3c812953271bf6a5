/* Threads, of POSIX and of C11. A number that goes to a thread or comes back keeps its shadow. */
#include "runtime/budget.h"
#include "runtime/fault.h"
#include "runtime/libc/model.h"

#include <errno.h>
#include <pthread.h>
#include <threads.h>

enum { MAX_THREADS = 256 }; /* Of a run. Later ones get and give concrete values. */

static struct thread {
    uintptr_t routine;
    struct term argument;
    expr_id result;
    pthread_t id;
} threads[MAX_THREADS];

static uint32_t thread_count;
static _Thread_local struct thread *current;

/* NULL if the thread is to start as it is. */
static struct thread *add_thread(const struct call *call, uintptr_t routine, struct term argument)
{
    notices_unfollowed("the order in which threads run", 0);
    const uint32_t index = call->has_shadows ? runtime_reserve(&thread_count, 1) : MAX_THREADS;
    if (index >= MAX_THREADS)
        return NULL;
    threads[index] = (struct thread){routine, .argument = argument};
    return &threads[index];
}

/* Returns the argument for the thread's routine. */
static void *enter(struct thread *thread)
{
    fault_setup_thread();
    current = thread;
    thread->id = pthread_self();
    __pathsmith_call.arguments[0] = thread->argument.expr;
    __pathsmith_call.callee = thread->routine;
    return (void *)thread->argument.value;
}

static void leave(struct thread *thread)
{
    if (__pathsmith_call.returner == thread->routine)
        thread->result = (expr_id)__pathsmith_call.results[0];
}

static void *start_posix(void *context)
{
    struct thread *thread = context;
    void *result = ((void *(*)(void *))thread->routine)(enter(thread));
    leave(thread);
    return result;
}

static int start_c11(void *context)
{
    struct thread *thread = context;
    const int result = ((thrd_start_t)thread->routine)(enter(thread));
    leave(thread);
    return result;
}

/* `value` is what thread `id` gave, and has been written at `address`. */
static void take_result(pthread_t id, const void *address, uint32_t width, uint64_t value)
{
    uint32_t end = MIN(thread_count, MAX_THREADS); /* An id is used again, so the latest counts. */
    while (end && threads[end - 1].id != id)
        end--;
    model_store((uintptr_t)address, term_checked(end ? threads[end - 1].result : 0, width, value));
}

MODEL(int, pthread_create,
      (pthread_t * id, const pthread_attr_t *attributes, void *(*routine)(void *), void *argument))
{
    const struct call call = ENTER(pthread_create);
    struct thread *thread = add_thread(&call, (uintptr_t)routine, ARGUMENT(call, 3, argument));
    pthread_attr_t room;
    attributes = budget_for_thread(attributes, &room);
    return thread ? pthread_create(id, attributes, start_posix, thread)
                  : pthread_create(id, attributes, routine, argument);
}

MODEL(void, pthread_exit, (void *result))
{
    const struct call call = ENTER(pthread_exit);
    if (current)
        current->result = ARGUMENT(call, 0, result).expr;
    pthread_exit(result);
}

MODEL(int, pthread_join, (pthread_t id, void **result))
{
    ENTER(pthread_join);
    const int failure = pthread_join(id, result);
    if (!failure && result)
        take_result(id, result, 64, (uintptr_t)*result);
    return failure;
}

MODEL(int, thrd_create, (thrd_t * id, thrd_start_t routine, void *argument))
{
    const struct call call = ENTER(thrd_create);
    struct thread *thread = add_thread(&call, (uintptr_t)routine, ARGUMENT(call, 2, argument));
    /* In glibc it is a POSIX thread, and thrd_create takes no attributes. */
    pthread_attr_t room;
    const uintptr_t start = thread ? (uintptr_t)start_c11 : (uintptr_t)routine;
    const int failure = pthread_create(id, budget_for_thread(NULL, &room), (void *(*)(void *))start,
                                       thread ? thread : argument);
    return !failure ? thrd_success : failure == ENOMEM ? thrd_nomem : thrd_error;
}

MODEL(void, thrd_exit, (int result))
{
    const struct call call = ENTER(thrd_exit);
    if (current)
        current->result = ARGUMENT(call, 0, result).expr;
    thrd_exit(result);
}

MODEL(int, thrd_join, (thrd_t id, int *result))
{
    ENTER(thrd_join);
    const int outcome = thrd_join(id, result);
    if (outcome == thrd_success && result)
        take_result(id, result, 32, (uint32_t)*result);
    return outcome;
}
