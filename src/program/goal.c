/* A line runs if a stretch that has it does, or one that calls a function whose entry leads to it
 * with no decision in between. */
#include "program/goal.h"

#include "base/map.h"

struct goal_search {
    const struct program *program;
    const struct source_map *sources;
    struct map by_line; /* -> its goal, from 1. */
    index_array *goals;
};

void goals_free(goal_array *goals)
{
    ARRAY_EACH(goal, *goals)
        ARRAY_FREE(*goal);
    ARRAY_FREE(*goals);
}

/* NULL unless the line is sought. */
static index_array *goal_of(struct goal_search *search, uint32_t file, uint32_t line)
{
    const uint64_t *number =
        map_find(&search->by_line, source_line_key((struct source_line){file, line}));
    return number ? &search->goals[*number - 1] : NULL;
}

static bool calls_any(struct place_span span, const bool *functions)
{
    for (const struct place *place = span.items; place < span.items + span.count; place++)
        if (place->function != NOT_IN_PROGRAM && functions[place->function])
            return true;
    return false;
}

/* Lists the branches that show that `function` has been entered. */
static void list_signs(const struct goal_search *search, uint32_t function, index_array *signs)
{
    const struct program *program = search->program;
    bool *leads_there = memory_new(program->functions.count, sizeof *leads_there);
    for (bool grew = leads_there[function] = true; grew;) {
        grew = false;
        for (size_t i = 0; i < program->functions.count; i++)
            if (!leads_there[i] && calls_any(search->sources->entries[i], leads_there))
                grew = leads_there[i] = true;
    }
    const uint32_t start = program_find_main(program);
    const bool is_certain = start != NOT_IN_PROGRAM && leads_there[start];
    for (uint32_t branch = 0; branch < program->branch_count; branch++)
        if (is_certain || leads_there[program_decision(program, branch)->function] ||
            calls_any(search->sources->stretches[branch], leads_there))
            ARRAY_PUSH(*signs, branch);
    free(leads_there);
}

static void search_entry(struct goal_search *search, uint32_t function)
{
    const struct place_span entry = search->sources->entries[function];
    index_array signs = {0};
    for (const struct place *place = entry.items; place < entry.items + entry.count; place++) {
        index_array *goal = goal_of(search, place->file, place->line);
        if (goal && !signs.count)
            list_signs(search, function, &signs);
        for (size_t i = 0; goal && i < signs.count; i++)
            ARRAY_PUSH(*goal, signs.items[i]);
    }
    ARRAY_FREE(signs);
}

static void search_branch(struct goal_search *search, uint32_t branch)
{
    const struct place_span stretch = search->sources->stretches[branch];
    index_array *goal = goal_of(search, search->sources->decision_files[branch / 2],
                                program_decision(search->program, branch)->line);
    if (goal)
        ARRAY_PUSH(*goal, branch);
    for (const struct place *place = stretch.items; place < stretch.items + stretch.count; place++)
        if ((goal = goal_of(search, place->file, place->line)))
            ARRAY_PUSH(*goal, branch);
}

static int by_number(const void *a, const void *b)
{
    const uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

static void tidy(index_array *goal)
{
    size_t kept = 0;
    if (goal->count)
        qsort(goal->items, goal->count, sizeof *goal->items, by_number);
    ARRAY_EACH(branch, *goal)
        if (!kept || goal->items[kept - 1] != *branch)
            goal->items[kept++] = *branch;
    goal->count = kept;
}

void goals_locate(goal_array *goals, const struct program *program,
                  const struct source_map *sources, const struct source_line *lines, size_t count)
{
    struct goal_search search = {program, sources, .by_line = {0}};
    ARRAY_RESERVE(*goals, goals->count + count);
    search.goals = memset(goals->items + goals->count, 0, count * sizeof *goals->items);
    goals->count += count;
    for (size_t i = 0; i < count; i++)
        *map_insert(&search.by_line, source_line_key(lines[i])) = i + 1;
    for (uint32_t function = 0; function < program->functions.count; function++)
        search_entry(&search, function);
    for (uint32_t branch = 0; branch < program->branch_count; branch++)
        search_branch(&search, branch);
    for (size_t i = 0; i < count; i++)
        tidy(&search.goals[i]);
    map_free(&search.by_line);
}

static bool ends_with_path(const char *path, const char *end)
{
    const size_t length = strlen(path), end_length = strlen(end);
    return end_length <= length && strcmp(path + length - end_length, end) == 0 &&
           (end_length == length || path[length - end_length - 1] == '/');
}

static bool find_file(const struct source_map *sources, const char *name, uint32_t *index,
                      struct error *err)
{
    const struct source_file *found = NULL;
    while (strncmp(name, "./", 2) == 0)
        name += 2;
    ARRAY_EACH(file, sources->files) {
        if (!ends_with_path(file->path, name) && !ends_with_path(file->name, name))
            continue;
        if (found)
            return FAIL(err, "%s may be %s or %s; give more of its path", name, found->path,
                        file->path);
        found = file;
    }
    if (!found)
        return FAIL(err,
                    "no code of the program comes from %s; name a file that pathsmith-cc compiled",
                    name);
    *index = (uint32_t)(found - sources->files.items);
    return true;
}

bool goal_locate(goal_array *goals, const struct program *program, const struct source_map *sources,
                 const char *file, uint32_t line, struct error *err)
{
    struct source_line sought = {.line = line};
    if (!find_file(sources, file, &sought.file, err))
        return false;
    goals_locate(goals, program, sources, &sought, 1);
    return goals->items[goals->count - 1].count ||
           FAIL(err,
                "line %u of %s has no code that a branch leads to; name the line of a statement",
                line, file);
}
