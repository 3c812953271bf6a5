/* What a trial has learned of which attempts pay. Each attempt is an example: what was known of it
 * beforehand, what it earned, and the work that it took. */
#pragma once

#include "mutate/experience.h"
#include "rank/regression.h"
#include "search/examples.h"
#include "search/stages.h"

/* An attempt is a stage's whole episode, or one of its negations. */
enum attempt_kind { ATTEMPT_EPISODE, ATTEMPT_NEGATION, ATTEMPT_KIND_COUNT };

struct attempt {
    enum attempt_kind kind;
    enum stage_kind stage;
    uint32_t branch; /* Of a negation. */
    struct example example;
};

/* Those whose negations the model may turn down. The others need all of theirs. */
#define NEGATING_STAGES \
    (STAGE_BIT(flips) | STAGE_BIT(ranked) | STAGE_BIT(expansion) | STAGE_BIT(hill_climbing))

struct model {
    struct state *state;
    struct describer describer;
    struct regression regressions[SEARCH_STAGE_COUNT][ATTEMPT_KIND_COUNT];
    struct odds odds;              /* Of `havoc`... */
    struct experience *experience; /* ...and so is this, which is NULL if the model is frozen. */
    double reward, work;           /* Of recent episodes. They give the usual yield. */
};

/* A frozen one learns nothing but the odds, which adapt even where there is no model. */
struct model *model_create(const struct corpus *corpus, bool is_frozen);
void model_destroy(struct model *model);

/* What a run earns that has shown something new, and which the coverage has just taken in. */
double model_reward(const struct state *state, bool has_gained);

void attempt_begin(struct attempt *attempt, enum attempt_kind kind, enum stage_kind stage);

/* The logarithm of its yield over the usual. */
static inline float model_predict(const struct model *model, const struct attempt *attempt)
{
    return regression_predict(&model->regressions[attempt->stage][attempt->kind],
                              &attempt->example);
}

/* Whether a negation is worth its work, which could go to the usual yield instead. `attempt` then
 * describes it. */
bool model_screen(struct model *model, enum stage_kind stage, const struct negation *negation,
                  feature_set features, struct attempt *attempt);

void model_learn_episode(struct model *model, const struct attempt *attempt, double reward,
                         double work);
void model_learn_negation(struct model *model, const struct attempt *attempt, bool has_run,
                          double reward, double work);
