/* A loop such as `for (;;);` takes no branch that could be counted, and would cost each run its
 * whole time limit. Only a signal or a thread can end it, so without those it is a hang at once. */
#include "runtime/crash_context.h"
#include "runtime/kernel.h"

#include <sys/time.h>
#include <sys/wait.h>

/* An examined run has a timer of its own kind, which this does not see. */
static bool may_be_ended(void)
{
    for (int32_t which = ITIMER_REAL; which <= ITIMER_PROF; which++) {
        struct itimerval timer = {0};
        KERNEL(getitimer, which, &timer);
        if (timer.it_value.tv_sec || timer.it_value.tv_usec)
            return true;
    }
    siginfo_t child;
    return !runtime_is_alone() ||
           KERNEL(waitid, P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0;
}

void __pathsmith_spin(void)
{
    if (!runtime.tracing || may_be_ended())
        return;
    crash_context_capture(CRASH_STUCK);
    runtime_stop(STOP_TIME_LIMIT);
}
