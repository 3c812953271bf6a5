#include "pool/cluster.h"

#include "base/process.h"
#include "pool/control.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* MPI ends a job with all ranks together. One that has stopped must not keep the others for ever.
 */
static const double LEAVING_PATIENCE = 10;

char *cluster_library(struct error *err)
{
    char *proxy = process_installed(MPI_PROXY_PATH), *name = NULL;
    byte_array said = {0};
    if (!proxy || access(proxy, X_OK) != 0) {
        error_set(err, "this Pathsmith was built without MPI; install libopenmpi-dev and build it "
                       "again, or leave out --mpi");
    } else {
        const int status = process_run((const char *[]){proxy, "--version", NULL}, &said);
        const char *text = (const char *)said.items;
        if (status == 0)
            name = memory_format("%.*s", (int)strcspn(text, ",\n"), text);
        else
            error_set(err, "MPI cannot be loaded (%.*s); install openmpi-bin, or leave out --mpi",
                      (int)strcspn(text, "\n"), text);
    }
    ARRAY_FREE(said);
    free(proxy);
    return name;
}

/* The launcher tells MPI who it is through the environment and through descriptors, so the MPI
 * proxy gets all of both. Signals are for its rank to act on. */
static _Noreturn void become_proxy(int control)
{
    const char *path = process_installed(MPI_PROXY_PATH);
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (path && fcntl(control, F_SETFD, 0) == 0)
        execl(path, path, memory_format("%d", control), NULL);
    _exit(EXIT_FAILURE);
}

static void end_proxy(struct cluster *cluster, double timeout)
{
    worker_end(&(struct worker){.pid = cluster->proxy, .socket = cluster->control}, timeout);
}

bool cluster_join(struct cluster *cluster, struct error *err)
{
    char *library = cluster_library(err);
    if (!library)
        return false;
    free(library);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return FAIL(err, "cannot start MPI: %s", strerror(errno));
    *cluster = (struct cluster){.proxy = fork(), .control = ends[0]};
    if (cluster->proxy == 0)
        become_proxy(ends[1]);
    close(ends[1]);
    if (cluster->proxy < 0) {
        close(ends[0]);
        return FAIL(err, "cannot start MPI: %s", strerror(errno));
    }
    struct control_message welcome;
    if (!control_receive(cluster->control, &welcome)) {
        end_proxy(cluster, 0);
        return FAIL(err,
                    "MPI did not start; launch this with the mpirun of the MPI that `pathsmith "
                    "doctor` names, or with `srun --mpi=pmix`");
    }
    cluster->rank = welcome.rank;
    cluster->size = welcome.size;
    return true;
}

void cluster_leave(struct cluster *cluster)
{
    if (cluster->rank == 0)
        control_send(cluster->control, (struct control_message){.kind = CONTROL_END});
    else /* If the job is not over, the MPI proxy ends it. */
        shutdown(cluster->control, SHUT_RDWR);
    end_proxy(cluster, LEAVING_PATIENCE);
}

/* Without an MPI proxy the tunnel is dead at once, as when its worker dies. */
int cluster_connect(const struct cluster *cluster, uint32_t rank, struct error *err)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        error_set(err, "cannot reach rank %u: %s; raise `ulimit -n`", rank, strerror(errno));
        return -1;
    }
    control_send(cluster->control,
                 (struct control_message){CONTROL_TUNNEL, rank, .tunnel = ends[1]});
    close(ends[1]);
    return ends[0];
}

bool cluster_is_lost(const struct cluster *cluster)
{
    return poll(&(struct pollfd){cluster->control, POLLIN, 0}, 1, 0) > 0;
}

bool cluster_answer(const struct cluster *cluster, int *tunnel, struct error *err)
{
    struct control_message message;
    if (!control_receive(cluster->control, &message))
        return FAIL(err, CLUSTER_LOST);
    *tunnel = message.tunnel;
    return true;
}

/* A worker ends when its tunnel does, or with this process. One that cannot be started looks to
 * rank 0 like one that died. */
bool cluster_lend_workers(const struct cluster *cluster, const struct subject *subject,
                          struct error *err)
{
    for (int tunnel; cluster_answer(cluster, &tunnel, err);) {
        if (tunnel < 0)
            return true;
        worker_fork(tunnel, worker_run_trials, subject);
        close(tunnel);
        while (waitpid(-1, NULL, WNOHANG) > 0)
            continue;
    }
    return false;
}
