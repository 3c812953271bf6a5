#include "exec/overlay.h"

#include "base/path.h"
#include "exec/namespaces.h"

#include <errno.h>
#include <fcntl.h>
#include <mntent.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#define BY_DESCRIPTOR "/proc/self/fd/%d" /* In options, a path would need escapes. */

static bool has_mounts_below(const char *place)
{
    FILE *table = setmntent("/proc/self/mounts", "re");
    bool found = !table;
    for (const struct mntent *entry; !found && (entry = getmntent(table));)
        found = path_is_within(entry->mnt_dir, place) && strcmp(entry->mnt_dir, place) != 0;
    if (table)
        endmntent(table);
    return found;
}

struct overlay *overlays_add(struct overlays *overlays, const char *place)
{
    if (overlays->count == MAX_OVERLAYS || has_mounts_below(place))
        return NULL;
    overlays->items[overlays->count] = (struct overlay){.place = memory_format("%s", place)};
    return &overlays->items[overlays->count++];
}

void overlays_free(struct overlays *overlays)
{
    overlays_close(overlays);
    for (; overlays->count; overlays->count--) {
        free(overlays->items[overlays->count - 1].place);
        free(overlays->items[overlays->count - 1].hidden);
    }
}

static int32_t open_folder(int32_t parent, const char *name)
{
    return openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/* Gives the store's folder of this `kind` for an overlay, and makes it if need be. */
static int32_t open_part(const struct overlays *overlays, const char *kind, uint32_t index)
{
    char name[16];
    snprintf(name, sizeof name, "%s%u", kind, index);
    mkdirat(overlays->store, name, 0700);
    return open_folder(overlays->store, name);
}

/* The top folder is ours, so the program can create files there whoever owns the real one. */
static mode_t mode_of(const struct overlay *overlay)
{
    struct stat real = {0};
    fstat(overlay->lower, &real);
    return (real.st_mode & ALLPERMS) | S_IRWXU;
}

/* Until it is mounted, an overlay's `merged` is its addition. */
bool overlays_begin(struct overlays *overlays, const char *point)
{
    for (uint32_t i = 0; i < overlays->count; i++) {
        struct overlay *overlay = &overlays->items[i];
        overlay->lower = open_folder(AT_FDCWD, overlay->place);
        overlay->merged = overlay->addition ? open_folder(AT_FDCWD, overlay->addition) : -1;
    }
    overlays->store =
        mount("pathsmith", point, "tmpfs", 0, "mode=0700") == 0 ? open_folder(AT_FDCWD, point) : -1;
    return overlays->store >= 0;
}

/* A character device with the number 0 is a whiteout: it hides the name below. Whatever the
 * kernel's defaults, no real folder may be renamed: reverting would take it for a new one. */
bool overlays_mount(struct overlays *overlays, uint32_t index)
{
    struct overlay *overlay = &overlays->items[index];
    overlay->upper = open_part(overlays, "upper", index);
    if (overlay->lower < 0 || fchmod(overlay->upper, mode_of(overlay)) != 0 ||
        (overlay->hidden && mknodat(overlay->upper, overlay->hidden, S_IFCHR, 0) != 0))
        return false;
    char addition[32] = "", options[256];
    if (overlay->addition)
        snprintf(addition, sizeof addition, BY_DESCRIPTOR ":", overlay->merged);
    snprintf(options, sizeof options,
             "lowerdir=%s" BY_DESCRIPTOR ",upperdir=" BY_DESCRIPTOR ",workdir=" BY_DESCRIPTOR
             ",redirect_dir=nofollow,metacopy=off,index=off%s",
             addition, overlay->lower, overlay->upper, open_part(overlays, "work", index),
             namespaces_have_own_user() ? ",userxattr" : "");
    overlay->is_mounted =
        mount("pathsmith", overlay->place, "overlay", MS_NODEV | MS_NOATIME, options) == 0;
    overlay->merged = overlay->is_mounted ? open_folder(AT_FDCWD, overlay->place) : -1;
    return overlay->merged >= 0;
}

/* Its text says which overlays are mounted. Their `merged` folders follow the store. */
struct mount_message {
    bool are_mounted[MAX_OVERLAYS];
    struct iovec text;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE((MAX_OVERLAYS + 1) * sizeof(int32_t))];
};

static struct msghdr message_of(struct mount_message *packet, size_t control_size)
{
    packet->text = (struct iovec){packet->are_mounted, sizeof packet->are_mounted};
    return (struct msghdr){.msg_iov = &packet->text,
                           .msg_iovlen = 1,
                           .msg_control = packet->control,
                           .msg_controllen = control_size};
}

bool overlays_send(const struct overlays *overlays, int32_t socket)
{
    struct mount_message packet = {0};
    int32_t fds[MAX_OVERLAYS + 1] = {overlays->store};
    size_t count = 1;
    for (uint32_t i = 0; i < overlays->count; i++)
        if ((packet.are_mounted[i] = overlays->items[i].is_mounted))
            fds[count++] = overlays->items[i].merged;
    const struct msghdr message = message_of(&packet, CMSG_SPACE(count * sizeof *fds));
    struct cmsghdr *rights = CMSG_FIRSTHDR(&message);
    *rights = (struct cmsghdr){CMSG_LEN(count * sizeof *fds), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA(rights), fds, count * sizeof *fds);
    return sendmsg(socket, &message, MSG_NOSIGNAL) > 0;
}

void overlays_receive(struct overlays *overlays, int32_t socket)
{
    struct mount_message packet = {0};
    struct msghdr message = message_of(&packet, sizeof packet.control);
    if (TEMP_FAILURE_RETRY(recv(socket, NULL, 0, MSG_PEEK | MSG_TRUNC)) !=
            sizeof packet.are_mounted ||
        recvmsg(socket, &message, MSG_CMSG_CLOEXEC) <= 0 || message.msg_flags & MSG_CTRUNC)
        return;
    int32_t fds[MAX_OVERLAYS + 1], *next = fds;
    memcpy(fds, CMSG_DATA((struct cmsghdr *)(void *)packet.control), sizeof fds);
    overlays->is_open = true;
    overlays->store = *next++;
    for (uint32_t i = 0; i < overlays->count; i++) {
        struct overlay *overlay = &overlays->items[i];
        overlay->is_mounted = packet.are_mounted[i];
        if (!overlay->is_mounted)
            continue;
        overlay->merged = *next++;
        overlay->lower = open_folder(AT_FDCWD, overlay->place);
        overlay->upper = open_part(overlays, "upper", i);
        overlay->mode = mode_of(overlay);
    }
}

void overlays_close(struct overlays *overlays)
{
    if (!overlays->is_open)
        return;
    for (struct overlay *overlay = overlays->items; overlay < overlays->items + overlays->count;
         overlay++) {
        if (!overlay->is_mounted)
            continue;
        close(overlay->merged);
        close(overlay->lower);
        close(overlay->upper);
        overlay->is_mounted = false;
    }
    close(overlays->store);
    overlays->is_open = false;
}

struct usage overlays_usage(const struct overlays *overlays)
{
    struct statfs store = {0};
    if (overlays->is_open)
        fstatfs(overlays->store, &store);
    return (struct usage){store.f_files - store.f_ffree,
                          (store.f_blocks - store.f_bfree) * (uint64_t)store.f_bsize};
}
