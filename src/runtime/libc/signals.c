/* The program sets and reads the actions of fatal signals as usual, behind the runtime's own. */
#include "runtime/fault.h"
#include "runtime/libc/model.h"

#include <signal.h>

MODEL(int, sigaction, (int number, const struct sigaction *action, struct sigaction *old))
{
    ENTER(sigaction);
    EXPECT_CONCRETE(action);
    fault_release(number);
    const int status = sigaction(number, action, old);
    fault_claim(number);
    return status;
}

#define SIGNAL(name)                                              \
    MODEL(sighandler_t, name, (int number, sighandler_t handler)) \
    {                                                             \
        ENTER(name);                                              \
        fault_release(number);                                    \
        const sighandler_t old = name(number, handler);           \
        fault_claim(number);                                      \
        return old;                                               \
    }

SIGNAL(signal)
/* This is `signal` in a program that asks for strict ISO C. */
SIGNAL(__sysv_signal)
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
SIGNAL(sigset)
