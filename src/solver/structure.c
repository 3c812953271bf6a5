/* Operands come before their users, so one forward pass derives each node's fact from theirs. */
#include "solver/structure.h"

#include "base/hash.h"

static uint64_t table_hash(struct structure *structure, const struct node *lookup)
{
    const size_t size = (size_t)lookup->c * (lookup->width / 8);
    uint64_t *hash = map_insert(&structure->table_hashes, (uint64_t)lookup->b << 32 | size);
    if (!*hash && size)
        *hash = hash_bytes(structure->formula.tables + lookup->b, size);
    return *hash;
}

/* A hash of all that a node says besides its operands. */
static inline uint64_t label(const struct node *node)
{
    const uint64_t detail =
        node->op == OP_EXTRACT || node->op == OP_FCMP || node->op == OP_FCALL ? node->detail : 0;
    return (detail << 16 | (uint64_t)node->width << 8 | node->op) * 0xd6e8feb86659fd93;
}

/* Facts are written in place, field by field: copying one that was just assembled stalls the CPU.
 */
static inline void set_leaf(struct fact *fact, uint64_t shape, uint32_t first, uint32_t last)
{
    fact->shape = shape;
    fact->first = first;
    fact->last = last;
    fact->depth = 0;
    fact->is_word = first == last;
}

/* For a node with `own_label` and the operands `a` and `b`, of which `fact` may be one. */
static inline void join(struct fact *fact, uint64_t own_label, const struct fact *a,
                        const struct fact *b)
{
    const uint32_t first = MIN(a->first, b->first);
    fact->shape = quick_hash(fact_identity(a, first) + own_label, fact_identity(b, first));
    fact->depth = MAX(a->depth, b->depth) + 1;
    fact->last = MAX(a->last, b->last);
    fact->first = first;
    fact->is_word = false;
}

static inline void derive(struct structure *structure, const struct node *node,
                          const struct fact *facts, struct fact *fact)
{
    if (node->op == OP_CONST) {
        set_leaf(fact, quick_hash(node->value, label(node)), UINT32_MAX, 0);
    } else if (node->op == OP_INPUT) {
        set_leaf(fact, 1, node->a, node->a);
        structure->input.items[node->a] = (uint8_t)node->value;
    } else if (node->op == OP_LOOKUP) {
        join(fact, label(node) ^ table_hash(structure, node), &facts[node->a], &facts[0]);
    } else if (node->op == OP_ITE) {
        join(fact, 0, &facts[node->b], &facts[node->c]);
        join(fact, label(node), &facts[node->a], fact);
    } else {
        const struct fact *a = &facts[node->a];
        const struct fact *b = &facts[op_infos[node->op].operands > 1 ? node->b : 0];
        join(fact, label(node), a, b);
        if (node->op == OP_CONCAT)
            fact->is_word = a->is_word && b->is_word && a->first == b->last + 1;
    }
}

void structure_load(struct structure *structure, const struct formula *formula)
{
    structure->formula = *formula;
    map_clear(&structure->table_hashes);
    const size_t count = MAX(formula->node_count, 1);
    ARRAY_RESIZE(structure->facts, count);
    ARRAY_RESIZE(structure->input, formula->input_size);
    struct fact *facts = structure->facts.items;
    set_leaf(&facts[0], 0, UINT32_MAX, 0);
    for (size_t i = 1; i < count; i++)
        derive(structure, &formula->nodes[i], facts, &facts[i]);
}

void structure_free(struct structure *structure)
{
    ARRAY_FREE(structure->facts);
    ARRAY_FREE(structure->input);
    map_free(&structure->table_hashes);
}
