#include "cli/targets.h"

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
