#include "corpus/reachability.h"

#include <math.h>

enum { MOST_COUNTED = 256, SURVEY_PERIOD = 2048 /* In executions. */ };
static const double STEEPNESS = 0.7; /* A worth is this power of a count of branches. */

void reachability_init(struct reachability *reachability, const struct state *state)
{
    *reachability = (struct reachability){
        .state = state,
        .worths = memory_new(state->program->branch_count, sizeof *reachability->worths),
    };
    cfg_walk_init(&reachability->walk, &state->program->cfg);
}

void reachability_free(struct reachability *reachability)
{
    cfg_walk_free(&reachability->walk);
    ARRAY_FREE(reachability->open);
    free(reachability->worths);
}

/* A switch counts as one decision. */
static float worth_of(struct reachability *reachability, uint32_t branch)
{
    const struct program *program = reachability->state->program;
    const uint32_t first = program_first_test(program, branch);
    uint32_t last = branch | 1;
    while (last + 2 < program->branch_count && program_first_test(program, last + 2) == first)
        last += 2;
    return (float)pow(cfg_count_unknown(&reachability->walk, first - 1, last,
                                        reachability->state->coverage.branches, MOST_COUNTED),
                      STEEPNESS);
}

/* Worths only fall, so a branch that has none left is dropped for good. */
static void survey(struct reachability *reachability, size_t from)
{
    size_t kept = from;
    for (size_t i = from; i < reachability->open.count; i++) {
        const uint32_t branch = reachability->open.items[i];
        reachability->worths[branch] = worth_of(reachability, branch);
        if (reachability->worths[branch] > 0)
            reachability->open.items[kept++] = branch;
    }
    reachability->open.count = kept;
}

struct seed *reachability_draw(struct reachability *reachability, struct corpus *corpus)
{
    const uint64_t now = reachability->state->coverage.executions;
    const bool is_stale = now >= reachability->surveyed_at + SURVEY_PERIOD;
    const size_t known = reachability->open.count;
    while (reachability->listed < corpus->branches.count)
        ARRAY_PUSH(reachability->open, corpus->branches.items[reachability->listed++]);
    survey(reachability, is_stale ? 0 : known);
    if (is_stale)
        reachability->surveyed_at = now;
    return corpus_draw_rare(corpus, &reachability->open, reachability->worths);
}
