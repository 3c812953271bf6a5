/* Joins the places of the modules. Each names its files in its own way, so files are told apart by
 * their real paths. */
#include "program/source_map.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/path.h"

#include <unistd.h>

struct map_builder {
    struct source_map *sources;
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

static struct source_file file_of(const struct module *module, struct map_file file)
{
    const char *name = module->strings + file.name;
    char *path = resolve(file.directory ? module->strings + file.directory : "", name);
    return (struct source_file){name, path, memory_format("%s", path), file.hash};
}

static void file_free(struct source_file *file)
{
    free(file->built_path);
    free(file->path);
}

/* Gives its index, plus one. */
static uint64_t add_file(struct map_builder *builder, uint32_t name)
{
    const struct module *module = &builder->unit->module;
    struct map_file listed = {.name = name};
    for (uint32_t i = 0; i < module->header->file_count; i++)
        listed = module->files[i].name == name ? module->files[i] : listed;
    struct source_file file = file_of(module, listed);
    uint64_t *index = map_insert(&builder->by_path, hash_bytes(file.path, strlen(file.path)));
    if (*index) {
        file_free(&file);
    } else {
        ARRAY_PUSH(builder->sources->files, file);
        *index = builder->sources->files.count;
    }
    return *index;
}

static uint32_t file_named(struct map_builder *builder, uint32_t name)
{
    uint64_t *index = map_insert(&builder->by_name, name);
    *index = *index ? *index : add_file(builder, name);
    return (uint32_t)*index - 1;
}

static struct place join_place(struct map_builder *builder, const struct map_place *from)
{
    const struct module *module = &builder->unit->module;
    struct place place = {file_named(builder, from->file), from->line, NULL, NOT_IN_PROGRAM};
    if (from->callee == MAP_NO_CALLEE)
        return place;
    const uint32_t node = builder->unit->nodes[from->callee];
    place.callee = module->strings + module->symbols[from->callee].name;
    if (node != NO_NODE)
        place.function = node - builder->program->branch_count;
    return place;
}

static struct place_span span_of(const struct map_builder *builder, struct map_range range)
{
    return (struct place_span){builder->places + range.first, range.count};
}

static struct wording wording_of(const struct module *module, uint32_t index)
{
    const struct map_wording from =
        module->wordings ? module->wordings[index] : (struct map_wording){0};
    return (struct wording){from.flags,
                            from.label_line ? from.label_line : module->decisions[index].line,
                            from.label_line ? module->strings + from.label : NULL};
}

static void add_unit(struct map_builder *builder)
{
    struct source_map *sources = builder->sources;
    const struct unit *unit = builder->unit;
    const struct module *module = &unit->module;
    const struct map_header *header = module->header;
    map_clear(&builder->by_name);
    for (uint32_t i = 0; i < header->place_count; i++)
        builder->places[i] = join_place(builder, &module->places[i]);
    for (uint32_t i = 0; i < header->symbol_count; i++)
        if (module->symbols[i].flags & SYMBOL_DEFINED)
            sources->entries[unit->nodes[i] - builder->program->branch_count] =
                span_of(builder, module->symbols[i].stretch);
    for (uint32_t i = 0; i < header->decision_count; i++) {
        const struct map_decision *decision = &module->decisions[i];
        const uint32_t branch = unit->first_branch + 2 * i;
        sources->stretches[branch] = span_of(builder, decision->stretches[0]);
        sources->stretches[branch + 1] = span_of(builder, decision->stretches[1]);
        sources->origins[branch / 2] = span_of(builder, decision->origins);
        sources->decision_files[branch / 2] = file_named(builder, decision->file);
        sources->wordings[branch / 2] = wording_of(module, i);
    }
    builder->places += header->place_count;
}

/* Most modules have the same ones, so those are known by their text. */
static void add_headers(struct source_map *sources, const struct program *program)
{
    struct map known = {0};
    ARRAY_EACH(file, sources->files)
        map_add(&known, file->hash);
    ARRAY_EACH(unit, program->units)
        for (uint32_t i = 0; i < unit->module.header->file_count; i++)
            if (unit->module.files[i].hash && map_add(&known, unit->module.files[i].hash))
                ARRAY_PUSH(sources->headers, file_of(&unit->module, unit->module.files[i]));
    map_free(&known);
}

void source_map_init(struct source_map *sources, const struct program *program)
{
    size_t place_count = 0;
    ARRAY_EACH(unit, program->units)
        place_count += unit->module.header->place_count;
    *sources = (struct source_map){
        .places = memory_new(place_count, sizeof *sources->places),
        .entries = memory_new(program->functions.count, sizeof *sources->entries),
        .stretches = memory_new(program->branch_count, sizeof *sources->stretches),
        .origins = memory_new(program->decisions.count, sizeof *sources->origins),
        .decision_files = memory_new(program->decisions.count, sizeof *sources->decision_files),
        .wordings = memory_new(program->decisions.count, sizeof *sources->wordings),
    };
    struct map_builder builder = {
        .sources = sources, .program = program, .places = sources->places};
    ARRAY_EACH(unit, program->units) {
        builder.unit = unit;
        add_unit(&builder);
    }
    add_headers(sources, program);
    map_free(&builder.by_path);
    map_free(&builder.by_name);
}

void source_map_free(struct source_map *sources)
{
    ARRAY_EACH(file, sources->files)
        file_free(file);
    ARRAY_EACH(file, sources->headers)
        file_free(file);
    ARRAY_FREE(sources->headers);
    ARRAY_FREE(sources->files);
    free(sources->places);
    free(sources->entries);
    free(sources->stretches);
    free(sources->origins);
    free(sources->decision_files);
    free(sources->wordings);
}

/* 0 if `name` cannot mean the file. A path that is gone is known by how it ends. */
static size_t likeness(const struct source_file *file, const char *name, bool is_gone)
{
    if (strcmp(file->name, name) == 0 || strcmp(file->path, name) == 0 ||
        strcmp(file->built_path, name) == 0)
        return SIZE_MAX;
    return is_gone ? path_shared_end(file->path, name) : 0;
}

bool source_map_find(const struct source_map *sources, const char *name, uint32_t *file)
{
    const bool is_gone = name[0] == '/' && access(name, F_OK) != 0;
    size_t best = 1, matches = 0;
    for (uint32_t i = 0; i < sources->files.count; i++) {
        const size_t score = likeness(&sources->files.items[i], name, is_gone);
        if (score < best)
            continue;
        matches = score > best ? 1 : matches + 1;
        best = score;
        *file = i;
    }
    return matches == 1;
}

bool source_map_find_end(const struct source_map *sources, const char *end, uint32_t *file)
{
    size_t matches = 0;
    for (uint32_t i = 0; i < sources->files.count; i++) {
        if (path_shared_end(sources->files.items[i].path, end) == path_shared_end(end, end)) {
            *file = i;
            matches++;
        }
    }
    return matches == 1;
}

bool source_file_read(const struct source_file *file, byte_array *text)
{
    for (const char *end = file->path; end; end = strchr(end, '/'), end += end != NULL)
        if (file_read_regular(end, text) && hash_bytes(text->items, text->count) == file->hash)
            return true;
    return false;
}

bool source_file_is_at(const struct source_file *file, const char *path)
{
    byte_array text = {0};
    const bool is_same =
        file_read_regular(path, &text) && hash_bytes(text.items, text.count) == file->hash;
    ARRAY_FREE(text);
    return is_same;
}
