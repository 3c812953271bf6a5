#include "exec/view.h"

#include "base/path.h"
#include "exec/namespaces.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_MOUNTS = 2000 };

/* Planning */

static bool is_allowed(const struct view *view, const char *path)
{
    ARRAY_EACH(allowed, view->allowed)
        if (path_is_within(path, *allowed))
            return true;
    return false;
}

static bool resolve_allowed(struct view *view, const char *const *paths, struct error *err)
{
    for (; paths && *paths; paths++) {
        char *real = realpath(*paths, NULL);
        if (!real)
            return FAIL(err, "cannot allow %s: %s; make it first", *paths, strerror(errno));
        ARRAY_PUSH(view->allowed, real);
    }
    return true;
}

/* The output folder is left out, or a program that lists its folder would see the campaign grow.
 * Gives its name, which the caller frees, if it lies directly in the current folder, and does not
 * hold the program. */
static char *name_of_output(const struct view *view, const struct command *command)
{
    char *real = command->hidden ? realpath(command->hidden, NULL) : NULL, *name = NULL;
    char *program = real ? realpath(command_executable(command), NULL) : NULL;
    const bool has_program = program && path_is_within(program, real);
    free(program);
    if (real && !has_program && path_is_within(real, view->origin) &&
        basename(real) == real + strlen(view->origin) + (view->origin[1] != 0))
        name = memory_format("%s", basename(real));
    free(real);
    return name;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void list_entries(struct view *view, const struct command *command)
{
    char *output = name_of_output(view, command);
    const char *const left_out[] = {".", "..", SCRATCH_FILE, output ? output : "."};
    DIR *folder = opendir(".");
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        bool is_listed = !layout_has_file(&command->layout, entry->d_name);
        for (size_t i = 0; i < LENGTH(left_out); i++)
            is_listed &= strcmp(entry->d_name, left_out[i]) != 0;
        if (is_listed)
            ARRAY_PUSH(view->entries, memory_format("%s", entry->d_name));
    }
    if (folder)
        closedir(folder);
    if (view->entries.count)
        qsort(view->entries.items, view->entries.count, sizeof(char *), compare_names);
    free(output);
}

bool view_has_entry(const struct view *view, const char *name)
{
    return view->entries.count &&
           bsearch(&name, view->entries.items, view->entries.count, sizeof name, compare_names);
}

/* Not every file system can lie under an overlay, and only trying tells. The answer for the latest
 * folder is remembered. */
static bool can_overlay(const char *origin, const char *work, const char *store)
{
    static char *tried;
    static bool answer;
    if (tried && strcmp(tried, origin) == 0)
        return answer;
    const pid_t child = fork();
    if (child == 0) {
        struct overlays trial = {0};
        struct overlay *overlay = overlays_add(&trial, origin);
        if (overlay)
            overlay->addition = work;
        _exit(!(overlay && namespaces_enter() && namespaces_unshare_mounts() &&
                overlays_begin(&trial, store) && overlays_mount(&trial, 0)));
    }
    int status = 1;
    if (child > 0)
        TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    free(tried);
    tried = memory_format("%s", origin);
    return answer = status == 0;
}

/* These are where programs expect to be able to write. */
static void add_usual_places(struct view *view)
{
    const char *const places[MAX_OVERLAYS - 1] = {"/tmp", "/var/tmp", "/dev/shm", getenv("HOME")};
    for (size_t i = 0; i < LENGTH(places); i++) {
        char *real = places[i] ? realpath(places[i], NULL) : NULL;
        bool is_needed = real && !is_allowed(view, real) &&
                         !(view->kind == VIEW_OVERLAY && path_is_within(real, view->origin));
        for (uint32_t j = 0; is_needed && j < view->overlays.count; j++)
            is_needed = !path_is_within(real, view->overlays.items[j].place);
        if (is_needed)
            overlays_add(&view->overlays, real);
        free(real);
    }
}

static enum view_kind choose_kind(struct view *view, const struct command *command,
                                  struct kernel_support support, const char *work,
                                  const char *store)
{
    if (!command->needs_view && (command->unconfined || is_allowed(view, view->origin)))
        return VIEW_REAL;
    if (support.overlays && can_overlay(view->origin, work, store))
        return VIEW_OVERLAY;
    list_entries(view, command);
    return support.mounts && view->entries.count <= MAX_MOUNTS && strcmp(view->origin, "/") != 0
               ? VIEW_MOUNTS
               : VIEW_LINKS;
}

bool view_plan(struct view *view, const struct command *command, struct kernel_support support,
               const char *work, const char *store, struct error *err)
{
    *view = (struct view){.origin = getcwd(NULL, 0)};
    if (!view->origin)
        return FAIL(err, "cannot tell the current folder: %s", strerror(errno));
    if (!resolve_allowed(view, command->writable, err))
        return false;
    view->kind = choose_kind(view, command, support, work, store);
    if (support.overlays)
        add_usual_places(view);
    if (view->kind != VIEW_OVERLAY)
        return true;
    struct overlay *overlay = overlays_add(&view->overlays, view->origin);
    if (!overlay)
        return FAIL(err, "something has been mounted below %s; try again", view->origin);
    overlay->addition = work;
    overlay->hidden = name_of_output(view, command);
    return true;
}

void view_free(struct view *view)
{
    overlays_free(&view->overlays);
    strings_free(&view->entries);
    strings_free(&view->allowed);
    free(view->origin);
}

/* Mounting */

/* The current folder is still the real one. An entry that is a link, or has gone, needs no mount.
 */
static void mount_entries(const struct view *view)
{
    const int32_t folder = open(view->origin, O_PATH | O_CLOEXEC);
    ARRAY_EACH(name, view->entries) {
        struct stat status;
        if (lstat(*name, &status) == 0 && !S_ISLNK(status.st_mode))
            namespaces_attach(namespaces_copy(*name), folder, *name);
    }
}

/* The overlay of the current folder goes over what is allowed around it, and under what is allowed
 * inside it. The output folder is not there to mount on. */
static bool mount_allowed(const struct view *view, const int32_t *trees, bool are_inside)
{
    for (size_t i = 0; i < view->allowed.count; i++) {
        const char *path = view->allowed.items[i];
        const bool is_inside = view->kind == VIEW_OVERLAY && path_is_within(path, view->origin) &&
                               strcmp(path, view->origin) != 0;
        if (is_inside == are_inside && !namespaces_attach(trees[i], AT_FDCWD, path) &&
            errno != ENOENT)
            return false;
    }
    return true;
}

static bool mount_work(struct view *view, int32_t tree, const char *work)
{
    if (view->kind == VIEW_OVERLAY)
        return overlays_mount(&view->overlays, view->overlays.count - 1);
    if (view->kind != VIEW_MOUNTS)
        return namespaces_attach(tree, AT_FDCWD, work);
    if (chdir(view->origin) != 0 || !namespaces_attach(tree, AT_FDCWD, view->origin))
        return false;
    mount_entries(view);
    return true;
}

/* Copies of mounts that are taken before all is made read-only stay writable. A usual place that
 * takes no overlay stays read-only. */
bool view_mount(struct view *view, const char *work, const char *store)
{
    if (!namespaces_unshare_mounts())
        return false;
    const int32_t work_tree = view->kind == VIEW_OVERLAY ? -1 : namespaces_copy(work);
    int32_t *trees = memory_new(view->allowed.count + 1, sizeof *trees);
    for (size_t i = 0; i < view->allowed.count; i++)
        trees[i] = namespaces_copy(view->allowed.items[i]);
    bool ok = namespaces_make_read_only() &&
              (!view->overlays.count || overlays_begin(&view->overlays, store));
    for (uint32_t i = 0; ok && i + (view->kind == VIEW_OVERLAY) < view->overlays.count; i++)
        overlays_mount(&view->overlays, i);
    ok = ok && mount_allowed(view, trees, false) && mount_work(view, work_tree, work) &&
         mount_allowed(view, trees, true);
    free(trees);
    return ok;
}
