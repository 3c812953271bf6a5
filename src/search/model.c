/* Yields fall steeply in a campaign, and differ between programs. So the model
 * predicts only how an attempt compares with the recent ones, which is much the same everywhere. */
#include "search/model.h"

#include "search/tuning.h"

#include <math.h>

struct model *model_create(const struct corpus *corpus, bool is_frozen)
{
    const struct program *program = corpus->state->program;
    struct model *model = memory_new(1, sizeof *model);
    model->state = corpus->state;
    describer_init(&model->describer, corpus);
    for (size_t stage = 0; stage < SEARCH_STAGE_COUNT; stage++) {
        regression_init(&model->regressions[stage][ATTEMPT_EPISODE], program->functions.count);
        if (NEGATING_STAGES >> stage & 1)
            regression_init(&model->regressions[stage][ATTEMPT_NEGATION],
                            program->functions.count + path_branch_limit(program));
    }
    odds_init(&model->odds);
    model->experience = is_frozen ? NULL : memory_new(1, sizeof *model->experience);
    return model;
}

void model_destroy(struct model *model)
{
    if (!model)
        return;
    for (size_t stage = 0; stage < SEARCH_STAGE_COUNT; stage++)
        for (enum attempt_kind kind = 0; kind < ATTEMPT_KIND_COUNT; kind++)
            regression_free(&model->regressions[stage][kind]);
    describer_free(&model->describer);
    free(model->experience);
    free(model);
}

double model_reward(const struct state *state, bool has_gained)
{
    return has_gained ? log2(1 + (double)state->coverage.gained_in_scope) : NOVELTY_REWARD;
}

void attempt_begin(struct attempt *attempt, enum attempt_kind kind, enum stage_kind stage)
{
    attempt->kind = kind;
    attempt->stage = stage;
    attempt->example.count = 0;
    EXAMPLE_ADD(&attempt->example, always, 0);
}

/* The less is being gained, the less there is to lose. A stage that walks from path to path needs
 * covered branches to get on. */
bool model_screen(struct model *model, enum stage_kind stage, const struct negation *negation,
                  feature_set features, struct attempt *attempt)
{
    struct state *state = model->state;
    attempt_begin(attempt, ATTEMPT_NEGATION, stage);
    attempt->branch = path_branch(negation->path, negation->candidate);
    describe_negation(&model->describer, negation, features, &attempt->example);
    const bool is_flip = coverage_is_flip(&state->coverage, negation->path, negation->candidate);
    struct branch_record *record = &state->records[attempt->branch];
    const bool is_usual = negation->solving == SOLVING_USUAL;
    if (is_flip && (is_usual ? !record->was_granted : !record->tries) &&
        (stage == STAGE_flips || attempt->branch < path_first_check(state->program))) {
        record->was_granted |= is_usual;
        return true;
    }
    const double bar = (is_flip || stage == STAGE_expansion ? BAR : WALKING_BAR) * model->reward /
                       (model->reward + BAR_DOUBT);
    const double ratio = exp(model_predict(model, attempt)) / bar;
    return random_happens(&state->random, LEAST_CHANCE + ratio * ratio);
}

static void learn(struct model *model, const struct attempt *attempt, double reward, double work)
{
    if (model->experience && model->work > 0)
        regression_learn(&model->regressions[attempt->stage][attempt->kind], &attempt->example,
                         reward, work * (model->reward + 1) / model->work);
}

void model_learn_episode(struct model *model, const struct attempt *attempt, double reward,
                         double work)
{
    const double kept = exp(-work / (RECENT_PART * fmax(model->state->work, work)));
    model->reward = model->reward * kept + reward;
    model->work = model->work * kept + work;
    learn(model, attempt, reward, work);
}

void model_learn_negation(struct model *model, const struct attempt *attempt, bool has_run,
                          double reward, double work)
{
    struct branch_record *record = &model->state->records[attempt->branch];
    record->tries += record->tries < UINT32_MAX;
    record->unsolved = has_run ? 0 : (uint16_t)MIN(record->unsolved + 1, UINT16_MAX);
    learn(model, attempt, reward, work);
}
