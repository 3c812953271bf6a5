/* Which stage has the next episode, and from which seed. */
#pragma once

#include "search/bandit.h"
#include "search/selection.h"

/* What is known of a stage before its episode. */
struct bid {
    double share; /* 0 if it can have none. */
    enum stage_aim aim;
    bool takes_seed;
    size_t backlog;
};

struct plan {
    struct attempt attempt; /* Its stage is STAGE_COUNT if none can have an episode. */
    bool has_offer;         /* The model has chosen... */
    uint32_t feedback;      /* ...the seed of this. */
    enum queue queue;       /* Whose turn it was, if there is no model. */
    bool is_for_change;
    struct seed *seed; /* NULL until it is drawn. */
    bool was_idle;     /* Its episode ran nothing. */
};

struct offer_list {
    size_t count;
    uint32_t feedback[OFFERS_A_QUEUE];
    struct example examples[OFFERS_A_QUEUE];
};

struct planner {
    struct search *search;
    struct selection selection;
    struct bandit stages;
    struct bandit queues[STAGE_COUNT]; /* Shared ones would fall into step with the stages. */
    struct offer_list offers[QUEUE_COUNT];
    uint64_t idle_rows[STAGE_COUNT]; /* Each stage's latest episodes that ran nothing. */
    uint64_t plans;                  /* That the model has made. */
};

void planner_init(struct planner *planner, struct search *search);
void planner_free(struct planner *planner);

/* There is a bid for each stage. */
void planner_choose(struct planner *planner, const struct bid *bids, struct plan *plan);
/* Gives the plan its seed. The corpus must have one, and be as it was when the plan was made. */
void planner_draw(struct planner *planner, struct plan *plan);
/* Hears what came of a plan, and gives its seed back. */
void planner_record(struct planner *planner, const struct plan *plan, double reward, double work);
