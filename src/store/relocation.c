/* An output folder cannot tell whether it has moved alone or with its tree. The sources can: the
 * branch maps have a hash of each one's text, so a file is known wherever it turns up. */
#include "store/relocation.h"

#include "base/path.h"

#include <unistd.h>

static bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

/* Tries each tail of the file's path below `folder`, and then below each folder above that. */
static char *search_upwards(const struct source_file *file, const char *folder)
{
    char *base = memory_format("%s/", folder), *found = NULL;
    for (char *slash; !found && (slash = strrchr(base, '/'));) {
        *slash = '\0';
        for (const char *tail = file->built_path; !found && tail; tail = strchr(tail + 1, '/')) {
            char *path = memory_format("%s/%s", base, tail);
            found = source_file_is_at(file, path) ? realpath(path, NULL) : NULL;
            free(path);
        }
    }
    free(base);
    return found;
}

/* A file that is gone from its place, or NULL. */
static char *search(const struct source_file *file, const struct store *store, const char *here)
{
    if (!file->hash || exists(file->built_path))
        return NULL;
    char *found = search_upwards(file, store->path);
    return found ? found : search_upwards(file, here);
}

static bool carries_a_source(const struct relocation *relocation, const struct source_map *sources)
{
    bool is_carried = false;
    for (size_t i = 0; !is_carried && i < sources->files.count; i++) {
        const struct source_file *file = &sources->files.items[i];
        char *path = relocation_apply(relocation, file->built_path);
        is_carried = strcmp(path, file->built_path) != 0 && source_file_is_at(file, path);
        free(path);
    }
    return is_carried;
}

/* Keeps the move of the output folder if the sources went with it, or finds the one they made. */
static bool follow_sources(struct relocation *relocation, struct store *store, bool may_search,
                           const char *here)
{
    byte_array maps = {0};
    struct program program;
    struct source_map sources;
    struct error ignored;
    store_maps(store, &maps);
    const bool is_loaded = program_load(&program, &maps, &ignored);
    ARRAY_FREE(maps);
    if (!is_loaded)
        return false;
    source_map_init(&sources, &program);
    bool is_found = carries_a_source(relocation, &sources);
    for (size_t i = 0; may_search && !is_found && i < sources.files.count; i++) {
        const struct source_file *file = &sources.files.items[i];
        char *path = file->built_path[0] == '/' ? search(file, store, here) : NULL;
        is_found = path != NULL;
        if (!is_found)
            continue;
        relocation_free(relocation);
        *relocation = (struct relocation){memory_format("%s", file->built_path), path};
    }
    source_map_free(&sources);
    program_free(&program);
    return is_found;
}

struct relocation relocation_find(struct store *store, const char *folder, const char *out,
                                  const char *program, const char *here)
{
    struct relocation relocation = {folder_resolve(folder, out), memory_format("%s", store->path)};
    char *old_out = realpath(relocation.from, NULL);
    char *old_program = folder_resolve(folder, strchr(program, '/') ? program : ".");
    char *new_program = relocation_apply(&relocation, old_program);
    const bool is_gone = !exists(folder) || !exists(old_program);
    const bool is_in_place = !is_gone && old_out && strcmp(old_out, store->path) == 0;
    const bool has_moved = !is_in_place && (follow_sources(&relocation, store, is_gone, here) ||
                                            (is_gone && exists(new_program)));
    if (!has_moved)
        relocation_free(&relocation);
    free(new_program);
    free(old_program);
    free(old_out);
    return relocation;
}

void relocation_free(struct relocation *relocation)
{
    free(relocation->from);
    free(relocation->to);
    *relocation = (struct relocation){0};
}

char *relocation_apply(const struct relocation *relocation, const char *path)
{
    char *carried = relocation->from && path[0] == '/'
                        ? path_carry(path, relocation->from, relocation->to)
                        : NULL;
    if (carried && exists(carried))
        return carried;
    free(carried);
    return memory_format("%s", path);
}

/* A file that was edited after the move is known only by its place. */
static char *locate(const struct source_file *file, const struct relocation *relocation,
                    const struct store *store, const char *here)
{
    char *carried = relocation_apply(relocation, file->built_path);
    char *better = NULL;
    if (!exists(carried))
        better = search(file, store, here);
    else if (strcmp(carried, file->built_path) != 0 && !source_file_is_at(file, carried) &&
             source_file_is_at(file, file->built_path))
        better = memory_format("%s", file->built_path);
    if (!better)
        return carried;
    free(carried);
    return better;
}

void relocation_update_sources(struct source_map *sources, struct store *store, const char *folder,
                               const char *here)
{
    struct relocation relocation = {store_setting(store, SETTING_FOLDER),
                                    memory_format("%s", folder)};
    ARRAY_EACH(file, sources->files) {
        free(file->path);
        file->path = locate(file, &relocation, store, here);
    }
    relocation_free(&relocation);
}
