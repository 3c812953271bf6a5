/* The queues that offer an episode a seed to start from. An offer is a piece of feedback. */
#pragma once

#include "corpus/reachability.h"
#include "search/directed.h"
#include "search/stage.h"

enum queue {
    QUEUE_RARE_BRANCH,
    QUEUE_RARE_FEEDBACK,
    QUEUE_REACHABILITY, /* Branches with much uncovered code behind them. */
    QUEUE_NEWEST,
    QUEUE_DIRECTED, /* Those nearest to a goal, and those that have been through the change. */
    QUEUE_COUNT,
};

struct selection {
    struct corpus *corpus;
    struct reachability reachability;
    struct directed directed;
    index_array markers; /* The branches of the change's sites. */
};

/* The search must have a corpus. */
void selection_init(struct selection *selection, struct search *search);
void selection_free(struct selection *selection);

/* From 0 to 1: how much it is time to test the change, and no longer to reach it. */
double selection_focus(const struct selection *selection);
/* Whether the directed queue has anything. */
bool selection_has_direction(const struct selection *selection);
/* The same as below, for only those that have been through the change. */
size_t selection_find_focused(struct selection *selection, uint32_t *offers, size_t count);
/* Finds up to `count` offers at the head of a queue, and gives how many. */
size_t selection_find(struct selection *selection, enum queue queue, uint32_t *offers,
                      size_t count);
