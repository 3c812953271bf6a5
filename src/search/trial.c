/* The names in the tables of trial.h and stages.h. */
#include "search/trial.h"

#define NAME(identifier, name, help) name,

const char *strategy_name(enum strategy_kind kind)
{
    static const char *const names[STRATEGY_COUNT] = {STRATEGIES(NAME)};
    return names[kind];
}

const char *stage_name(enum stage_kind kind)
{
    static const char *const names[STAGE_COUNT] = {STAGES(NAME) BASELINES(NAME) ORIGINS(NAME)};
    return names[kind];
}
