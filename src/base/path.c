#include "base/path.h"

#include "base/memory.h"

char *path_normalise(const char *path)
{
    char *normal = memory_format("%s", path);
    if (path[0] != '/')
        return normal;
    char *end = normal;
    for (size_t length; *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        if (length == 2 && strncmp(path, "..", 2) == 0)
            end = end > normal ? memrchr(normal, '/', (size_t)(end - normal)) : normal;
        else if (length > 1 || path[0] != '.')
            end = mempcpy(end, path - 1, length + 1);
    }
    end[end == normal] = '\0';
    return normal;
}

static bool ends_name(char c)
{
    return c == '/' || c == '\0';
}

size_t path_shared_start(const char *a, const char *b)
{
    size_t shared = 0;
    for (size_t i = 0;; i++) {
        if (ends_name(a[i]) && ends_name(b[i]))
            shared = i;
        if (!a[i] || a[i] != b[i])
            return shared > 1 ? shared : 0;
    }
}

size_t path_shared_end(const char *a, const char *b)
{
    size_t names = 0;
    for (size_t i = strlen(a), j = strlen(b); i && j && a[i - 1] == b[j - 1]; i--, j--)
        names += (i == 1 || a[i - 2] == '/') && (j == 1 || b[j - 2] == '/');
    return names;
}

char *path_relative(const char *path, const char *from)
{
    char *normal = path_normalise(path), *origin = path_normalise(from);
    const size_t shared = path_shared_start(normal, origin);
    char *climb = memory_new(3 * strlen(origin) + 1, 1), *end = climb;
    for (const char *c = origin + shared; *c; c++)
        if (c[0] == '/' && c[1])
            end = stpcpy(end, "/..");
    char *relative = memory_format(".%s%s", climb, normal + shared);
    free(climb);
    free(origin);
    free(normal);
    return relative;
}

char *path_carry(const char *path, const char *from, const char *to)
{
    char *relative = path_relative(path, from), *joined = memory_format("%s/%s", to, relative);
    char *carried = path_normalise(joined);
    free(joined);
    free(relative);
    return carried;
}

bool path_is_installed_header(const char *path, size_t length)
{
    static const char *const folders[] = {"/usr/include/", "/include/c++/", "/lib/clang/",
                                          "/lib/pathsmith/"};
    for (size_t i = 0; i < LENGTH(folders); i++)
        if (memmem(path, length, folders[i], strlen(folders[i])))
            return true;
    return false;
}

bool path_is_within(const char *path, const char *folder)
{
    const size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 &&
           (length == 1 || path[length] == '/' || !path[length]);
}
