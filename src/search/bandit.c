#include "search/bandit.h"

#include "search/tuning.h"

#include <math.h>

uint32_t bandit_next(const struct bandit *bandit)
{
    uint32_t next = bandit->count;
    for (uint32_t i = 0; i < bandit->count; i++)
        if (bandit->arms[i].share > 0 &&
            (next == bandit->count || bandit->arms[i].credit > bandit->arms[next].credit))
            next = i;
    return next;
}

void bandit_charge(struct bandit *bandit, uint32_t index, double work)
{
    struct arm *arms = bandit->arms;
    double weights[MAX_ARMS] = {0}, all_shares = 0, all_weights = 0;
    arms[index].credit -= work;
    for (uint32_t i = 0; i < bandit->count; i++) {
        all_shares += arms[i].share;
        all_weights += weights[i] = arms[i].share * exp(arms[i].merit);
    }
    for (uint32_t i = 0; i < bandit->count; i++)
        if (arms[i].share > 0)
            arms[i].credit += work * (BANDIT_EQUAL_PART * arms[i].share / all_shares +
                                      (1 - BANDIT_EQUAL_PART) * weights[i] / all_weights);
}
