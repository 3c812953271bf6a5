#include "rank/predictors.h"

#include "rank/tuning.h"

const struct predictor predictors[PREDICTOR_COUNT] = {
#define X(name, variance, words, ...)    \
    {#name,                              \
     (float)(variance),                  \
     words,                              \
     (const char *const[]){__VA_ARGS__}, \
     FIRST_WEIGHT_##name,                \
     LAST_WEIGHT_##name + 1 - FIRST_WEIGHT_##name},
    PREDICTORS(X)
#undef X
        {"features", FEATURE_VARIANCE, "%s", NULL, FIRST_FEATURE_WEIGHT, FEATURE_COUNT},
};

char *predictor_explain(const struct predictor *predictor, uint32_t level)
{
    const char *words = predictor->words, *place = strstr(words, "%s");
    return memory_format("%.*s%s%s", (int)(place - words), words,
                         predictor->levels ? predictor->levels[level] : feature_infos[level].help,
                         place + 2);
}
