/* The few folder operations that the store needs. None depends on the locale. */
#include "store/folder.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

char *folder_join(const char *folder, const char *name)
{
    const size_t length = strlen(folder);
    return memory_format("%s%s%s", folder, length && folder[length - 1] == '/' ? "" : "/", name);
}

char *folder_resolve(const char *folder, const char *path)
{
    return path[0] == '/' ? memory_format("%s", path) : folder_join(folder, path);
}

bool folder_exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool folder_has(const char *folder, const char *name)
{
    char *path = folder_join(folder, name);
    const bool found = access(path, F_OK) == 0;
    free(path);
    return found;
}

bool folder_make(const char *path, struct error *err)
{
    char *prefix = memory_format("%s/", path);
    bool ok = true;
    for (char *slash = prefix; ok && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (!folder_exists(prefix) && mkdir(prefix, 0777) != 0 && errno != EEXIST)
            ok = FAIL(err, "cannot create the folder %s: %s", prefix, strerror(errno));
        *slash = '/';
    }
    free(prefix);
    return ok;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

bool folder_list(const char *path, string_array *names, struct error *err)
{
    struct dirent **entries;
    const int count = scandir(path, &entries, is_visible, by_name);
    if (count < 0)
        return FAIL(err, "cannot read %s: %s", path, strerror(errno));
    for (int i = 0; i < count; i++) {
        ARRAY_PUSH(*names, memory_format("%s", entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return true;
}
