#include "cli/targets.h"

#include "base/bitset.h"
#include "base/path.h"
#include "program/goal.h"
#include "store/overview.h"

static bool locate(goal_array *goals, const struct program *program,
                   const struct source_map *sources, const char *target, struct error *err)
{
    char *file = memory_format("%s", target), *colon = strrchr(file, ':');
    uint64_t line = 0;
    if (colon)
        *colon = '\0';
    const bool ok =
        (colon && *file && value_large_count(colon + 1, &line, err) && line <= UINT32_MAX)
            ? goal_locate(goals, program, sources, file, (uint32_t)line, err)
            : FAIL(err, "expected FILE:LINE, such as parse.c:41");
    free(file);
    return ok || FAIL(err, "--target %s: %s", target, err->message);
}

bool targets_locate(struct subject *subject, const word_list *targets, struct error *err)
{
    if (!targets->count)
        return true;
    struct source_map sources;
    bool ok = true;
    source_map_init(&sources, &subject->program);
    for (size_t i = 0; ok && i < targets->count; i++)
        ok = locate(&subject->goals, &subject->program, &sources, targets->items[i], err);
    source_map_free(&sources);
    return ok;
}

/* A path that is not here may still be a part of those that the build has seen. */
static bool is_named_by(const struct source_file *file, const char *path)
{
    char *real = realpath(path, NULL), *own = realpath(file->path, NULL);
    size_t length = strlen(path);
    while (length && path[length - 1] == '/')
        length--;
    char *part = memory_format("/%.*s/", (int)length, path),
         *whole = memory_format("%s/", file->path);
    const bool is =
        real && own ? path_is_within(own, real) : strstr(whole, part + (*path == '/')) != NULL;
    free(whole);
    free(part);
    free(own);
    free(real);
    return is;
}

static bool add_to_scope(struct subject *subject, const struct source_map *sources,
                         const char *path, struct error *err)
{
    bool *is_named = memory_new(sources->files.count + 1, sizeof *is_named), has_branch = false;
    for (size_t i = 0; i < sources->files.count; i++)
        is_named[i] = is_named_by(&sources->files.items[i], path);
    for (uint32_t branch = 0; branch < subject->program.branch_count; branch++) {
        if (is_named[sources->decision_files[branch / 2]]) {
            bitset_add(subject->scope, branch);
            has_branch = true;
        }
    }
    free(is_named);
    return has_branch || FAIL(err,
                              "--focus %s: the program has no branch there; name a source file "
                              "that it was built from, or a folder of them",
                              path);
}

bool targets_focus(struct subject *subject, const word_list *paths, struct error *err)
{
    if (!paths->count)
        return true;
    struct source_map sources;
    bool ok = true;
    source_map_init(&sources, &subject->program);
    subject->scope =
        memory_new(bitset_words(subject->program.branch_count) + 1, sizeof *subject->scope);
    ARRAY_EACH(path, *paths)
        ok = ok && add_to_scope(subject, &sources, *path, err);
    source_map_free(&sources);
    return ok;
}

json_t *targets_json(const word_list *targets, const struct subject *subject, struct store *store)
{
    json_t *list = json_array();
    for (size_t i = 0; i < targets->count; i++) {
        json_t *entry = json_pack("{so}", "target", json_text(targets->items[i]));
        json_object_update_new(entry, overview_reach(store, &subject->goals.items[i]));
        json_array_append_new(list, entry);
    }
    return list;
}
