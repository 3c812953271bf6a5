#include "report/export/destination.h"
#include "report/export/shipment.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

const struct export_info export_infos[FORMAT_COUNT] = {
#define X(name, is_folder, unit, help) {#name, is_folder, unit},
    EXPORT_FORMATS(X)
#undef X
};

typedef bool writer(struct shipment *shipment);

bool shipment_add(struct shipment *shipment, const struct exhibit *exhibit, const char *suffix,
                  struct draft *draft)
{
    const char *inner = strchr(exhibit->name, '/');
    char *name = memory_format("%s%s%s", exhibit->is_test ? "test-" : "",
                               inner ? inner + 1 : exhibit->name, suffix);
    for (char *slash = name; (slash = strchr(slash, '/'));)
        *slash = '-';
    const bool ok = draft_save(draft, shipment->folder, name, shipment->err);
    shipment->count++;
    free(name);
    return ok;
}

/* A file is replaced by renaming, which would destroy a device or a link to one. */
static bool write_file(struct shipment *shipment, writer *write, const char *path)
{
    struct stat status;
    if (path && lstat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return FAIL(shipment->err, "%s is no plain file; name one, or - for standard output", path);
    struct draft draft;
    shipment->out = draft_open(&draft);
    bool ok = write(shipment);
    char *text = draft_take(&draft);
    if (ok && path)
        ok = file_write(path, text, draft.size, shipment->err);
    else if (ok)
        fwrite(text, 1, draft.size, stdout);
    free(text);
    return ok;
}

static bool write_folder(struct shipment *shipment, writer *write, const char *path)
{
    const bool existed = access(path, F_OK) == 0;
    string_array names = {0};
    if (existed && (!folder_list(path, &names, shipment->err) || names.count)) {
        strings_free(&names);
        return FAIL(shipment->err, "%s is in use; name a folder that is new or empty", path);
    }
    shipment->folder = path;
    if (folder_make(path, shipment->err) && write(shipment))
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

bool export_write(struct dossier *dossier, enum export_format format, const char *destination,
                  size_t *count, struct error *err)
{
#define X(name, is_folder, unit, help) export_##name,
    static writer *const writers[] = {EXPORT_FORMATS(X)};
#undef X
    struct shipment shipment = {.dossier = dossier, .err = err};
    const bool ok = (!destination || destination_check(dossier, destination, err)) &&
                    (export_infos[format].is_folder ? write_folder : write_file)(
                        &shipment, writers[format], destination);
    *count = shipment.count;
    return ok;
}
