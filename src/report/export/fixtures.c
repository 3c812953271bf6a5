#include "report/export/fixtures.h"

#include "base/path.h"
#include "report/shell.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_BYTES = 64 << 20, BYTES_OF_A_NAME = 8 << 10, MOST_DEPTH = 32 };

/* A file or a folder, by its path below the one that a word names. */
struct item {
    char *inner;
    mode_t mode;
};

struct tree {
    const char *top;
    ARRAY(struct item) items;
    int64_t room;
};

static bool is_same_file(const char *path, const struct stat *status)
{
    struct stat other;
    return stat(path, &other) == 0 && other.st_ino == status->st_ino &&
           other.st_dev == status->st_dev;
}

/* Follows links, since a copy of one would lead out of the suite. Takes over `inner`. */
static void list_tree(const struct export_job *job, struct tree *tree, char *inner, uint32_t depth)
{
    char *path = memory_format("%s%s", tree->top, inner);
    struct stat status;
    if (tree->room < 0 || depth > MOST_DEPTH || stat(path, &status) != 0 ||
        !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)) ||
        is_same_file(job->folder, &status) || is_same_file(job->report->request.out, &status)) {
        free(inner);
        free(path);
        return;
    }
    ARRAY_PUSH(tree->items, (struct item){inner, status.st_mode});
    tree->room -= depth ? BYTES_OF_A_NAME + status.st_size : 0;
    DIR *folder = S_ISDIR(status.st_mode) ? opendir(path) : NULL;
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            list_tree(job, tree, memory_format("%s/%s", inner, entry->d_name), depth + 1);
    if (folder)
        closedir(folder);
    free(path);
}

static bool make_folder(struct fixtures *fixtures, const char *name)
{
    char *path = folder_join(fixtures->files, name);
    const bool is_new = !folder_exists(path), ok = folder_make(path, fixtures->job->err);
    if (is_new)
        ARRAY_PUSH(fixtures->folders, memory_format("%s", name));
    free(path);
    return ok;
}

static bool make_parent(struct fixtures *fixtures, const char *name)
{
    char *copy = memory_format("%s", name);
    const bool ok = make_folder(fixtures, dirname(copy));
    free(copy);
    return ok;
}

/* The copy has the mode of the original from its first moment. */
static bool copy_file(const char *from, const char *to, mode_t mode, struct error *err)
{
    byte_array bytes = {0};
    bool ok = file_read(from, &bytes, err);
    const int fd = ok ? open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode & ACCESSPERMS) : -1;
    ok = ok && ((fd < 0 ? errno == EEXIST : file_write_all(fd, bytes.items, bytes.count)) ||
                FAIL(err, "cannot write %s: %s", to, strerror(errno)));
    if (fd >= 0)
        close(fd);
    ARRAY_FREE(bytes);
    return ok;
}

static bool lies_outside(const struct fixtures *fixtures, const char *path)
{
    char *real = realpath(path, NULL);
    const bool is_outside = !real || !path_is_within(real, fixtures->origin);
    free(real);
    return is_outside;
}

/* The origin itself and what is above it say nothing: they keep the whole project from others. */
static bool is_behind_private_folder(const struct fixtures *fixtures, const char *path)
{
    char *real = realpath(path, NULL);
    bool is_private = false;
    for (char *slash; real && !is_private && (slash = strrchr(real, '/'));) {
        struct stat status;
        *slash = 0;
        if (path_is_within(fixtures->origin, real) || stat(real, &status) != 0)
            break;
        is_private = !(status.st_mode & S_IXOTH);
    }
    free(real);
    return is_private;
}

/* What lies below a folder that is outside needs no word of its own. */
static bool copy_item(struct fixtures *fixtures, const char *path, const char *name, mode_t mode,
                      bool is_told)
{
    if (S_ISDIR(mode))
        return make_folder(fixtures, name);
    const bool is_private = !(mode & S_IROTH) || is_behind_private_folder(fixtures, path),
               is_borrowed = is_private || lies_outside(fixtures, path);
    if (is_borrowed)
        ARRAY_PUSH(fixtures->borrowed,
                   (struct borrowed){memory_format("%s", path), memory_format("%s", name)});
    if (is_borrowed && !is_told)
        REPORT_LACKS(fixtures->job->report, "the suite refers to %s, and has no copy%s", path,
                     is_private ? ", since not everyone may read it" : "");
    char *to = folder_join(fixtures->files, name);
    const bool ok = make_parent(fixtures, name) && copy_file(path, to, mode, fixtures->job->err);
    free(to);
    return ok;
}

static bool copy_tree(struct fixtures *fixtures, const char *top, const char *name, bool is_outside)
{
    struct report_model *report = fixtures->job->report;
    struct tree tree = {top, .room = MOST_BYTES};
    const size_t gaps = report->gaps.count;
    list_tree(fixtures->job, &tree, memory_format("%s", ""), 0);
    const size_t count = tree.room < 0 ? 1 : tree.items.count;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const struct item *item = &tree.items.items[i];
        char *path = memory_format("%s%s", top, item->inner);
        char *copy = memory_format("%s%s", name, item->inner);
        ok = copy_item(fixtures, path, copy, item->mode, is_outside);
        free(copy);
        free(path);
    }
    if (tree.room < 0)
        REPORT_LACKS(report, "%s is too large to copy, so the tests get an empty folder", top);
    else if (is_outside && count)
        REPORT_LACKS(report, "the suite refers to %s, and has no copy", top);
    else if (count > report->gaps.count - gaps)
        REPORT_LACKS(report, "the suite has a copy of %s, as files/%s", top, name);
    ARRAY_EACH(item, tree.items)
        free(item->inner);
    ARRAY_FREE(tree.items);
    return ok;
}

/* Such a name means the same in a test's folder. */
static bool stays_below(const char *name)
{
    char *enclosed = memory_format("/%s/", name);
    const bool stays = *name != '/' && !strstr(enclosed, "/../");
    free(enclosed);
    return stays;
}

/* These are no one's data; and "/" may as well be a division. */
static bool is_of_the_system(const char *path)
{
    return strcmp(path, "/") == 0 || path_is_within(path, "/proc") ||
           path_is_within(path, "/sys") ||
           (path_is_within(path, "/dev") && !path_is_within(path, "/dev/shm"));
}

/* `name` ends `*word`, and stands for `real`. A plain name may as well be a subcommand, as `build`
 * is, so the word is changed only if it would lead out of the test's folder. */
static bool take_path(struct fixtures *fixtures, char **word, const char *name, const char *real)
{
    const bool is_outside = !path_is_within(real, fixtures->origin);
    if (stays_below(name))
        return strcmp(real, fixtures->origin) == 0 || copy_tree(fixtures, real, name, is_outside);
    char *inner = is_outside ? memory_format("pathsmith-outside%s", real)
                             : memory_format(".%s", real + strlen(fixtures->origin));
    const bool ok = copy_tree(fixtures, real, inner, is_outside);
    char *old = *word;
    *word = memory_format("%.*s%s%s", (int)(name - old), old, inner,
                          name[strlen(name) - 1] == '/' ? "/" : "");
    free(old);
    free(inner);
    return ok;
}

/* A file that the program is to make needs its folder. */
static bool take_missing(struct fixtures *fixtures, const char *name)
{
    char *path = folder_resolve(fixtures->origin, name);
    const bool ok =
        !stays_below(name) || !folder_exists(dirname(path)) || make_parent(fixtures, name);
    free(path);
    return ok;
}

/* A path may be the whole word, or follow as in --config=PATH, if=PATH and -IPATH. */
bool fixtures_take(struct fixtures *fixtures, char **word)
{
    const char *equals = strchr(*word, '=');
    const bool has_letter = (*word)[0] == '-' && (*word)[1] && (*word)[1] != '-';
    const char *const names[] = {*word, equals ? equals + 1 : "", has_letter ? *word + 2 : ""};
    for (size_t i = 0; i < LENGTH(names); i++) {
        char *path = folder_resolve(fixtures->origin, names[i]);
        char *real = *names[i] && !is_of_the_system(path) ? realpath(path, NULL) : NULL;
        const bool exists = real != NULL;
        const bool ok =
            exists ? take_path(fixtures, word, names[i], real) : take_missing(fixtures, names[i]);
        free(real);
        free(path);
        if (exists || !ok)
            return ok;
    }
    return true;
}

void fixtures_give_back(const struct fixtures *fixtures)
{
    ARRAY_EACH(file, fixtures->borrowed) {
        char *copy = folder_join(fixtures->files, file->name);
        unlink(copy);
        free(copy);
    }
}

/* Version control keeps no empty folder. */
void fixtures_put_function(const struct fixtures *fixtures, FILE *out)
{
    fputs("add_fixtures() {\n", out);
    ARRAY_EACH(folder, fixtures->folders) {
        fputs("    mkdir -p -- ", out);
        shell_put_word(out, *folder);
        fputs(" &&\n", out);
    }
    ARRAY_EACH(file, fixtures->borrowed) {
        fputs("    cp -f -- ", out);
        shell_put_word(out, file->path);
        fputc(' ', out);
        shell_put_word(out, file->name);
        fputs(" &&\n", out);
    }
    fputs("    true\n}\n", out);
}

void fixtures_free(struct fixtures *fixtures)
{
    strings_free(&fixtures->folders);
    ARRAY_EACH(file, fixtures->borrowed) {
        free(file->path);
        free(file->name);
    }
    ARRAY_FREE(fixtures->borrowed);
}
