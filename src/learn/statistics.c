/* Wilcoxon's test ranks the differences by size, and asks how often signs drawn by tossing a coin
 * would give so lopsided a sum of ranks. We count that for the ranks at hand, so the answer is
 * exact with ties too. Ranks are doubled throughout, which makes mean ranks whole. */
#include "learn/statistics.h"

#include "base/memory.h"

#include <assert.h>
#include <math.h>

static int by_value(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static int by_size(const void *a, const void *b)
{
    const double x = fabs(*(const double *)a), y = fabs(*(const double *)b);
    return (x > y) - (x < y);
}

static double quantile(const double *sorted, size_t count, double share)
{
    assert(count > 0 && share >= 0 && share <= 1);
    const double place = share * (double)(count - 1);
    const double below = sorted[(size_t)floor(place)], above = sorted[(size_t)ceil(place)];
    return below + (above - below) * (place - floor(place));
}

struct distribution statistics_describe(const double *values, size_t count)
{
    if (count == 0)
        return (struct distribution){0};
    double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    const double mean = sum / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);

    double *sorted = memory_copy(values, count * sizeof *values);
    qsort(sorted, count, sizeof *sorted, by_value);
    const struct distribution distribution = {
        .count = count,
        .mean = mean,
        .stddev = count > 1 ? sqrt(squares / (double)(count - 1)) : 0,
        .min = sorted[0],
        .lower_quartile = quantile(sorted, count, 0.25),
        .median = quantile(sorted, count, 0.5),
        .upper_quartile = quantile(sorted, count, 0.75),
        .max = sorted[count - 1],
    };
    free(sorted);
    return distribution;
}

/* Beyond the table, by the Cornish-Fisher expansion. */
double statistics_margin(const struct distribution *sample)
{
    static const double quantiles[] = {12.706, 4.303, 3.182, 2.776, 2.571};
    assert(sample->count >= 2);
    const size_t freedom = sample->count - 1;
    const double inverse = 1 / (double)freedom;
    const double t = freedom <= LENGTH(quantiles)
                         ? quantiles[freedom - 1]
                         : 1.96 + inverse * (2.372 + inverse * (2.823 + inverse * 2.556));
    return t * sample->stddev / sqrt((double)sample->count);
}

/* Sorts the differences by size, and returns their doubled ranks. */
static size_t *rank(double *differences, size_t count)
{
    size_t *ranks = memory_new(count, sizeof *ranks);
    qsort(differences, count, sizeof *differences, by_size);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && by_size(&differences[first], &differences[end]) == 0)
            end++;
        for (size_t i = first; i < end; i++)
            ranks[i] = first + 1 + end;
    }
    return ranks;
}

/* The chance that a random subset of the ranks sums to at most `limit`. */
static double exact_tail(const size_t *ranks, size_t count, size_t limit)
{
    double *chance = memory_new(limit + 1, sizeof *chance); /* Of each sum. */
    chance[0] = 1;
    for (size_t i = 0; i < count; i++)
        for (size_t sum = limit + 1; sum-- > 0;)
            chance[sum] = (chance[sum] + (sum >= ranks[i] ? chance[sum - ranks[i]] : 0)) / 2;
    double tail = 0;
    for (size_t sum = 0; sum <= limit; sum++)
        tail += chance[sum];
    free(chance);
    return tail;
}

static double normal_tail(const size_t *ranks, size_t count, size_t limit)
{
    double mean = 0, variance = 0;
    for (size_t i = 0; i < count; i++) {
        mean += (double)ranks[i] / 2;
        variance += (double)ranks[i] * (double)ranks[i] / 4;
    }
    return erfc((mean - (double)limit) / sqrt(2 * variance)) / 2;
}

struct signed_rank_test statistics_signed_rank(const double *a, const double *b, size_t count)
{
    double *differences = memory_new(count, sizeof *differences);
    size_t pairs = 0, above = 0, below = 0;
    for (size_t i = 0; i < count; i++)
        if (a[i] != b[i])
            differences[pairs++] = a[i] - b[i];
    size_t *ranks = rank(differences, pairs);
    for (size_t i = 0; i < pairs; i++)
        *(differences[i] > 0 ? &above : &below) += ranks[i];

    const double tail = pairs <= STATISTICS_EXACT_PAIRS
                            ? exact_tail(ranks, pairs, MIN(above, below))
                            : normal_tail(ranks, pairs, MIN(above, below));
    free(ranks);
    free(differences);
    return (struct signed_rank_test){
        .pairs = pairs,
        .p_value = fmin(2 * tail, 1),
        .effect_size = pairs ? ((double)above - (double)below) / (double)(above + below) : 0,
    };
}
