/* A core is claimed by binding an abstract socket with its number. Nobody connects to it: it is a
 * name that the whole machine sees, and that is released when its holder dies. */
#include "exec/cores.h"

#include "base/memory.h"

#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static bool claim(int32_t fd, size_t core)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "pathsmith-core-%zu", core);
    return bind(fd, (const struct sockaddr *)&address, sizeof address) == 0;
}

void cores_claim(void)
{
    cpu_set_t cores;
    const int32_t fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const size_t current =
        (size_t)MAX(sched_getcpu(), 0); /* The scheduler's choice is a good start. */
    if (fd < 0)
        return;
    for (size_t i = 0; i < CPU_SETSIZE && sched_getaffinity(0, sizeof cores, &cores) == 0; i++) {
        const size_t core = (current + i) % CPU_SETSIZE;
        if (CPU_ISSET(core, &cores) && claim(fd, core)) {
            CPU_ZERO(&cores);
            CPU_SET(core, &cores);
            sched_setaffinity(0, sizeof cores, &cores);
            return;
        }
    }
    close(fd);
}
