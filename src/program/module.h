/* One object file's branch map, checked and split into its parts. */
#pragma once

#include "base/file.h"
#include "protocol/branch_map.h"

#include <stddef.h>

/* It points into the map, and every index and offset in it is in range. */
struct module {
    const struct map_header *header;
    const struct map_decision *decisions;
    const struct map_file *files;
    const struct map_place *places;
    const struct map_symbol *symbols;
    const uint32_t *links;
    const struct map_wording *wordings; /* NULL in an old map. */
    const char *strings;
    uint64_t link_uses; /* The total length of its ranges, which may overlap. */
};

static inline enum link_kind module_link_kind(uint32_t link)
{
    return (enum link_kind)(link & 3);
}

static inline uint32_t module_link_payload(uint32_t link)
{
    return link >> 2;
}

/* Reads the map that starts at `bytes`, which is aligned to 8 and may hold anything. */
bool module_parse(struct module *module, const uint8_t *bytes, size_t size, struct error *err);

/* Appends the maps that lie in the file of a library, which cannot be started to hand them over. */
void module_find_maps(const byte_array *file, byte_array *maps);
