/* An input is written to a hidden folder, and renamed into place. */
#include "store/publication.h"

#include "store/test.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>

#define STAGING ".partial"

static bool write_test(const struct layout *layout, const char *folder, const struct input *input,
                       struct error *err)
{
    return folder_make(folder, err) && test_write(folder, layout, input, err);
}

bool publication_has_original(const struct input *input, const struct finding *finding)
{
    return !input_equals(input, &finding->input);
}

/* The input that the trial ran is kept too: it covers more than the minimised one. */
static bool write_finding(const struct layout *layout, const char *folder,
                          const struct input *found, const struct finding *finding,
                          struct error *err)
{
    char *original = folder_join(folder, PUBLICATION_ORIGINAL);
    const bool ok =
        write_test(layout, folder, &finding->input, err) && finding_write(finding, folder, err) &&
        (!publication_has_original(found, finding) || write_test(layout, original, found, err));
    free(original);
    return ok;
}

bool publication_make(struct publication publication, const struct input *input,
                      const struct finding *finding, struct error *err)
{
    char *staging = store_path(publication.store, STAGING);
    char *path = store_path(publication.store, publication.name);
    file_remove_tree(AT_FDCWD, staging);
    file_remove_tree(AT_FDCWD, path);
    const bool ok =
        (finding ? write_finding(publication.layout, staging, input, finding, err)
                 : write_test(publication.layout, staging, input, err)) &&
        (rename(staging, path) == 0 || FAIL(err, "cannot write %s: %s", path, strerror(errno)));
    if (!ok) {
        file_remove_tree(AT_FDCWD, staging);
        error_set(err, "%s; mend that, then continue with --resume", err->message);
    }
    free(path);
    free(staging);
    return ok;
}

/* FINDING_FILE comes last, so a revision that is cut short is made again. */
bool publication_revise(struct publication publication, const struct input *old,
                        const struct finding *finding, struct error *err)
{
    char *path = store_path(publication.store, publication.name);
    char *name = folder_join(publication.name, PUBLICATION_ORIGINAL);
    const struct publication original = {publication.store, publication.layout, name};
    const bool is_kept = !publication_has_original(old, finding) ||
                         folder_has(path, PUBLICATION_ORIGINAL) ||
                         publication_make(original, old, NULL, err);
    const bool ok = is_kept && test_write(path, publication.layout, &finding->input, err) &&
                    finding_write(finding, path, err);
    free(name);
    free(path);
    return ok;
}

bool publication_holds(struct publication publication, const struct input *input)
{
    const struct layout *layout = publication.layout;
    char *path = store_path(publication.store, publication.name);
    struct input kept = {0};
    const bool is_same = test_read_input(path, layout, &kept) && input_equals(&kept, input);
    ARRAY_FREE(kept);
    free(path);
    return is_same;
}
