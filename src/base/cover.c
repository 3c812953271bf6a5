#include "base/cover.h"

#include <assert.h>

void cover_init(struct cover *cover, size_t limit)
{
    *cover = (struct cover){.holders = memory_new(limit + 1, sizeof *cover->holders)};
}

void cover_free(struct cover *cover)
{
    ARRAY_EACH(set, cover->sets)
        ARRAY_FREE(set->members);
    ARRAY_FREE(cover->sets);
    free(cover->holders);
}

void cover_set_chosen(struct cover *cover, size_t set, bool is_chosen)
{
    assert(cover->sets.items[set].is_chosen != is_chosen); /* Or it would be counted twice. */
    cover->sets.items[set].is_chosen = is_chosen;
    ARRAY_EACH(member, cover->sets.items[set].members)
        cover->holders[*member] += is_chosen ? 1 : UINT32_MAX;
}

static size_t count_held_by(const struct cover *cover, size_t set, uint32_t holders)
{
    size_t count = 0;
    ARRAY_EACH(member, cover->sets.items[set].members)
        count += cover->holders[*member] == holders;
    return count;
}

/* A gain only ever falls, so an old one that is too small need not be counted again. */
void cover_greedily(struct cover *cover)
{
    size_t *gains = memory_new(cover->sets.count + 1, sizeof *gains);
    for (size_t set = 0; set < cover->sets.count; set++)
        gains[set] = cover->sets.items[set].members.count;
    for (size_t most = 1; most > 0;) {
        size_t best = 0;
        most = 0;
        for (size_t set = 0; set < cover->sets.count; set++) {
            if (gains[set] > most && (gains[set] = count_held_by(cover, set, 0)) > most) {
                most = gains[set];
                best = set;
            }
        }
        if (most > 0)
            cover_set_chosen(cover, best, true);
    }
    free(gains);
}

void cover_prune(struct cover *cover, size_t count)
{
    for (size_t set = count; set-- > 0;)
        if (cover->sets.items[set].is_chosen && count_held_by(cover, set, 1) == 0)
            cover_set_chosen(cover, set, false);
}

void cover_list_own(const struct cover *cover, size_t set, index_array *members)
{
    members->count = 0;
    ARRAY_EACH(member, cover->sets.items[set].members)
        if (cover->holders[*member] == 1)
            ARRAY_PUSH(*members, *member);
}
