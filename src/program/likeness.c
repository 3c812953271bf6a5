/* Neither comparison looks at a path, since the two builds may have been made in different folders.
 */
#include "program/likeness.h"

#include "base/hash.h"

static uint64_t add_text(uint64_t hash, const char *text)
{
    return hash_combine(hash, hash_bytes(text, strlen(text)));
}

/* Two modules that agree in this mean the same by a branch's number. */
static uint64_t hash_decisions(const struct module *module)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < module->header->decision_count; i++) {
        const struct map_decision *decision = &module->decisions[i];
        const uint64_t parts[] = {decision->line, decision->case_position, decision->label};
        hash = add_text(hash_combine(hash, hash_bytes(parts, sizeof parts)),
                        module->strings + module->symbols[decision->function].name);
    }
    return hash;
}

/* A word with a slash or a colon may come from __FILE__ or __TIME__. */
static uint64_t hash_dictionary(const struct module *module)
{
    uint64_t hash = 0;
    size_t offset = module->header->dictionary.first;
    for (uint32_t i = 0;
         i < module->header->dictionary.count && offset < module->header->strings_size; i++) {
        const char *word = module->strings + offset;
        hash = strpbrk(word, "/:") ? hash : add_text(hash, word);
        offset += strlen(word) + 1;
    }
    return hash;
}

/* A file may be listed twice, under two names, in one build and not in the other. The oldest maps
 * lack the headers that give no code. */
static bool has_files_of(const struct module *module, const struct module *other)
{
    if (module->header->version == OLDEST_MAP_VERSION &&
        other->header->version > OLDEST_MAP_VERSION)
        return true;
    for (uint32_t i = 0; i < other->header->file_count; i++) {
        bool is_found = other->files[i].hash == 0;
        for (uint32_t j = 0; !is_found && j < module->header->file_count; j++)
            is_found = module->files[j].hash == other->files[i].hash;
        if (!is_found)
            return false;
    }
    return true;
}

static uint64_t hash_names(const struct module *module)
{
    uint64_t hash = hash_dictionary(module);
    for (uint32_t i = 0; i < module->header->symbol_count; i++)
        hash = add_text(hash, module->strings + module->symbols[i].name);
    return hash;
}

static enum likeness compare(const struct module *a, const struct module *b)
{
    if (hash_decisions(a) != hash_decisions(b))
        return LIKENESS_NONE;
    if (a->header->hash == b->header->hash)
        return LIKENESS_SAME;
    const bool is_old = MIN(a->header->version, b->header->version) == OLDEST_MAP_VERSION;
    return is_old && hash_names(a) == hash_names(b) && has_files_of(a, b) && has_files_of(b, a)
               ? LIKENESS_OUTLINE
               : LIKENESS_NONE;
}

enum likeness likeness_of(const struct program *a, const struct program *b)
{
    enum likeness least = LIKENESS_SAME;
    for (size_t i = 0; i < MIN(a->units.count, b->units.count); i++) {
        const enum likeness likeness =
            compare(&a->units.items[i].module, &b->units.items[i].module);
        least = MIN(least, likeness);
    }
    return least;
}
