#include "corpus/focus.h"

#include "corpus/tuning.h"

/* A run counts for one site only: that which has had the fewest. 0 if it has been through none. */
static uint32_t choose_site(struct focus *focus, struct hit_list hits)
{
    uint32_t rarest = 0;
    if (!focus->code || !focus->code->sites.count)
        return 0;
    if (!focus->runs)
        focus->runs = memory_new(focus->code->sites.count + 1, sizeof *focus->runs);
    for (size_t i = 0; i < hits.count; i++) {
        const uint32_t site = changed_code_site(focus->code, hit_branch(hits.items[i]));
        if (site && (!rarest || focus->runs[site] < focus->runs[rarest]))
            rarest = site;
    }
    focus->runs[rarest]++;
    return rarest;
}

/* Its lowest bit says whether the builds have parted. The first such number is even. */
void focus_list(struct focus *focus, const struct program *program, struct hit_list hits,
                bool has_parted, index_array *list)
{
    const uint32_t site = choose_site(focus, hits);
    if (!site && !has_parted)
        return;
    ARRAY_RESERVE(*list, list->count + hits.count);
    for (size_t i = 0; i < hits.count; i++)
        list->items[list->count++] =
            (feedback_hashed(program, HASHED_FOCUS, site, hit_branch(hits.items[i])) & ~1u) |
            has_parted;
    const bool counts = site && focus->code->sites.count <= FEW_SITES &&
                        focus->code->sites.items[site - 1].count <= FEW_SITES;
    for (size_t i = 0; counts && i < hits.count; i++)
        if (changed_code_site(focus->code, hit_branch(hits.items[i])) == site)
            ARRAY_PUSH(*list, feedback_hashed(program, HASHED_FOCUS, 0, hits.items[i]) & ~1u);
}

void focus_add_seeded(struct focus *focus, uint32_t feedback)
{
    ARRAY_PUSH(focus->seeded[feedback % 2], feedback);
}

void focus_free(struct focus *focus)
{
    free(focus->runs);
    ARRAY_FREE(focus->seeded[0]);
    ARRAY_FREE(focus->seeded[1]);
}
