/* A line runs if a stretch that has it does, or one that calls a function whose entry leads to it
 * with no decision in between. */
#include "program/goal.h"

struct goal_search {
    const struct source_map *sources;
    uint32_t file, line;
    bool *leads_there; /* For each function: entering it is enough. */
};

static bool ends_with_path(const char *path, const char *end)
{
    const size_t length = strlen(path), end_length = strlen(end);
    return end_length <= length && strcmp(path + length - end_length, end) == 0 &&
           (end_length == length || path[length - end_length - 1] == '/');
}

static bool find_file(struct goal_search *search, const char *name, struct error *err)
{
    const struct source_file *files = search->sources->files.items, *found = NULL;
    while (strncmp(name, "./", 2) == 0)
        name += 2;
    ARRAY_EACH(file, search->sources->files) {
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
    search->file = (uint32_t)(found - files);
    return true;
}

static bool reaches(const struct goal_search *search, struct place_span span)
{
    for (const struct place *place = span.items; place < span.items + span.count; place++)
        if ((place->file == search->file && place->line == search->line) ||
            (place->function != NOT_IN_PROGRAM && search->leads_there[place->function]))
            return true;
    return false;
}

static void find_functions(struct goal_search *search, const struct program *program)
{
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = 0; i < program->functions.count; i++)
            if (!search->leads_there[i] && reaches(search, search->sources->entries[i]))
                grew = search->leads_there[i] = true;
    }
}

bool goal_locate(index_array *branches, const struct program *program,
                 const struct source_map *sources, const char *file, uint32_t line,
                 struct error *err)
{
    struct goal_search search = {.sources = sources, .line = line};
    if (!find_file(&search, file, err))
        return false;
    search.leads_there = memory_new(program->functions.count, sizeof *search.leads_there);
    find_functions(&search, program);
    const uint32_t start = program_find_main(program);
    const bool is_certain = start != NOT_IN_PROGRAM && search.leads_there[start];
    branches->count = 0;
    for (uint32_t branch = 0; branch < program->branch_count; branch++) {
        const struct decision *decision = program_decision(program, branch);
        if (is_certain || search.leads_there[decision->function] ||
            reaches(&search, sources->stretches[branch]) ||
            (sources->decision_files[branch / 2] == search.file && decision->line == line))
            ARRAY_PUSH(*branches, branch);
    }
    free(search.leads_there);
    return branches->count ||
           FAIL(err,
                "line %u of %s has no code that a branch leads to; name the line of a statement",
                line, file);
}
