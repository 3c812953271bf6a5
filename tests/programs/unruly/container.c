/* Runs a command as a container or an old system would.
 * Usage: container RESTRICTION[,RESTRICTION...] COMMAND ARGUMENTS... */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <sched.h>
#include <seccomp.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <unistd.h>

/* Docker's defaults, as far as they bear on Pathsmith. */
static int imitate_docker(scmp_filter_ctx filter)
{
    int status = seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(unshare), 0) ||
                 seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(personality), 1,
                                  SCMP_A0(SCMP_CMP_EQ, ADDR_NO_RANDOMIZE));
    return status ||
           (geteuid() == 0 &&
            (unshare(CLONE_NEWNS) || mount("", "/", "", MS_REC | MS_PRIVATE, NULL) ||
             mount("shm", "/dev/shm", "tmpfs", 0, "size=64m") ||
             prctl(PR_CAPBSET_DROP, CAP_DAC_READ_SEARCH) || prctl(PR_CAPBSET_DROP, CAP_SYS_ADMIN)));
}

static int refuse_locks(scmp_filter_ctx filter)
{
    int status = seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOLCK), SCMP_SYS(flock), 0);
    for (unsigned command = F_GETLK; command <= F_SETLKW; command++)
        status |= seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOLCK), SCMP_SYS(fcntl), 1,
                                   SCMP_A1(SCMP_CMP_EQ, command));
    return status;
}

int main(int argc, char **argv)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    if (argc < 3 || (strstr(argv[1], "docker") && imitate_docker(filter)) ||
        (strstr(argv[1], "no-locks") && refuse_locks(filter)) ||
        (strstr(argv[1], "old-kernel") &&
         seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(close_range), 0)) ||
        seccomp_load(filter) || execvp(argv[2], argv + 2))
        perror("container");
    return 99;
}
