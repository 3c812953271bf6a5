#include "runtime/peer/endpoints.h"

#include "runtime/kernel.h"
#include "runtime/tasks.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/sockios.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>

enum { FIRST_FAR_FD = CHANNEL_FD - MAX_ENDPOINTS - 1 }; /* A snapshot closes those below that. */

static struct network *shared;
static uint32_t root;
static bool has_begun; /* Each run finds this as it was before the first. */

/* Under an engine this is the server, and so sees the orphans of a run too. */
__attribute__((constructor)) static void share_network(void)
{
    if (shared)
        return;
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        kernel_exit(127);
    root = tasks_own_process();
}

static uint32_t read_file(int64_t folder, const char *name, uint8_t *bytes, size_t room)
{
    const int64_t fd = KERNEL(openat, folder, name, O_RDONLY | O_CLOEXEC);
    const int64_t size = KERNEL(read, fd, bytes, room);
    KERNEL(close, fd);
    return (uint32_t)MAX(size, 0);
}

static void read_test(struct conversation *conversation)
{
    static uint8_t bytes[MAX_SOCKET_SIZE], cuts[MAX_CUTS];
    const int64_t folder = KERNEL(open, getenv(PEER_VARIABLE), O_PATH | O_CLOEXEC);
    *conversation = (struct conversation){
        bytes, cuts, read_file(folder, SOCKET_NAME, bytes, sizeof bytes),
        .cut_count = read_file(folder, MESSAGES_NAME, cuts, sizeof cuts), .is_heard = true};
    KERNEL(close, folder);
}

struct network *network(void)
{
    if (has_begun)
        return shared;
    has_begun = true;
    share_network();
    memset(shared, 0, sizeof *shared);
    shared->first_process = (int32_t)KERNEL(getpid, 0);
    shared->root = root;
    if (!__pathsmith_conversation_begins || !__pathsmith_conversation_begins(&shared->conversation))
        read_test(&shared->conversation);
    shared->answers =
        shared->conversation.is_heard ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, FIRST_FAR_FD) : -1;
    return shared;
}

bool network_has_begun(void)
{
    return has_begun;
}

/* 0 if it is no socket. */
static uint64_t inode_of(int fd)
{
    struct stat status = {0};
    return KERNEL(fstat, fd, &status) == 0 && S_ISSOCK(status.st_mode) ? status.st_ino : 0;
}

/* NULL if all are in use. */
static struct endpoint *find_room(struct network *all)
{
    if (all->count < MAX_ENDPOINTS)
        return &all->endpoints[__atomic_fetch_add(&all->count, 1, __ATOMIC_RELAXED) %
                               MAX_ENDPOINTS];
    for (struct endpoint *old = all->endpoints; old < all->endpoints + MAX_ENDPOINTS; old++) {
        if (old != all->chosen && old != all->connection && endpoint_is_held(old) &&
            endpoint_is_closed(old)) {
            KERNEL(close, old->far);
            return old;
        }
    }
    errno = EMFILE;
    return NULL;
}

int endpoint_open(int32_t domain, int32_t type, struct endpoint **made)
{
    const int32_t flags = type & (SOCK_NONBLOCK | SOCK_CLOEXEC), kind = type ^ flags;
    int ends[2];
    *made = find_room(network());
    if (!*made ||
        socketpair(AF_UNIX, (kind == SOCK_STREAM ? kind : SOCK_SEQPACKET) | flags, 0, ends))
        return -1;
    const int32_t far = fcntl(ends[1], F_DUPFD_CLOEXEC, FIRST_FAR_FD);
    KERNEL(close, ends[1]);
    **made =
        (struct endpoint){inode_of(ends[0]), inode_of(far), far, .domain = domain, .type = kind};
    return ends[0];
}

struct endpoint *endpoint_behind(int fd)
{
    const uint64_t inode = has_begun && shared->count ? inode_of(fd) : 0;
    for (uint32_t i = 0; inode && i < MIN(shared->count, MAX_ENDPOINTS); i++)
        if (shared->endpoints[i].inode == inode)
            return &shared->endpoints[i];
    return NULL;
}

bool endpoint_is_held(const struct endpoint *endpoint)
{
    return endpoint->far_inode && inode_of(endpoint->far) == endpoint->far_inode;
}

/* One that only sends no more, or that has been hung up on, can still be read. */
bool endpoint_is_closed(const struct endpoint *endpoint)
{
    struct pollfd far = {endpoint->far, 0, 0};
    return KERNEL(poll, &far, 1, 0) > 0;
}

bool endpoint_has_unread(const struct endpoint *endpoint)
{
    int32_t count = 0;
    KERNEL(ioctl, endpoint->far, SIOCOUTQ, &count);
    return count;
}
