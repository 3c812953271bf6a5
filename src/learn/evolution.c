/* Algorithm 2 learns from the two best of a thousand samples. Here every sample counts, by its
 * rank, and a mean of many is far less noisy than any one of them. A score depends on its random
 * seed as much as on small changes to the weights, so the steps are bold and narrow only slowly. */
#include "learn/evolution.h"

#include <math.h>

static const double WEIGHT_SPREAD = 0.2, HABIT_SPREAD = 0.22;
static const double NARROWING = 0.985;
/* The centre moves this many times the ranked mean of the offsets. A resumed campaign finds its
 * samples again only while these four stay as they are. */
static const double STEP = 2.5;

static double *gene(struct heuristic *heuristic, size_t index)
{
    return index < FEATURE_COUNT ? &heuristic->weights[index]
                                 : &heuristic->habits[index - FEATURE_COUNT];
}

static void set_gene(struct heuristic *heuristic, size_t index, double value)
{
    *gene(heuristic, index) =
        space_rounded(index < FEATURE_COUNT ? value : fmin(fmax(value, 0), 1));
}

void evolution_init(struct evolution *evolution, const struct heuristic *start,
                    const struct feature_set *features)
{
    const double scale = space_scale(start);
    evolution->centre = *start;
    for (size_t i = 0; i < GENE_COUNT; i++) {
        const bool is_weight = i < FEATURE_COUNT;
        evolution->spreads[i] = !is_weight ? HABIT_SPREAD : features->has[i] ? WEIGHT_SPREAD : 0;
        set_gene(&evolution->centre, i, *gene(&evolution->centre, i) / (is_weight ? scale : 1));
    }
}

struct heuristic evolution_sample(const struct evolution *evolution, uint64_t random_seed,
                                  bool mirrored)
{
    struct random random = {hash_mix(random_seed)};
    struct heuristic sample = evolution->centre;
    for (size_t i = 0; i < GENE_COUNT; i++) {
        const double offset = evolution->spreads[i] * random_bell(&random);
        set_gene(&sample, i, *gene(&sample, i) + (mirrored ? -offset : offset));
    }
    return sample;
}

struct heuristic evolution_mean(const struct heuristic *heuristics, size_t count)
{
    struct heuristic mean = heuristics[0];
    for (size_t i = 0; i < GENE_COUNT; i++) {
        double sum = 0;
        for (size_t j = 0; j < count; j++) {
            struct heuristic one = heuristics[j];
            sum += *gene(&one, i);
        }
        set_gene(&mean, i, sum / (double)count);
    }
    return mean;
}

/* From 1 for the best sample to -1 for the worst. Samples that tie pull alike. */
static double pull_of(const struct scored *ranked, size_t count, size_t rank)
{
    double beaten = 0;
    for (size_t i = 0; i < count; i++)
        beaten += (ranked[rank].score > ranked[i].score) - (ranked[rank].score < ranked[i].score);
    return beaten / (double)(count - 1);
}

void evolution_update(struct evolution *evolution, const struct scored *ranked, size_t count)
{
    double moves[GENE_COUNT] = {0};
    for (size_t rank = 0; count > 1 && rank < count; rank++) {
        const double pull = pull_of(ranked, count, rank);
        struct heuristic sample = ranked[rank].heuristic;
        for (size_t i = 0; i < GENE_COUNT; i++)
            moves[i] += pull * (*gene(&sample, i) - *gene(&evolution->centre, i)) / (double)count;
    }
    for (size_t i = 0; i < GENE_COUNT; i++) {
        set_gene(&evolution->centre, i, *gene(&evolution->centre, i) + STEP * moves[i]);
        evolution->spreads[i] *= NARROWING;
    }
}
