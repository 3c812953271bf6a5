#include "search/stages.h"

const char *stage_name(enum stage_kind kind)
{
#define X(identifier, name, help) name,
    static const char *const names[STAGE_COUNT] = {STAGES(X) BASELINES(X) ORIGINS(X)};
#undef X
    return names[kind];
}
