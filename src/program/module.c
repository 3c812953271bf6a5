/* A branch map comes out of the program under test, which may have been built by another version
 * or may have overwritten it. Everything is checked here, once, so that joining can trust it. */
#include "program/module.h"

static bool split(struct module *module, const uint8_t *bytes, size_t size)
{
    const struct map_header *header = (const struct map_header *)bytes;
    const uint64_t decisions = sizeof *header;
    const uint64_t files = decisions + header->decision_count * sizeof(struct map_decision);
    const uint64_t places = files + header->file_count * sizeof(struct map_file);
    const uint64_t symbols = places + header->place_count * sizeof(struct map_place);
    const uint64_t links = symbols + header->symbol_count * sizeof(struct map_symbol);
    const uint64_t wordings = links + header->link_count * sizeof(uint32_t);
    const bool is_worded = header->version >= WORDED_MAP_VERSION;
    const uint64_t strings =
        wordings + (is_worded ? header->decision_count * sizeof(struct map_wording) : 0);
    const uint64_t end = strings + header->strings_size;
    if (header->size > size || header->size % 8 || end > header->size)
        return false;
    *module = (struct module){
        .header = header,
        .decisions = (const struct map_decision *)(bytes + decisions),
        .files = (const struct map_file *)(bytes + files),
        .places = (const struct map_place *)(bytes + places),
        .symbols = (const struct map_symbol *)(bytes + symbols),
        .links = (const uint32_t *)(bytes + links),
        .wordings = is_worded ? (const struct map_wording *)(bytes + wordings) : NULL,
        .strings = (const char *)(bytes + strings),
    };
    return header->source < header->strings_size && bytes[end - 1] == '\0';
}

static bool check_range(struct module *module, struct map_range range)
{
    module->link_uses += range.count;
    return (uint64_t)range.first + range.count <= module->header->link_count;
}

static bool check_places(struct module *module, struct map_range range)
{
    module->link_uses += range.count;
    return (uint64_t)range.first + range.count <= module->header->place_count;
}

static bool check_file(const struct map_header *header, const struct map_file *file)
{
    return file->name < header->strings_size && file->directory < header->strings_size;
}

static bool check_place(const struct map_header *header, const struct map_place *place)
{
    return place->file < header->strings_size &&
           (place->callee < header->symbol_count || place->callee == MAP_NO_CALLEE);
}

static bool check_link(const struct module *module, uint32_t link)
{
    switch (module_link_kind(link)) {
    case LINK_DECISION:
        return module_link_payload(link) < module->header->decision_count;
    case LINK_CALL:
        return module_link_payload(link) < module->header->symbol_count;
    case LINK_INDIRECT:
        return true;
    }
    return false;
}

/* A case test after the first must come right after the test before it. */
static bool check_case_position(const struct module *module, uint32_t index)
{
    const struct map_decision *decision = &module->decisions[index];
    return decision->case_position <= 1 ||
           (index > 0 && decision[-1].case_position == decision->case_position - 1 &&
            decision[-1].function == decision->function);
}

static bool check_decision(struct module *module, uint32_t index)
{
    const struct map_decision *decision = &module->decisions[index];
    return (!module->wordings || module->wordings[index].label < module->header->strings_size) &&
           decision->function < module->header->symbol_count &&
           module->symbols[decision->function].flags & SYMBOL_DEFINED &&
           decision->file < module->header->strings_size && check_case_position(module, index) &&
           check_range(module, decision->next[0]) && check_range(module, decision->next[1]) &&
           check_range(module, decision->calls) && check_places(module, decision->stretches[0]) &&
           check_places(module, decision->stretches[1]) && check_places(module, decision->origins);
}

static bool check_symbol(struct module *module, const struct map_symbol *symbol)
{
    return symbol->name < module->header->strings_size && check_range(module, symbol->entry) &&
           check_places(module, symbol->stretch);
}

static bool check_contents(struct module *module)
{
    bool ok = true;
    for (uint32_t i = 0; ok && i < module->header->file_count; i++)
        ok = check_file(module->header, &module->files[i]);
    for (uint32_t i = 0; ok && i < module->header->place_count; i++)
        ok = check_place(module->header, &module->places[i]);
    for (uint32_t i = 0; ok && i < module->header->link_count; i++)
        ok = check_link(module, module->links[i]);
    for (uint32_t i = 0; ok && i < module->header->symbol_count; i++)
        ok = check_symbol(module, &module->symbols[i]);
    for (uint32_t i = 0; ok && i < module->header->decision_count; i++)
        ok = check_decision(module, i);
    return ok;
}

bool module_parse(struct module *module, const uint8_t *bytes, size_t size, struct error *err)
{
    const struct map_header *header = (const struct map_header *)bytes;
    const bool is_map = size >= sizeof *header && header->magic == MAP_MAGIC;
    if (is_map && (header->version < OLDEST_MAP_VERSION || header->version > MAP_VERSION))
        return FAIL(err, "the program was built by another version of pathsmith-cc; rebuild it");
    if (!is_map || !split(module, bytes, size) || !check_contents(module))
        return FAIL(err, "the program's branch map is damaged; rebuild it with pathsmith-cc");
    return true;
}

void module_find_maps(const byte_array *file, byte_array *maps)
{
    struct module module;
    for (size_t at = 0, step; at + sizeof(struct map_header) <= file->count; at += step) {
        const struct map_header *header = (const struct map_header *)(file->items + at);
        const bool is_map =
            header->magic == MAP_MAGIC &&
            module_parse(&module, file->items + at, file->count - at, &(struct error){0});
        step = is_map ? header->size : _Alignof(struct map_header);
        for (size_t i = 0; is_map && i < step; i++)
            ARRAY_PUSH(*maps, file->items[at + i]);
    }
}
