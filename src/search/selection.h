/* Which seed an episode starts from. */
#pragma once

#include "corpus/reachability.h"
#include "search/bandit.h"
#include "search/directed.h"
#include "search/stage.h"

/* A seed is drawn for a rare branch, for other rare feedback, or for the code behind a branch. */
enum seed_rule { RULE_RARE_BRANCH, RULE_RARE_FEEDBACK, RULE_REACHABILITY, RULE_COUNT };

struct selection {
    struct search *search;
    struct reachability reachability;
    struct directed directed;
    struct bandit rules[STAGE_COUNT]; /* Shared ones would fall into step with the stages. */
};

/* A seed that has been drawn, and how. */
struct draw {
    struct seed *seed; /* NULL if there is none. */
    enum stage_kind stage;
    enum seed_rule rule;
};

/* The search must have a corpus. */
void selection_init(struct selection *selection, struct search *search);
void selection_free(struct selection *selection);

struct draw selection_draw(struct selection *selection, enum stage_kind stage);

/* Gives the seed back, with what came of it. */
void selection_record(struct selection *selection, struct draw draw, double reward, double work);
