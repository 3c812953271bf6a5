#include "concolic/fusion.h"

#include "base/hash.h"

enum { LOWEST_ADDRESS_BITS = 40, HIGHEST_ADDRESS_BITS = 47, PAGE_MASK = 0xfff };

static uint64_t hash_constant(uint64_t value)
{
    const bool is_address = value >> LOWEST_ADDRESS_BITS && !(value >> HIGHEST_ADDRESS_BITS);
    return is_address ? ~(value & PAGE_MASK) << LOWEST_ADDRESS_BITS / 2 : value;
}

/* Many lookups are in one table. */
static uint64_t hash_table(const struct trace *trace, const struct node *lookup, struct map *tables)
{
    uint64_t *hash = map_insert(tables, (uint64_t)lookup->b << 32 | lookup->c);
    if (!*hash)
        *hash = hash_bytes(trace->tables.items + lookup->b, (size_t)lookup->c * lookup->width / 8);
    return *hash;
}

void fusion_hash(const struct trace *trace, hash_array *hashes)
{
    struct map tables = {0};
    hashes->count = 0;
    ARRAY_EACH(node, trace->nodes) {
        uint64_t hash = node->op | (uint64_t)node->width << 8 | (uint64_t)node->detail << 16;
        for (uint32_t i = 0; i < op_infos[node->op].operands; i++)
            hash = hash_combine(hash, hashes->items[node_operand(node, i)]);
        if (node->op == OP_LOOKUP)
            hash = hash_combine(hash, hash_table(trace, node, &tables));
        else if (op_infos[node->op].shape == SHAPE_LEAF)
            hash = hash_combine(hash, node->op == OP_INPUT ? node->a : hash_constant(node->value));
        ARRAY_PUSH(*hashes, hash);
    }
    map_free(&tables);
}

void fusion_begin(struct fusion *fusion, struct path *derived, const struct trace *other)
{
    struct trace *trace = &derived->trace;
    fusion->derived = derived;
    fusion->other = other;
    fusion->first_table = (uint32_t)trace->tables.count;
    ARRAY_RESIZE(trace->tables, fusion->first_table + other->tables.count);
    if (other->tables.count)
        memcpy(trace->tables.items + fusion->first_table, other->tables.items, other->tables.count);
    ARRAY_RESIZE(fusion->adopted, other->nodes.count);
    memset(fusion->adopted.items, 0, other->nodes.count * sizeof *fusion->adopted.items);
    map_clear(&fusion->known);
    for (expr_id expr = 1; expr < trace->nodes.count; expr++)
        *map_insert(&fusion->known, hash_bytes(&trace->nodes.items[expr], sizeof(struct node))) =
            expr;
}

/* Its operands have been adopted. */
static expr_id adopt_node(struct fusion *fusion, struct node node)
{
    struct trace *trace = &fusion->derived->trace;
    uint32_t *const operands[MAX_OPERANDS] = {&node.a, &node.b, &node.c};
    for (uint32_t i = 0; i < MIN(op_infos[node.op].operands, MAX_OPERANDS); i++)
        *operands[i] = fusion->adopted.items[*operands[i]];
    if (node.op == OP_LOOKUP)
        node.b += fusion->first_table;
    uint64_t *known = map_insert(&fusion->known, hash_bytes(&node, sizeof node));
    if (!*known) {
        *known = trace->nodes.count;
        ARRAY_PUSH(trace->nodes, node);
    }
    return (expr_id)*known;
}

/* An expression may be too deep for recursion. */
expr_id fusion_adopt(struct fusion *fusion, expr_id expr)
{
    expr_id *adopted = fusion->adopted.items;
    for (ARRAY_PUSH(fusion->pending, expr); fusion->pending.count;) {
        const size_t count = fusion->pending.count;
        const expr_id next = fusion->pending.items[count - 1];
        const struct node *node = &fusion->other->nodes.items[next];
        for (uint32_t i = 0; !adopted[next] && i < op_infos[node->op].operands; i++)
            if (!adopted[node_operand(node, i)])
                ARRAY_PUSH(fusion->pending, node_operand(node, i));
        if (fusion->pending.count > count)
            continue;
        adopted[next] = adopted[next] ? adopted[next] : adopt_node(fusion, *node);
        fusion->pending.count--;
    }
    return adopted[expr];
}

void fusion_free(struct fusion *fusion)
{
    map_free(&fusion->known);
    ARRAY_FREE(fusion->adopted);
    ARRAY_FREE(fusion->pending);
}
