/* The process id. Under the engine it is the same in every run, so that traces repeat. */
#include "runtime/libc/model.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

enum { FIXED_PID = 31415 };

MODEL(pid_t, getpid, (void))
{
    ENTER(getpid);
    notices_unfollowed("the process id", 0);
    return runtime.tracing && !runtime.is_child ? FIXED_PID : getpid();
}

/* The program signals itself by the id that it was told. Its parent is the server, not its own. */
MODEL(int, kill, (pid_t pid, int signal))
{
    ENTER(kill);
    notices_unfollowed("kill", 0);
    if (runtime.tracing && !runtime.is_child && signal && (pid == -1 || pid == getppid())) {
        errno = EPERM;
        return -1;
    }
    return kill(runtime.channel && pid == FIXED_PID ? (runtime.is_child ? getppid() : getpid())
                                                    : pid,
                signal);
}
