#include "search/preset.h"

#include "search/tuning.h"

#include <math.h>

static bool has_part(const struct trial *trial, enum part part)
{
    return !(trial->omitted.parts & 1u << part);
}

/* A campaign that throws nothing away. Of the heuristic's habits, it has those within a path. */
static struct preset preset_of_auto(const struct trial *trial)
{
#define X(identifier, name, help) | STAGE_BIT(identifier)
    const stage_set all = 0 STAGES(X);
#undef X
    const stage_set unmutated = has_part(trial, PART_mutation)
                                    ? 0
                                    : STAGE_BIT(havoc) | STAGE_BIT(lengths) | STAGE_BIT(custom);
    struct preset preset = {
        .stages = all & ~trial->omitted.stages & ~unmutated,
        .heuristic = trial->heuristic,
        .has_two_speeds = true,
        .repairs_checksums = has_part(trial, PART_checksums),
        .has_model = has_part(trial, PART_learning),
        .is_model_frozen = !has_part(trial, PART_adaptation),
        .has_corpus = true,
        .feedback = FEEDBACK_RICH,
        .revisit = 1,
        .draws_any_seed = !has_part(trial, PART_seed_choice),
        .climbs_by_edits = has_part(trial, PART_mutation),
        .fades_records = true,
        .thrift = AUTO_THRIFT,
        .counts_work = true,
        .in_turn = STAGE_BIT(flips) | STAGE_BIT(keywords) | STAGE_BIT(failures),
        .ranked_patience = RANKED_PATIENCE,
    };
    if (unmutated)
        preset.heuristic.habits[HABIT_scramble] = 0;
    for (enum stage_kind stage = 0; stage < STAGE_COUNT; stage++)
        preset.shares[stage] = 1;
    const double factor = trial->executions ? 1 : TIMED_FACTOR;
    preset.shares[STAGE_overruns] = factor * OVERRUNS_SHARE;
    preset.shares[STAGE_failures] = FAILURES_SHARE;
    preset.shares[STAGE_havoc] = factor * HAVOC_SHARE;
    preset.shares[STAGE_expansion] = factor * EXPANSION_SHARE;
    preset.shares[STAGE_trimming] = preset.shares[STAGE_boundaries] =
        preset.shares[STAGE_disagreements] = ENQUIRY_SHARE;
    return preset;
}

/* From 1,024 down to 1 as the habit grows. */
static double patience_of(double habit)
{
    return round(pow(MOST_PATIENCE, 1 - habit));
}

/* The habits are the settings. With all at 0, and no assumption broken, it is the paper's strategy.
 */
static struct preset preset_of_learned(const struct trial *trial, const struct program *program)
{
    const double *habits = trial->heuristic.habits;
    const stage_set episodic = (habits[HABIT_mutate] > 0 ? STAGE_BIT(havoc) : 0) |
                               (habits[HABIT_besiege] > 0 ? STAGE_BIT(hill_climbing) : 0);
    const stage_set flips = habits[HABIT_follow_leads] > 0 ? STAGE_BIT(flips) : 0;
    const bool has_corpus = episodic || flips || habits[HABIT_revisit] > 0;
    const double havoc = MOST_HAVOC_SHARE * habits[HABIT_mutate];
    const double period = MAX(LEAST_CLIMBING_PERIOD, program->branch_count);
    return (struct preset){
        .stages = STAGE_BIT(assumptions) | STAGE_BIT(ranked) | episodic | flips,
        .heuristic = trial->heuristic,
        .has_corpus = has_corpus,
        .has_model = has_corpus && trial->model && trial->model->bytes.count,
        .feedback = FEEDBACK_BRANCHES,
        .revisit = habits[HABIT_revisit],
        .climbs_by_edits = true,
        .thrift = habits[HABIT_thrift],
        .ranked_patience = episodic || habits[HABIT_impatience] > 0
                               ? patience_of(habits[HABIT_impatience])
                               : INFINITY,
        .waits = {[STAGE_flips] = patience_of(habits[HABIT_follow_leads]),
                  [STAGE_hill_climbing] = patience_of(habits[HABIT_besiege])},
        .shares = {[STAGE_ranked] = 1 - havoc,
                   [STAGE_havoc] = havoc,
                   [STAGE_hill_climbing] = CLIMBING_LENGTH / (period - CLIMBING_LENGTH)},
    };
}

struct preset preset_of(const struct trial *trial, const struct program *program)
{
    switch (trial->strategy) {
#define X(identifier, name, help) \
    case STRATEGY_##identifier:   \
        return (struct preset){STAGE_BIT(identifier), .shares[STAGE_##identifier] = 1};
        BASELINES(X)
#undef X
    case STRATEGY_learned:
        return preset_of_learned(trial, program);
    default:
        return preset_of_auto(trial);
    }
}
