#include "exec/scratch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

#define ROOT_PREFIX "pathsmith-scratch-"

enum { MAX_DEPTH = 256, WORK_MODE = 0755, FILE_MODE = 0644 };

/* The folder is given this time when it is clean, so any other time means that it was changed. */
static const struct timespec clean_times[2] = {{.tv_sec = 1700000000}, {.tv_sec = 1700000000}};

static bool is_dots(const char *name)
{
    return strcmp(name, ".") == 0 || strcmp(name, "..") == 0;
}

/* Makes a link to an entry, or something of its kind to mount it on. An entry may have vanished. */
static void add_stand_in(const struct scratch *scratch, const char *name)
{
    char *original = memory_format("%s/%s", scratch->view.origin, name);
    char content[PATH_MAX] = {0};
    struct stat status;
    if (scratch->view.kind == VIEW_LINKS)
        (void)!symlinkat(original, scratch->work_fd, name);
    else if (readlink(original, content, sizeof content - 1) > 0)
        (void)!symlinkat(content, scratch->work_fd, name);
    else if (stat(original, &status) == 0 && S_ISDIR(status.st_mode))
        mkdirat(scratch->work_fd, name, 0755);
    else
        mknodat(scratch->work_fd, name, S_IFREG | 0644, 0);
    free(original);
}

static bool open_source(struct scratch *scratch, const struct source *source, int32_t folder,
                        const char *name)
{
    int32_t *writer = &scratch->writers[source->index];
    if (*writer >= 0)
        close(*writer);
    *writer =
        openat(folder, name, O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, FILE_MODE);
    struct stat status;
    if (*writer < 0 || fstat(*writer, &status) != 0)
        return false;
    scratch->files[source->index] = (struct file_identity){status.st_dev, status.st_ino};
    return true;
}

static bool open_files(struct scratch *scratch, int32_t folder)
{
    LAYOUT_EACH(source, scratch->layout)
        if (source->kind == SOURCE_FILE &&
            !open_source(scratch, source, folder, source_file_name(source)))
            return false;
    return true;
}

/* The program can replace a link, but not what is mounted on. */
static bool is_intact(const struct scratch *scratch, const struct dirent *entry)
{
    char *original = memory_format("%s/%s", scratch->view.origin, entry->d_name);
    char content[PATH_MAX] = {0}, expected[PATH_MAX] = {0};
    (void)!readlinkat(scratch->work_fd, entry->d_name, content, sizeof content - 1);
    const bool is_mounted = scratch->view.kind == VIEW_MOUNTS;
    if (is_mounted)
        (void)!readlink(original, expected, sizeof expected - 1);
    const bool intact = strcmp(content, is_mounted ? expected : original) == 0;
    free(original);
    return intact;
}

static bool clean_work(struct scratch *scratch)
{
    fchmod(scratch->work_fd, WORK_MODE);
    DIR *folder = file_open_folder(scratch->work_fd, ".");
    if (!folder)
        return false;
    size_t kept = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (view_has_entry(&scratch->view, entry->d_name) && is_intact(scratch, entry))
            kept++;
        else if (!is_dots(entry->d_name))
            file_remove_tree(scratch->work_fd, entry->d_name);
    }
    closedir(folder);
    for (size_t i = 0; kept < scratch->view.entries.count && i < scratch->view.entries.count; i++)
        add_stand_in(scratch, scratch->view.entries.items[i]);
    return open_files(scratch, scratch->work_fd) && futimens(scratch->work_fd, clean_times) == 0;
}

/* The overlay that the program works in, or NULL if it has none or is not running. */
static const struct overlay *working_overlay(const struct scratch *scratch)
{
    const struct overlays *overlays = &scratch->view.overlays;
    return overlays->is_open && scratch->view.kind == VIEW_OVERLAY
               ? &overlays->items[overlays->count - 1]
               : NULL;
}

/* Makes sure that a symbolic file's name is its own, and that it has no other. */
static bool reclaim_file(struct scratch *scratch, const struct source *source, int32_t folder)
{
    const struct file_identity *file = &scratch->files[source->index];
    const char *name = source_file_name(source);
    struct stat status;
    if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0 && status.st_ino == file->inode &&
        status.st_dev == file->device && status.st_nlink == 1)
        return true;
    return file_remove_tree(folder, name) && open_source(scratch, source, folder, name);
}

static bool mark_overlays_clean(struct scratch *scratch)
{
    const struct overlay *working = working_overlay(scratch);
    scratch->clean_names = overlays_usage(&scratch->view.overlays).names;
    return !working || futimens(working->merged, clean_times) == 0;
}

static bool revert_overlays(struct scratch *scratch)
{
    const struct overlays *overlays = &scratch->view.overlays;
    const struct overlay *working = working_overlay(scratch);
    for (const struct overlay *overlay = overlays->items;
         overlay < overlays->items + overlays->count; overlay++)
        if (overlay->is_mounted &&
            !revert_overlay(overlay, overlay == working ? scratch->layout : NULL,
                            &scratch->reversion))
            return false;
    LAYOUT_EACH(source, scratch->layout)
        if (working && source->kind == SOURCE_FILE &&
            !reclaim_file(scratch, source, working->merged))
            return false;
    return mark_overlays_clean(scratch);
}

static bool clean(struct scratch *scratch)
{
    if (scratch->view.overlays.is_open && !revert_overlays(scratch)) {
        scratch_detach(scratch);
        scratch->needs_restart = true;
    }
    return working_overlay(scratch) || clean_work(scratch);
}

/* Opening a symbolic file to write copies it from `work` into the overlay. */
bool scratch_attach(struct scratch *scratch, struct error *err)
{
    enum { COPIES_SHARE = 8 };
    const struct overlay *working = working_overlay(scratch);
    scratch->needs_restart = false;
    scratch->reversion = (struct reversion){.budget = (int64_t)scratch->room / COPIES_SHARE};
    return ((!scratch->view.overlays.count || scratch->view.overlays.is_open) &&
            (!working || open_files(scratch, working->merged)) && mark_overlays_clean(scratch)) ||
           FAIL(err, "cannot reach the program's files: %s", strerror(errno));
}

void scratch_detach(struct scratch *scratch)
{
    scratch->is_clean = false;
    overlays_close(&scratch->view.overlays);
}

/* In memory, if a run's files cannot fill that: a run then costs no disk. */
static const char *temporary_folder(void)
{
    struct statvfs memory;
    if (access("/dev/shm", W_OK) == 0 && statvfs("/dev/shm", &memory) == 0 &&
        memory.f_bavail * memory.f_bsize > MAX_SCRATCH_SIZE + 2 * (uint64_t)MAX_INPUT_SIZE)
        return "/dev/shm";
    const char *chosen = getenv("TMPDIR");
    return chosen && *chosen == '/' ? chosen : "/tmp";
}

/* A new folder is not locked yet. */
static bool is_abandoned(DIR *root)
{
    enum { NEW_SECONDS = 60 };
    struct stat status;
    return fstat(dirfd(root), &status) == 0 && status.st_uid == geteuid() &&
           status.st_mtime + NEW_SECONDS < time(NULL) && flock(dirfd(root), LOCK_EX | LOCK_NB) == 0;
}

/* Removes what campaigns that were killed have left. */
static void sweep(const char *parent)
{
    DIR *folder = opendir(parent);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        const bool is_root = strncmp(entry->d_name, ROOT_PREFIX, strlen(ROOT_PREFIX)) == 0;
        DIR *root = is_root ? file_open_folder(dirfd(folder), entry->d_name) : NULL;
        if (!root)
            continue;
        if (is_abandoned(root))
            file_remove_tree(dirfd(folder), entry->d_name);
        closedir(root);
    }
    if (folder)
        closedir(folder);
}

static bool make_root(struct scratch *scratch, struct error *err)
{
    const char *parent = temporary_folder();
    sweep(parent);
    char *root = memory_format("%s/" ROOT_PREFIX "XXXXXX", parent);
    if (!mkdtemp(root)) {
        error_set(err, "cannot make %s: %s; set TMPDIR", root, strerror(errno));
        free(root);
        return false;
    }
    scratch->root = root;
    scratch->root_fd = open(root, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    flock(scratch->root_fd, LOCK_SH);
    return true;
}

bool scratch_open(struct scratch *scratch, const struct command *command,
                  struct kernel_support support, struct error *err)
{
    *scratch = (struct scratch){.layout = &command->layout, .root_fd = -1, .work_fd = -1};
    for (size_t i = 0; i < LENGTH(scratch->writers); i++)
        scratch->writers[i] = -1;
    /* The folder usually lies in memory, so it gets no more than the program does. */
    scratch->room = MIN(MAX_SCRATCH_SIZE, command->limits.memory);
    if (!make_root(scratch, err))
        return false;
    const char *root = scratch->root;
    scratch->work = memory_format("%s/work", root);
    scratch->store = memory_format("%s/store", root);
    scratch->stdin_path = memory_format("%s/stdin", root);
    if (mkdir(scratch->work, WORK_MODE) == 0 && mkdir(scratch->store, WORK_MODE) == 0)
        scratch->work_fd = open(scratch->work, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    const struct view *view = &scratch->view;
    if (!view_plan(&scratch->view, command, support, scratch->work, scratch->store, err))
        return false;
    scratch->temporary = view_covers_origin(view) ? view->origin : scratch->work;
    scratch->current = view->kind == VIEW_LINKS ? scratch->work : view->origin;
    const struct source *standard = layout_find(scratch->layout, SOURCE_STDIN);
    scratch->is_clean =
        scratch->work_fd >= 0 &&
        (!standard || open_source(scratch, standard, AT_FDCWD, scratch->stdin_path)) &&
        clean_work(scratch);
    return scratch->is_clean || FAIL(err, "cannot fill %s: %s", root, strerror(errno));
}

void scratch_close(struct scratch *scratch)
{
    const int32_t folders[] = {scratch->root_fd, scratch->work_fd};
    for (size_t i = 0; i < LENGTH(folders); i++)
        if (folders[i] >= 0)
            close(folders[i]);
    for (size_t i = 0; i < LENGTH(scratch->writers); i++)
        if (scratch->writers[i] >= 0)
            close(scratch->writers[i]);
    if (scratch->root)
        file_remove_tree(AT_FDCWD, scratch->root);
    view_free(&scratch->view);
    free(scratch->root);
    free(scratch->work);
    free(scratch->store);
    free(scratch->stdin_path);
}

static bool write_source(const struct scratch *scratch, const struct source *source,
                         const struct input *input)
{
    const int32_t fd = scratch->writers[source->index];
    if (fd < 0)
        return true;
    const ssize_t length = (ssize_t)input_length(input, source);
    struct stat status;
    return pwrite(fd, input_bytes(input, source), (size_t)length, 0) == length &&
           fstat(fd, &status) == 0 && (status.st_size == length || ftruncate(fd, length) == 0) &&
           ((status.st_mode & ALLPERMS) == FILE_MODE || fchmod(fd, FILE_MODE) == 0);
}

bool scratch_prepare(struct scratch *scratch, const struct input *input, struct error *err)
{
    const bool is_clean = scratch->is_clean;
    scratch->is_clean = false;
    bool ok = is_clean || clean(scratch);
    LAYOUT_EACH(source, scratch->layout)
        ok = ok && write_source(scratch, source, input);
    return ok || FAIL(err, "cannot write the input in %s: %s", scratch->root, strerror(errno));
}

/* Takes what is below `name` from `room`. False once that has run out. */
static bool tree_fits(int32_t parent, const char *name, uint32_t depth, int64_t *room)
{
    struct stat status;
    if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return true;
    *room -= MAX(status.st_blocks * S_BLKSIZE, NAME_COST);
    bool fits = *room >= 0 && depth <= MAX_DEPTH;
    DIR *folder = fits && S_ISDIR(status.st_mode) ? file_open_folder(parent, name) : NULL;
    if (!folder)
        return fits;
    for (const struct dirent *entry; fits && (entry = readdir(folder));)
        fits = is_dots(entry->d_name) || tree_fits(dirfd(folder), entry->d_name, depth + 1, room);
    closedir(folder);
    return fits;
}

/* Nameless files in an overlay are among what its store holds. */
bool scratch_fits(const struct scratch *scratch, uint64_t nameless_bytes)
{
    const struct usage stored = overlays_usage(&scratch->view.overlays);
    int64_t room = (int64_t)(scratch->room + scratch->view.entries.count * NAME_COST -
                             stored.names * NAME_COST - MAX(stored.bytes, nameless_bytes));
    return working_overlay(scratch) ? room >= 0 : tree_fits(scratch->work_fd, ".", 0, &room);
}

/* A change to a real file, or a new one anywhere, takes a name in the overlays' store. */
bool scratch_inspect(struct scratch *scratch)
{
    const struct overlay *working = working_overlay(scratch);
    struct stat status;
    scratch->is_clean = !scratch->reversion.has_copies &&
                        fstat(working ? working->upper : scratch->work_fd, &status) == 0 &&
                        status.st_mtime == clean_times[1].tv_sec &&
                        (status.st_mode & ALLPERMS) == (working ? working->mode : WORK_MODE) &&
                        overlays_usage(&scratch->view.overlays).names == scratch->clean_names;
    return scratch->is_clean || scratch_fits(scratch, 0);
}
