#include "search/auto/prospects.h"

#include <math.h>

enum { MOST_COUNTED = 256, SURVEY_PERIOD = 2048 /* In executions. */ };
static const double STEEPNESS = 0.7; /* A worth is this power of a count of branches. */

void prospects_init(struct prospects *prospects, const struct state *state)
{
    *prospects = (struct prospects){
        .state = state,
        .worths = memory_new(state->program->branch_count, sizeof *prospects->worths),
    };
    cfg_walk_init(&prospects->walk, &state->program->cfg);
}

void prospects_free(struct prospects *prospects)
{
    cfg_walk_free(&prospects->walk);
    ARRAY_FREE(prospects->open);
    free(prospects->worths);
}

/* A switch counts as one decision. */
static float worth_of(struct prospects *prospects, uint32_t branch)
{
    const struct program *program = prospects->state->program;
    const uint32_t first = program_first_test(program, branch);
    uint32_t last = branch | 1;
    while (last + 2 < program->branch_count && program_first_test(program, last + 2) == first)
        last += 2;
    return (float)pow(cfg_count_unknown(&prospects->walk, first - 1, last,
                                        prospects->state->coverage.branches, MOST_COUNTED),
                      STEEPNESS);
}

/* Worths only fall, so a branch that has none left is dropped for good. */
static void survey(struct prospects *prospects, size_t from)
{
    size_t kept = from;
    for (size_t i = from; i < prospects->open.count; i++) {
        const uint32_t branch = prospects->open.items[i];
        prospects->worths[branch] = worth_of(prospects, branch);
        if (prospects->worths[branch] > 0)
            prospects->open.items[kept++] = branch;
    }
    prospects->open.count = kept;
}

struct specimen *prospects_draw(struct prospects *prospects, struct stock *stock)
{
    const uint64_t now = prospects->state->coverage.executions;
    const bool is_stale = now >= prospects->surveyed_at + SURVEY_PERIOD;
    const size_t known = prospects->open.count;
    while (prospects->listed < stock->branches.count)
        ARRAY_PUSH(prospects->open, stock->branches.items[prospects->listed++]);
    survey(prospects, is_stale ? 0 : known);
    if (is_stale)
        prospects->surveyed_at = now;
    return stock_draw_rare(stock, &prospects->open, prospects->worths);
}
