/* Summaries of a sample, and a test of whether two paired samples differ. */
#pragma once

#include <stddef.h>

/* All zeros for an empty sample. */
struct distribution {
    size_t count;
    double mean;
    double stddev; /* Of a sample: it divides by count - 1. */
    /* Quartiles interpolate between the two nearest values. */
    double min, lower_quartile, median, upper_quartile, max;
};

struct distribution statistics_describe(const double *values, size_t count);

/* Half the width of the 95% confidence interval of the mean, by Student's t. It needs two values.
 */
double statistics_margin(const struct distribution *sample);

/* Up to this many unequal pairs the p-value is exact. Beyond, it is the normal approximation. */
enum { STATISTICS_EXACT_PAIRS = 200 };

struct signed_rank_test {
    size_t pairs;       /* Those that differ; the others are left out. */
    double p_value;     /* Two-sided. */
    double effect_size; /* The rank-biserial correlation: 1 if a always wins, -1 if b does. */
};

/* Wilcoxon's signed-rank test of a[i] against b[i]. Equal differences share their mean rank. */
struct signed_rank_test statistics_signed_rank(const double *a, const double *b, size_t count);
