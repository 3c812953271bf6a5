/* Functions are paired by name. If two have as many decisions, those are paired in order. Otherwise
 * only the ones at the start and at the end are, as far as they look alike. */
#include "reference/alignment.h"

#include "base/bitset.h"
#include "base/hash.h"
#include "base/map.h"

/* A function's decisions are side by side. */
struct run_of_decisions {
    uint32_t first, count;
};

static struct run_of_decisions run_from(const struct program *program, uint32_t first)
{
    const uint32_t function = program->decisions.items[first].function;
    uint32_t end = first;
    while (end < program->decisions.count && program->decisions.items[end].function == function)
        end++;
    return (struct run_of_decisions){first, end - first};
}

/* Static functions of one name are told apart by their order. */
static uint64_t key_of(const struct program *program, uint32_t decision, struct map *uses)
{
    const char *name = program->functions.items[program->decisions.items[decision].function].name;
    const uint64_t hash = hash_bytes(name, strlen(name));
    return hash_combine(hash, ++*map_insert(uses, hash));
}

static bool look_alike(const struct decision *a, const struct decision *b)
{
    return a->column == b->column && a->label == b->label && a->features[0] == b->features[0];
}

static void pair(struct alignment *alignment, uint32_t old, uint32_t newer)
{
    for (uint32_t side = 0; side < 2; side++) {
        alignment->counterparts[2 * old + side] = 2 * newer + side;
        bitset_add(alignment->is_aligned, 2 * newer + side);
    }
}

static void pair_runs(struct alignment *alignment, const struct decision *olds,
                      struct run_of_decisions old, const struct decision *news,
                      struct run_of_decisions newer)
{
    uint32_t left = MIN(old.count, newer.count);
    for (uint32_t i = old.first, j = newer.first;
         left && (old.count == newer.count || look_alike(&olds[i], &news[j])); left--)
        pair(alignment, i++, j++);
    for (uint32_t i = old.first + old.count, j = newer.first + newer.count;
         left && look_alike(&olds[i - 1], &news[j - 1]); left--)
        pair(alignment, --i, --j);
}

void alignment_init(struct alignment *alignment, const struct program *old,
                    const struct program *newer)
{
    struct map firsts = {0}, uses = {0};
    alignment->counterparts = memory_new(old->branch_count, sizeof *alignment->counterparts);
    alignment->is_aligned = memory_new(bitset_words(newer->branch_count), sizeof(uint64_t));
    for (uint32_t branch = 0; branch < old->branch_count; branch++)
        alignment->counterparts[branch] = NO_COUNTERPART;
    for (uint32_t first = 0; first < newer->decisions.count; first += run_from(newer, first).count)
        *map_insert(&firsts, key_of(newer, first, &uses)) = first;
    map_clear(&uses);
    for (uint32_t first = 0; first < old->decisions.count; first += run_from(old, first).count) {
        const uint64_t *other = map_find(&firsts, key_of(old, first, &uses));
        if (other)
            pair_runs(alignment, old->decisions.items, run_from(old, first), newer->decisions.items,
                      run_from(newer, (uint32_t)*other));
    }
    map_free(&uses);
    map_free(&firsts);
}

void alignment_free(struct alignment *alignment)
{
    free(alignment->counterparts);
    free(alignment->is_aligned);
}
