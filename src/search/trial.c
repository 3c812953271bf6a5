#include "search/trial.h"

const char *strategy_name(enum strategy_kind kind)
{
#define X(identifier, name, help) name,
    static const char *const names[STRATEGY_COUNT] = {STRATEGIES(X)};
#undef X
    return names[kind];
}
