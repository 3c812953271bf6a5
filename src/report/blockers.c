/* Breadth first through the control-flow graph, from all blockers at once. A call through a pointer
 * may seem to lead anywhere, so direct ones are followed first. */
#include "report/blockers.h"

#include "base/bitset.h"

struct visit {
    uint32_t node, blocker;
};

struct spread {
    struct blockers *blockers;
    const struct report_model *report;
    ARRAY(struct visit) queue;
};

static void assign(struct spread *spread, uint32_t branch, uint32_t blocker)
{
    struct blockers *blockers = spread->blockers;
    blockers->of[branch] = blocker;
    blockers->ranks[branch] = (uint32_t)blockers->order.count;
    ARRAY_PUSH(blockers->order, branch);
    ARRAY_PUSH(spread->queue, (struct visit){branch, blocker});
}

/* Empties the queue. It passes through the nodes below `node_limit`. */
static void spread_out(struct spread *spread, uint32_t node_limit)
{
    const struct cfg *cfg = &spread->report->program.cfg;
    uint64_t *passed = memory_new(bitset_words(cfg->forward.node_count), sizeof *passed);
    for (size_t next = 0; next < spread->queue.count; next++) {
        const struct visit from = spread->queue.items[next];
        for (uint32_t i = cfg->forward.first[from.node]; i < cfg->forward.first[from.node + 1];
             i++) {
            const uint32_t node = cfg->forward.targets[i];
            if (node >= node_limit || !bitset_add(passed, node))
                continue;
            if (node >= cfg->branch_count)
                ARRAY_PUSH(spread->queue, (struct visit){node, from.blocker});
            else if (spread->blockers->of[node] == NO_BLOCKER &&
                     !bitset_has(spread->report->covered, node))
                assign(spread, node, from.blocker);
        }
    }
    spread->queue.count = 0;
    free(passed);
}

void blockers_find(struct blockers *blockers, const struct report_model *report)
{
    const struct cfg *cfg = &report->program.cfg;
    const uint32_t count = cfg->branch_count, start = program_find_main(&report->program);
    struct spread spread = {blockers, report, .queue = {0}};
    *blockers = (struct blockers){.of = memory_new(count, sizeof *blockers->of),
                                  .ranks = memory_new(count, sizeof *blockers->ranks)};
    for (uint32_t branch = 0; branch < count; branch++) {
        blockers->of[branch] = NO_BLOCKER;
        if (!bitset_has(report->covered, branch) &&
            bitset_has(report->covered, branch_opposite(branch)))
            assign(&spread, branch, branch);
    }
    spread_out(&spread, count + cfg->function_count);

    const size_t direct = blockers->order.count;
    if (start != NOT_IN_PROGRAM)
        ARRAY_PUSH(spread.queue, (struct visit){count + start, BEHIND_POINTER});
    for (uint32_t branch = 0; branch < count; branch++)
        if (bitset_has(report->covered, branch))
            ARRAY_PUSH(spread.queue, (struct visit){branch, BEHIND_POINTER});
    spread_out(&spread, cfg->forward.node_count);

    for (const uint32_t *branch = blockers->order.items; branch < blockers->order.items + direct;
         branch++)
        ARRAY_PUSH(spread.queue, (struct visit){*branch, blockers->of[*branch]});
    spread_out(&spread, cfg->forward.node_count);
    ARRAY_FREE(spread.queue);
}

void blockers_free(struct blockers *blockers)
{
    free(blockers->of);
    free(blockers->ranks);
    ARRAY_FREE(blockers->order);
}

uint32_t blockers_nearest(const struct blockers *blockers, const index_array *branches)
{
    size_t rank = SIZE_MAX;
    ARRAY_EACH(branch, *branches)
        if (blockers->of[*branch] != NO_BLOCKER)
            rank = MIN(rank, blockers->ranks[*branch]);
    return rank == SIZE_MAX ? NO_BLOCKER : blockers->of[blockers->order.items[rank]];
}
