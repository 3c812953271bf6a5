#include "corpus/reachability.h"

#include "corpus/tuning.h"

#include <math.h>

void reachability_init(struct reachability *reachability, const struct state *state)
{
    *reachability = (struct reachability){
        .state = state,
        .weights = memory_new(state->program->branch_count, sizeof *reachability->weights),
    };
    cfg_walk_init(&reachability->walk, &state->program->cfg);
}

void reachability_free(struct reachability *reachability)
{
    cfg_walk_free(&reachability->walk);
    ARRAY_FREE(reachability->frontier);
    free(reachability->weights);
}

/* A switch counts as one decision. */
static float weight_of(struct reachability *reachability, uint32_t branch)
{
    const struct program *program = reachability->state->program;
    const uint32_t first = program_first_test(program, branch);
    uint32_t last = branch | 1;
    while (last + 2 < program->branch_count && program_first_test(program, last + 2) == first)
        last += 2;
    return (float)pow(cfg_count_unknown(&reachability->walk, first - 1, last,
                                        reachability->state->coverage.branches, MOST_REACHABLE),
                      REACHABILITY_POWER);
}

/* Weights only fall, so a branch that has none left is dropped for good. */
static void survey(struct reachability *reachability, size_t from)
{
    size_t kept = from;
    for (size_t i = from; i < reachability->frontier.count; i++) {
        const uint32_t branch = reachability->frontier.items[i];
        reachability->weights[branch] = weight_of(reachability, branch);
        if (reachability->weights[branch] > 0)
            reachability->frontier.items[kept++] = branch;
    }
    reachability->frontier.count = kept;
}

void reachability_update(struct reachability *reachability, const struct corpus *corpus)
{
    const uint64_t now = reachability->state->coverage.executions;
    const bool is_stale = now >= reachability->surveyed_at + REACHABILITY_PERIOD;
    const size_t known = reachability->frontier.count;
    while (reachability->listed < corpus->branches.count)
        ARRAY_PUSH(reachability->frontier, corpus->branches.items[reachability->listed++]);
    survey(reachability, is_stale ? 0 : known);
    if (is_stale)
        reachability->surveyed_at = now;
}
