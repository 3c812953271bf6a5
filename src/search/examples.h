/* Describes seeds and negations to the model. */
#pragma once

#include "concolic/negation.h"
#include "corpus/corpus.h"
#include "rank/feature_table.h"
#include "rank/predictors.h"

struct describer {
    const struct corpus *corpus;
    struct cfg_walk walk;
    float size, steps, coverage, nodes; /* The usual logarithms, of seeds and of paths. */
};

void describer_init(struct describer *describer, const struct corpus *corpus);
void describer_free(struct describer *describer);

/* These add to `example`. */
void describe_seed(struct describer *describer, uint32_t feedback, struct example *example);
void describe_negation(struct describer *describer, const struct negation *negation,
                       feature_set features, struct example *example);

/* After the general weights come those of the functions, and for negations those of the branches.
 */
static inline uint32_t weight_of_function(uint32_t function)
{
    return GENERAL_WEIGHT_COUNT + function;
}

static inline uint32_t weight_of_branch(const struct program *program, uint32_t branch)
{
    return weight_of_function((uint32_t)program->functions.count) + branch;
}
