/* stat and its kin. The size of a symbolic file is its symbolic length. */
#include "runtime/libc/text.h"
#include "runtime/sources.h"

#include <sys/stat.h>

/* `path` is NULL for a descriptor. A symbolic path that names a file had better stay as it is; one
 * that names none will hardly come to name one. */
static int described(const char *path, const struct stat *status, int result)
{
    if (result != 0)
        notices_unfollowed("stat of a file that is not there", 0);
    if (!runtime.tracing || result != 0)
        return result;
    if (path)
        text_give_up("stat of a symbolic path", path, text_length(path, SIZE_MAX) + 1);
    model_clear((uintptr_t)status, sizeof *status);
    const struct source *source = sources_identify(status->st_dev, status->st_ino);
    if (source)
        model_store((uintptr_t)&status->st_size,
                    model_agreed(sources_length(source), (uint64_t)status->st_size));
    else
        notices_unfollowed("stat of a file that is no input", 0);
    return result;
}

MODEL(int, stat, (const char *path, struct stat *status))
{
    ENTER(stat);
    return described(path, status, stat(path, status));
}

MODEL(int, lstat, (const char *path, struct stat *status))
{
    ENTER(lstat);
    return described(path, status, lstat(path, status));
}

MODEL(int, fstat, (int fd, struct stat *status))
{
    ENTER(fstat);
    return described(NULL, status, fstat(fd, status));
}

MODEL(int, fstatat, (int folder, const char *path, struct stat *status, int flags))
{
    ENTER(fstatat);
    return described(path, status, fstatat(folder, path, status, flags));
}
