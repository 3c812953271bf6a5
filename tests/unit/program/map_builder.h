/* Writes branch maps for tests, as the compiler would. */
#pragma once

#include "base/file.h"
#include "protocol/branch_map.h"

/* All zeros is an empty module. */
struct map_builder {
    ARRAY(struct map_decision) decisions;
    ARRAY(struct map_symbol) symbols;
    ARRAY(uint32_t) links;
    byte_array strings;
};

#define TO_DECISION(index) ((uint32_t)(index) << 2 | LINK_DECISION)
#define TO_CALL(symbol) ((uint32_t)(symbol) << 2 | LINK_CALL)
#define TO_INDIRECT(signature) ((uint32_t)(signature) << 2 | LINK_INDIRECT)

/* The range of the links that are listed. */
#define LINKS(builder, ...) \
    map_builder_links(builder, (const uint32_t[]){__VA_ARGS__}, LENGTH(((uint32_t[]){__VA_ARGS__})))

static inline void map_builder_append(byte_array *to, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ARRAY_PUSH(*to, ((const uint8_t *)bytes)[i]);
}

static inline struct map_range map_builder_links(struct map_builder *builder, const uint32_t *links,
                                                 size_t count)
{
    const struct map_range range = {(uint32_t)builder->links.count, (uint32_t)count};
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(builder->links, links[i]);
    return range;
}

static inline void map_builder_symbol(struct map_builder *builder, const char *name,
                                      struct map_symbol symbol)
{
    symbol.name = (uint32_t)builder->strings.count;
    map_builder_append(&builder->strings, name, strlen(name) + 1);
    ARRAY_PUSH(builder->symbols, symbol);
}

/* Adds the module to `maps`, and empties the builder. */
static inline void map_builder_finish(struct map_builder *builder, byte_array *maps)
{
    byte_array body = {0};
    map_builder_append(&body, builder->decisions.items,
                       builder->decisions.count * sizeof(struct map_decision));
    map_builder_append(&body, builder->symbols.items,
                       builder->symbols.count * sizeof(struct map_symbol));
    map_builder_append(&body, builder->links.items, builder->links.count * sizeof(uint32_t));
    for (size_t i = 0; i < builder->decisions.count; i++)
        map_builder_append(&body, &(struct map_wording){0}, sizeof(struct map_wording));
    map_builder_append(&body, builder->strings.items, builder->strings.count);
    while (body.count % 8)
        ARRAY_PUSH(body, 0);
    const struct map_header header = {
        .magic = MAP_MAGIC,
        .version = MAP_VERSION,
        .size = (uint32_t)(sizeof header + body.count),
        .decision_count = (uint32_t)builder->decisions.count,
        .symbol_count = (uint32_t)builder->symbols.count,
        .link_count = (uint32_t)builder->links.count,
        .strings_size = (uint32_t)builder->strings.count,
        .hash = body.count,
    };
    map_builder_append(maps, &header, sizeof header);
    map_builder_append(maps, body.items, body.count);
    ARRAY_FREE(body);
    ARRAY_FREE(builder->decisions);
    ARRAY_FREE(builder->symbols);
    ARRAY_FREE(builder->links);
    ARRAY_FREE(builder->strings);
    *builder = (struct map_builder){0};
}
