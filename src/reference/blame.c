#include "reference/blame.h"

static branch_hit translate(const struct alignment *alignment, branch_hit old)
{
    const uint32_t branch = alignment->counterparts[hit_branch(old)];
    return branch == NO_COUNTERPART ? 0 : hit_of(branch, hit_count(old));
}

static bool differs(const struct reference *reference, struct hit_list old, branch_hit hit)
{
    if (!reference_is_ours(reference) ||
        !bitset_has(reference->alignment.is_aligned, hit_branch(hit)))
        return false;
    for (size_t i = 0; i < old.count; i++)
        if (translate(&reference->alignment, old.items[i]) == hit)
            return false;
    return true;
}

struct blame blame_of(const struct reference *reference, const struct changed_code *code,
                      struct hit_list old, struct hit_list new)
{
    struct blame blame = {0};
    uint32_t latest = 0, sites = 0;
    for (const branch_hit *hit = new.items; hit < new.items + new.count; hit++) {
        const uint32_t branch = hit_branch(*hit), site = changed_code_site(code, branch);
        const bool is_changed = changed_code_has(code, branch);
        if (is_changed && differs(reference, old, *hit))
            return (struct blame){site, true, branch, hash_mix(branch / 2 + 1)};
        if (is_changed || (site && site != latest))
            blame.hash = hash_combine(blame.hash, is_changed ? branch : (uint64_t)site << 32);
        sites += site && site != latest;
        latest = site ? site : latest;
    }
    blame.site = sites == 1 ? latest : 0;
    return blame;
}

/* The sums are of hashes, so the order of the hits does not matter. */
bool blame_have_parted(const struct reference *reference, struct hit_list old, struct hit_list new)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < old.count; i++)
        sum += hash_mix(translate(&reference->alignment, old.items[i]));
    for (size_t i = 0; i < new.count; i++)
        if (bitset_has(reference->alignment.is_aligned, hit_branch(new.items[i])))
            sum -= hash_mix(new.items[i]);
    return sum != 0;
}

/* A program that takes no branch tells nothing. */
bool blame_is_near(const struct changed_code *code, struct hit_list new)
{
    for (size_t i = 0; i < new.count; i++)
        if (changed_code_is_near(code, hit_branch(new.items[i])))
            return true;
    return !new.count && (!code->is_known || code->sites.count);
}
