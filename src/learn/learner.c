#include "learn/learner.h"

const char *learner_algorithm_name(enum algorithm algorithm)
{
#define X(name, help) #name,
    static const char *const names[] = {ALGORITHMS(X)};
#undef X
    return names[algorithm];
}

double learner_seconds_left(const struct learner *learner)
{
    return learner->objective->seconds_left(learner->objective->context);
}

bool learner_recall_size(const struct learner *learner, uint32_t round, struct round_size *size)
{
    return learner->objective->recall_size(learner->objective->context, round, size);
}

void learner_keep_size(const struct learner *learner, uint32_t round, const struct round_size *size)
{
    learner->objective->keep_size(learner->objective->context, round, size);
}

bool learner_evaluate(struct learner *learner, struct series *series, struct error *err)
{
    const bool ok = learner->objective->evaluate(learner->objective->context, series, err);
    pace_observe(&learner->pace, series);
    return ok;
}
