#include "search/selection.h"

#include "search/tuning.h"

void selection_init(struct selection *selection, struct search *search)
{
    selection->corpus = &search->corpus;
    reachability_init(&selection->reachability, search->state);
    directed_init(&selection->directed, search->state, &search->subject->goals);
}

void selection_free(struct selection *selection)
{
    directed_free(&selection->directed);
    reachability_free(&selection->reachability);
}

size_t selection_find(struct selection *selection, enum queue queue, uint32_t *offers, size_t count)
{
    struct corpus *corpus = selection->corpus;
    struct reachability *reachability = &selection->reachability;
    index_array list = queue == QUEUE_RARE_FEEDBACK ? corpus->others : corpus->branches;
    if (queue == QUEUE_REACHABILITY) {
        reachability_update(reachability, corpus);
        return corpus_find_rare(corpus, &reachability->frontier, reachability->weights, offers,
                                count);
    }
    if (queue == QUEUE_DIRECTED)
        list = *directed_approaches(&selection->directed);
    if (queue == QUEUE_NEWEST && list.count > NEWEST_BRANCHES)
        list = (index_array){list.items + list.count - NEWEST_BRANCHES, .count = NEWEST_BRANCHES};
    return corpus_find_rare(corpus, &list, NULL, offers, count);
}
