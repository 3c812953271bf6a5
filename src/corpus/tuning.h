/* The constants that say which inputs are kept, and which is drawn. */
#pragma once

/* In bytes. */
enum {
    CORPUS_BUDGET = 48 << 20,      /* For the seeds; beyond it only a branch earns a new one. */
    SEED_TRACES_BUDGET = 24 << 20, /* For their traces. */
};

enum { STEPS_A_BYTE = 8 }; /* In a seed's bulk. */
/* In `auto`, a seed for lesser feedback gives way only to one with this much of its coverage. The
 * shortest mostly stops at an error, and so never shows what its counts do to the code behind. */
static const double KEPT_COVERAGE = 0.9;

/* The feedback that is least used is drawn. Its usage counts its runs, and the work that its seed
 * has wasted; noise then multiplies that by up to ten. */
static const double WASTE_WEIGHT = 2;
static const double FAST_RUN_USAGE = 0.4; /* A traced run counts for 1. */
static const double LEAST_USAGE = 8;
static const double USAGE_NOISE = 0.9;

/* A branch's reachability is this power of the uncovered branches behind it, which are counted up
 * to a limit, and again after so many executions. */
static const double REACHABILITY_POWER = 0.7;
enum { MOST_REACHABLE = 256, REACHABILITY_PERIOD = 2048 };

/* A long input has about so many windows, within these sizes. */
enum { USUAL_WINDOWS = 16, LEAST_WINDOW = 512, LARGEST_WINDOW = 16 << 10, WINDOW_OVERLAP = 32 };
static const double ANCHORED_WINDOW_CHANCE = 0.5; /* That the anchor's is drawn. */

enum { NOVELTIES_A_DOUBLING = 4 }; /* Of fast runs that show feedback which then gets no seed. */
static const float MOST_FAST_RUNS = 0x1p24f; /* Where a float stops counting. */

/* From this place in a comparison, a letter that repeats is no progress: it is a run, as of spaces.
 */
enum { FIRST_RUN_PLACE = 16 };

/* A branch is traced again on a seed that takes so many fewer steps. */
enum { QUICKER_FACTOR = 2, QUICKER_MARGIN = 256 };

/* A change of so few sites, with so few branches each, has feedback for each count of those. That
 * climbs to a limit on a loop, which no solver sees. */
enum { FEW_SITES = 8 };
