/* What pays changes as a campaign goes on, so records fade, and a part of the work is divided by
 * the shares whatever they say. The rest goes by the square of each arm's yield. */
#include "search/bandit.h"

#include "search/tuning.h"

uint32_t bandit_next(const struct bandit *bandit)
{
    uint32_t next = bandit->count;
    for (uint32_t i = 0; i < bandit->count; i++)
        if (bandit->arms[i].share > 0 &&
            (next == bandit->count || bandit->arms[i].credit > bandit->arms[next].credit))
            next = i;
    return next;
}

/* Its reward for a unit of work, drawn towards that of `all` while it has had little. */
static double yield_of(const struct arm *arm, const struct arm *all)
{
    return (arm->reward + BANDIT_DOUBT * all->reward) / (arm->work + BANDIT_DOUBT * all->work);
}

void bandit_record(struct bandit *bandit, uint32_t index, double reward, double work)
{
    struct arm *arms = bandit->arms, all = {.reward = 1, .work = 1};
    arms[index].reward += reward;
    arms[index].work += work;
    arms[index].credit -= work;
    for (uint32_t i = 0; i < bandit->count; i++) {
        all.share += arms[i].share;
        all.reward += arms[i].reward;
        all.work += arms[i].work;
    }
    double merits[MAX_ARMS] = {0}, total = 0;
    for (uint32_t i = 0; i < bandit->count; i++) {
        const double yield = bandit->adapts ? yield_of(&arms[i], &all) : 1;
        total += merits[i] = arms[i].share * yield * yield;
    }
    for (uint32_t i = 0; i < bandit->count; i++) {
        if (arms[i].share > 0)
            arms[i].credit += work * (BANDIT_EQUAL_PART * arms[i].share / all.share +
                                      (1 - BANDIT_EQUAL_PART) * merits[i] / total);
        arms[i].reward *= BANDIT_FADING;
        arms[i].work *= BANDIT_FADING;
    }
}
