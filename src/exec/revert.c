#include "exec/revert.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { NO_LINK = O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC };

/* One folder, in each layer. */
struct layers {
    int32_t lower, upper, merged;
};

static bool revert_entries(struct layers layers, const struct overlay *top,
                           const struct layout *kept, struct reversion *reversion);

static void close_all(struct layers layers)
{
    const int32_t fds[] = {layers.lower, layers.upper, layers.merged};
    for (size_t i = 0; i < LENGTH(fds); i++)
        if (fds[i] >= 0)
            close(fds[i]);
}

static bool restore_status(int32_t fd, const struct stat *real)
{
    return fchmod(fd, real->st_mode & ALLPERMS) == 0 &&
           futimens(fd, (const struct timespec[]){real->st_atim, real->st_mtim}) == 0;
}

/* Writing over the copy is quicker than making another, if the name still has a file to itself. */
static bool restore_file(struct layers parent, const char *name, const struct stat *real,
                         const struct stat *copy)
{
    if ((!S_ISREG(copy->st_mode) || copy->st_nlink > 1) && !file_remove_tree(parent.merged, name))
        return false;
    const struct layers file = {openat(parent.lower, name, O_RDONLY | NO_LINK), -1,
                                openat(parent.merged, name, O_WRONLY | O_CREAT | NO_LINK, 0600)};
    const bool ok =
        sendfile(file.merged, file.lower, NULL, (size_t)real->st_size) == real->st_size &&
        ftruncate(file.merged, real->st_size) == 0 && restore_status(file.merged, real);
    close_all(file);
    return ok;
}

/* Such a folder was made in the place of a real one, and hides all that is in that. */
static bool is_opaque(int32_t upper)
{
    return fgetxattr(upper, "trusted.overlay.opaque", NULL, 0) > 0 ||
           fgetxattr(upper, "user.overlay.opaque", NULL, 0) > 0;
}

static bool restore_folder(struct layers parent, const char *name, const struct stat *real,
                           struct reversion *reversion)
{
    const int flags = O_RDONLY | O_DIRECTORY | NO_LINK;
    const struct layers folder = {openat(parent.lower, name, flags),
                                  openat(parent.upper, name, flags),
                                  openat(parent.merged, name, flags)};
    const bool ok = folder.lower >= 0 && folder.upper >= 0 && folder.merged >= 0 &&
                    !is_opaque(folder.upper) && revert_entries(folder, NULL, NULL, reversion) &&
                    restore_status(folder.merged, real);
    close_all(folder);
    return ok;
}

/* If a real folder has been moved away, what is allowed may still be mounted in its copy. Such a
 * folder is a merged one, and the overlay gives those one link. */
static bool remove_addition(int32_t merged, const char *name)
{
    struct stat status;
    return fstatat(merged, name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
           (!S_ISDIR(status.st_mode) || status.st_nlink > 1) && file_remove_tree(merged, name);
}

static bool revert_entry(struct layers parent, const char *name, struct reversion *reversion)
{
    struct stat real, copy;
    if (fstatat(parent.lower, name, &real, AT_SYMLINK_NOFOLLOW) != 0)
        return errno == ENOENT && remove_addition(parent.merged, name);
    reversion->has_copies = true;
    reversion->budget -= NAME_COST + (S_ISREG(real.st_mode) ? real.st_size : 0);
    if (reversion->budget < 0 || fstatat(parent.upper, name, &copy, AT_SYMLINK_NOFOLLOW) != 0)
        return false;
    if (S_ISDIR(real.st_mode))
        return restore_folder(parent, name, &real, reversion);
    return S_ISREG(real.st_mode) && restore_file(parent, name, &real, &copy);
}

/* The names are listed first, since restoring a file may add its name anew. */
static bool revert_entries(struct layers layers, const struct overlay *top,
                           const struct layout *kept, struct reversion *reversion)
{
    string_array names = {0};
    DIR *folder = file_open_folder(layers.upper, ".");
    if (!folder)
        return false;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
            !(kept && layout_has_file(kept, entry->d_name)))
            ARRAY_PUSH(names, memory_format("%s", entry->d_name));
    closedir(folder);
    bool ok = true;
    ARRAY_EACH(name, names) {
        const bool is_hidden = top && top->hidden && strcmp(*name, top->hidden) == 0;
        ok = ok && (is_hidden ? file_remove_tree(layers.merged, *name)
                              : revert_entry(layers, *name, reversion));
    }
    strings_free(&names);
    return ok;
}

bool revert_overlay(const struct overlay *overlay, const struct layout *kept,
                    struct reversion *reversion)
{
    return fchmod(overlay->merged, overlay->mode) == 0 &&
           revert_entries((struct layers){overlay->lower, overlay->upper, overlay->merged}, overlay,
                          kept, reversion);
}
