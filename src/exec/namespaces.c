#include "exec/namespaces.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* glibc has the calls for these since 2.36, and before that its header clashes with the kernel's.
 */
enum { TREE_CLONE = 1, TREE_RECURSIVE = 0x8000, MOVE_FROM_DESCRIPTOR = 4, ATTRIBUTE_READ_ONLY = 1 };

struct mount_change {
    uint64_t set, cleared, propagation, user_namespace;
};

static bool has_own_user;

static bool write_setting(const char *path, char *text)
{
    const int fd = open(path, O_WRONLY | O_CLOEXEC);
    const bool ok = fd >= 0 && file_write_all(fd, text, strlen(text));
    if (fd >= 0)
        close(fd);
    free(text);
    return ok;
}

bool namespaces_enter(void)
{
    const int wanted = CLONE_NEWPID | CLONE_NEWIPC;
    if (unshare(wanted) == 0)
        return true;
    const uid_t user = geteuid();
    const gid_t group = getegid();
    has_own_user = unshare(wanted | CLONE_NEWUSER) == 0;
    return has_own_user && write_setting("/proc/self/setgroups", memory_format("deny")) &&
           write_setting("/proc/self/uid_map", memory_format("%u %u 1", user, user)) &&
           write_setting("/proc/self/gid_map", memory_format("%u %u 1", group, group));
}

bool namespaces_have_own_user(void)
{
    return has_own_user;
}

int32_t namespaces_copy(const char *path)
{
    return (int32_t)syscall(SYS_open_tree, AT_FDCWD, path, TREE_CLONE | O_CLOEXEC | TREE_RECURSIVE);
}

bool namespaces_attach(int32_t tree, int32_t folder, const char *path)
{
    return tree >= 0 &&
           syscall(SYS_move_mount, tree, "", folder, path, MOVE_FROM_DESCRIPTOR) == 0 &&
           close(tree) == 0;
}

bool namespaces_unshare_mounts(void)
{
    return unshare(CLONE_NEWNS) == 0 && mount("", "/", "", MS_REC | MS_PRIVATE, NULL) == 0;
}

bool namespaces_make_read_only(void)
{
    const struct mount_change change = {.set = ATTRIBUTE_READ_ONLY};
    return syscall(SYS_mount_setattr, AT_FDCWD, "/", TREE_RECURSIVE, &change, sizeof change) == 0;
}

bool namespaces_available(void)
{
    static enum { UNTRIED, YES, NO } answer;
    if (answer == UNTRIED) {
        const pid_t child = fork();
        if (child == 0)
            _exit(!(namespaces_enter() && namespaces_unshare_mounts() &&
                    namespaces_copy("/dev") >= 0 && namespaces_make_read_only()));
        int status = 1;
        while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
            continue;
        answer = status == 0 ? YES : NO;
    }
    return answer == YES;
}
