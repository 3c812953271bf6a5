/* Joins the places of the modules. Each names its files in its own way, so files are told apart by
 * their real paths. */
#include "program/atlas.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/path.h"

#include <unistd.h>

struct survey {
    struct atlas *atlas;
    const struct program *program;
    struct map by_path; /* The hash of a path -> its file, plus one. */
    /* Of the module at hand: */
    const struct unit *unit;
    struct place *places;
    struct map by_name; /* The offset of a name -> its file, plus one. */
};

static char *resolve(const char *directory, const char *name)
{
    char *joined = name[0] == '/' || !*directory ? memory_format("%s", name)
                                                 : memory_format("%s/%s", directory, name);
    char *real = realpath(joined, NULL);
    char *path = real ? real : path_normalise(joined);
    free(joined);
    return path;
}

static void add_file(struct survey *survey, uint32_t name, const char *directory, uint64_t hash)
{
    struct atlas *atlas = survey->atlas;
    const char *text = survey->unit->module.strings + name;
    char *path = resolve(directory, text);
    uint64_t *index = map_insert(&survey->by_path, hash_bytes(path, strlen(path)));
    if (*index) {
        free(path);
    } else {
        ARRAY_PUSH(atlas->files, (struct atlas_file){text, path, memory_format("%s", path), hash});
        *index = atlas->files.count;
    }
    *map_insert(&survey->by_name, name) = *index;
}

static uint32_t file_named(struct survey *survey, uint32_t name)
{
    if (!map_find(&survey->by_name, name))
        add_file(survey, name, "", 0);
    return (uint32_t)*map_find(&survey->by_name, name) - 1;
}

static struct place join_place(struct survey *survey, const struct map_place *from)
{
    const struct module *module = &survey->unit->module;
    struct place place = {file_named(survey, from->file), from->line, NULL, NOT_IN_PROGRAM};
    if (from->callee == MAP_NO_CALLEE)
        return place;
    const uint32_t node = survey->unit->nodes[from->callee];
    place.callee = module->strings + module->symbols[from->callee].name;
    if (node != NO_NODE)
        place.function = node - survey->program->branch_count;
    return place;
}

static struct place_span span_of(const struct survey *survey, struct map_range range)
{
    return (struct place_span){survey->places + range.first, range.count};
}

static void add_unit(struct survey *survey)
{
    struct atlas *atlas = survey->atlas;
    const struct unit *unit = survey->unit;
    const struct module *module = &unit->module;
    const struct map_header *header = module->header;
    map_clear(&survey->by_name);
    for (const struct map_file *file = module->files; file < module->files + header->file_count;
         file++)
        add_file(survey, file->name, module->strings + file->directory, file->hash);
    for (uint32_t i = 0; i < header->place_count; i++)
        survey->places[i] = join_place(survey, &module->places[i]);
    for (uint32_t i = 0; i < header->symbol_count; i++)
        if (module->symbols[i].flags & SYMBOL_DEFINED)
            atlas->entries[unit->nodes[i] - survey->program->branch_count] =
                span_of(survey, module->symbols[i].stretch);
    for (uint32_t i = 0; i < header->decision_count; i++) {
        const struct map_decision *decision = &module->decisions[i];
        const uint32_t branch = unit->first_branch + 2 * i;
        atlas->stretches[branch] = span_of(survey, decision->stretches[0]);
        atlas->stretches[branch + 1] = span_of(survey, decision->stretches[1]);
        atlas->origins[branch / 2] = span_of(survey, decision->origins);
        atlas->decision_files[branch / 2] = file_named(survey, decision->file);
    }
    survey->places += header->place_count;
}

void atlas_init(struct atlas *atlas, const struct program *program)
{
    size_t place_count = 0;
    ARRAY_EACH(unit, program->units)
        place_count += unit->module.header->place_count;
    *atlas = (struct atlas){
        .places = memory_new(place_count, sizeof *atlas->places),
        .entries = memory_new(program->functions.count, sizeof *atlas->entries),
        .stretches = memory_new(program->branch_count, sizeof *atlas->stretches),
        .origins = memory_new(program->decisions.count, sizeof *atlas->origins),
        .decision_files = memory_new(program->decisions.count, sizeof *atlas->decision_files),
    };
    struct survey survey = {.atlas = atlas, .program = program, .places = atlas->places};
    ARRAY_EACH(unit, program->units) {
        survey.unit = unit;
        add_unit(&survey);
    }
    map_free(&survey.by_path);
    map_free(&survey.by_name);
}

void atlas_free(struct atlas *atlas)
{
    ARRAY_EACH(file, atlas->files) {
        free(file->built_path);
        free(file->path);
    }
    ARRAY_FREE(atlas->files);
    free(atlas->places);
    free(atlas->entries);
    free(atlas->stretches);
    free(atlas->origins);
    free(atlas->decision_files);
}

/* 0 if `name` cannot mean the file. A path that is gone is known by how it ends. */
static size_t likeness(const struct atlas_file *file, const char *name, bool is_gone)
{
    if (strcmp(file->name, name) == 0 || strcmp(file->path, name) == 0 ||
        strcmp(file->built_path, name) == 0)
        return SIZE_MAX;
    return is_gone ? path_shared_end(file->path, name) : 0;
}

bool atlas_find(const struct atlas *atlas, const char *name, uint32_t *file)
{
    const bool is_gone = name[0] == '/' && access(name, F_OK) != 0;
    size_t best = 1, matches = 0;
    for (uint32_t i = 0; i < atlas->files.count; i++) {
        const size_t score = likeness(&atlas->files.items[i], name, is_gone);
        if (score < best)
            continue;
        matches = score > best ? 1 : matches + 1;
        best = score;
        *file = i;
    }
    return matches == 1;
}

bool atlas_file_is_at(const struct atlas_file *file, const char *path)
{
    byte_array text = {0};
    const bool is_same =
        file_read_regular(path, &text) && hash_bytes(text.items, text.count) == file->hash;
    ARRAY_FREE(text);
    return is_same;
}
