#include "exec/build.h"

#include "base/process.h"
#include "exec/processes.h"

static void add_file(struct build *build, const char *path)
{
    ARRAY_EACH(file, build->files)
        if (strcmp(file->path, path) == 0)
            return;
    struct stat status;
    if (stat(path, &status) == 0)
        ARRAY_PUSH(build->files, (struct build_file){memory_format("%s", path), status});
}

void build_extend(struct build *build, const char *mappings, size_t size)
{
    char *text = memory_format("%.*s", (int)size, size ? mappings : ""), *rest = text;
    for (const char *line; build && (line = strsep(&rest, "\n"));)
        if (strstr(line, " r-xp ") && strchr(line, '/'))
            add_file(build, strchr(line, '/'));
    free(text);
}

void build_record(struct build *build, const char *program, pid_t root)
{
    if (!build || build->files.count)
        return;
    char *path = process_locate(program);
    byte_array mappings = {0};
    add_file(build, path);
    processes_mappings(root, &mappings);
    build_extend(build, (const char *)mappings.items, mappings.count);
    ARRAY_FREE(mappings);
    free(path);
}

static bool is_unchanged(const struct build_file *file)
{
    struct stat now;
    return stat(file->path, &now) == 0 && now.st_ino == file->status.st_ino &&
           now.st_size == file->status.st_size && now.st_mtime == file->status.st_mtime &&
           now.st_mtim.tv_nsec == file->status.st_mtim.tv_nsec;
}

bool build_check(const struct build *build, struct error *err)
{
    for (size_t i = 0; build && i < build->files.count; i++)
        if (!is_unchanged(&build->files.items[i]))
            return FAIL(err,
                        "%s was rebuilt, replaced or removed during the campaign; test a copy "
                        "that stays as it is",
                        build->files.items[i].path);
    return true;
}

void build_free(struct build *build)
{
    if (!build)
        return;
    ARRAY_EACH(file, build->files)
        free(file->path);
    ARRAY_FREE(build->files);
    free(build);
}
