#include "search/selection.h"

#include "search/tuning.h"

void selection_init(struct selection *selection, struct search *search)
{
    selection->corpus = &search->corpus;
    reachability_init(&selection->reachability, search->state);
    directed_init(&selection->directed, search->state, search->subject);
    ARRAY_EACH(site, search->subject->change.sites)
        ARRAY_EACH(branch, *site)
            ARRAY_PUSH(selection->markers, *branch);
}

void selection_free(struct selection *selection)
{
    ARRAY_FREE(selection->markers);
    directed_free(&selection->directed);
    reachability_free(&selection->reachability);
}

static bool has_focus(const struct selection *selection)
{
    const index_array *seeded = selection->corpus->focus.seeded;
    return seeded[false].count || seeded[true].count;
}

double selection_focus(const struct selection *selection)
{
    const double reached = directed_part_reached(&selection->directed);
    return MAX(reached * reached, LEAST_FOCUS);
}

bool selection_has_direction(const struct selection *selection)
{
    return selection->corpus && (has_focus(selection) || directed_has_goal(&selection->directed));
}

size_t selection_find_focused(struct selection *selection, uint32_t *offers, size_t count)
{
    struct corpus *corpus = selection->corpus;
    const index_array *seeded = corpus->focus.seeded;
    struct random *random = &corpus->state->random;
    const index_array *list = &seeded[false];
    if (seeded[true].count && (!list->count || random_below(random, 2)))
        list = &seeded[true];
    else if (corpus->focus.code && random_below(random, 2))
        list = random_below(random, 2) ? &corpus->focus.code->near : &selection->markers;
    return corpus_find_rare(corpus, list, NULL, offers, count);
}

size_t selection_find(struct selection *selection, enum queue queue, uint32_t *offers, size_t count)
{
    struct corpus *corpus = selection->corpus;
    struct reachability *reachability = &selection->reachability;
    index_array list = queue == QUEUE_RARE_FEEDBACK ? corpus->others : corpus->branches;
    if (corpus->state->coverage.is_roaming && queue != QUEUE_DIRECTED)
        return corpus_find_rare(corpus, &corpus->outside, NULL, offers, count);
    if (queue == QUEUE_REACHABILITY) {
        reachability_update(reachability, corpus);
        return corpus_find_rare(corpus, &reachability->frontier, reachability->weights, offers,
                                count);
    }
    if (queue == QUEUE_DIRECTED && has_focus(selection) &&
        (!directed_has_goal(&selection->directed) ||
         random_happens(&corpus->state->random, selection_focus(selection))))
        return selection_find_focused(selection, offers, count);
    if (queue == QUEUE_DIRECTED)
        list = *directed_approaches(&selection->directed);
    if (queue == QUEUE_NEWEST && list.count > NEWEST_BRANCHES)
        list = (index_array){list.items + list.count - NEWEST_BRANCHES, .count = NEWEST_BRANCHES};
    return corpus_find_rare(corpus, &list, NULL, offers, count);
}
