#include "concolic/divergence.h"

static bool same_place(const struct condition *a, const struct condition *b)
{
    return a->position == b->position && a->history == b->history && a->kind == b->kind;
}

static uint64_t concretised_value(const struct path *path, uint32_t candidate)
{
    return path->constraints.items[path->candidates.items[candidate].constraint].value;
}

static bool takes_other_side(const struct path *child, uint32_t candidate,
                             const struct path *parent, uint32_t negated)
{
    if (path_is_concretisation(parent, negated))
        return concretised_value(child, candidate) != concretised_value(parent, negated);
    return path_branch(child, candidate) == branch_opposite(path_branch(parent, negated));
}

uint32_t divergence_find_turn(const struct path *child, const struct path *parent, uint32_t negated)
{
    const struct condition *wanted = path_condition(parent, negated);
    /* The turn nearly always has the index of the negated candidate. Looking there first also tells
     * apart hidden branches that share a place, such as the steps of one strcmp. */
    if (negated < path_length(child) && same_place(path_condition(child, negated), wanted)) {
        if (takes_other_side(child, negated, parent, negated))
            return negated;
        if (path_branch(child, negated) == path_branch(parent, negated))
            return NO_CANDIDATE;
    }
    for (uint32_t i = 0; i < path_length(child); i++)
        if (same_place(path_condition(child, i), wanted) &&
            takes_other_side(child, i, parent, negated))
            return i;
    return NO_CANDIDATE;
}
