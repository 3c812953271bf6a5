#include "report/export/export.h"

#include "report/export/addition.h"
#include "report/export/destination.h"
#include "report/export/job.h"
#include "report/memstream.h"

#include <assert.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

const struct export_info export_infos[FORMAT_COUNT] = {
#define X(name, is_folder, unit, help) {#name, is_folder, unit},
    EXPORT_FORMATS(X)
#undef X
};

/* A file is replaced by renaming, which would destroy a device or a link to one. */
static bool write_file(struct export_job *job, export_writer *write, const char *path)
{
    struct stat status;
    if (path && lstat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return FAIL(job->err, "%s is no plain file; name one, or - for standard output", path);
    struct memstream buffer;
    job->out = memstream_open(&buffer);
    bool ok = write(job);
    char *text = memstream_take(&buffer);
    if (ok && path)
        ok = file_write(path, text, buffer.size, job->err);
    else if (ok)
        fwrite(text, 1, buffer.size, stdout);
    free(text);
    return ok;
}

static bool write_folder(struct export_job *job, export_writer *write, const char *path)
{
    assert(path); /* Only a file can go to standard output. */
    const bool existed = access(path, F_OK) == 0;
    string_array names = {0};
    if (existed && (!folder_list(path, &names, job->err) || names.count)) {
        strings_free(&names);
        return FAIL(job->err, "%s is in use; name a folder that is new or empty", path);
    }
    job->folder = path;
    if (folder_make(path, job->err) && write(job))
        return true;
    folder_list(path, &names, &(struct error){0});
    ARRAY_EACH(name, names) {
        char *written = folder_join(path, *name);
        file_remove_tree(AT_FDCWD, written);
        free(written);
    }
    strings_free(&names);
    if (!existed)
        rmdir(path);
    return false;
}

bool export_write(struct report_model *report, enum export_format format, const char *part,
                  const char *destination, size_t *count, struct error *err)
{
#define X(name, is_folder, unit, help) export_##name,
    static export_writer *const writers[] = {EXPORT_FORMATS(X)};
#undef X
    struct export_job job = {.report = report, .part = part, .err = err};
    const bool adds = format == FORMAT_suite && suite_exists(destination);
    const bool ok =
        (!destination || destination_check(report, destination, err)) &&
        (adds                             ? suite_add
         : export_infos[format].is_folder ? write_folder
                                          : write_file)(&job, writers[format], destination);
    *count += job.count;
    return ok;
}
