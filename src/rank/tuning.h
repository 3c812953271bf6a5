/* The constants that keep ranking cheap, and those of regression. */
#pragma once

enum {
    MOST_PUT_BACK = 32,               /* Candidates whose score turned out lower than its bound. */
    MAX_CONTEXTS_REMEMBERED = 200000, /* Then they are forgotten, so that memory stays flat. */
};

/* Of a weight before any evidence: that of one of the paper's features, of a function or a branch.
 */
#define FEATURE_VARIANCE 0.02f
static const float SPECIFIC_VARIANCE = 0.15f;

static const float LARGEST_PREDICTION = 20; /* Whatever a file has said. */

/* Gains come in bursts, so one counts as this much less evidence than if they came one by one. */
static const double DISPERSION = 3;
/* A belief loses this part of its certainty for each gain that was to be expected. */
static const double DRIFT = 0.002;
