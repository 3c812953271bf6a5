/* Finds an input's length fields by experiment, as FrameShift does. To raise one breaks the run,
 * and to insert as many bytes where its frame ends mends that again. */
#pragma once

#include "mutate/length_fields.h"
#include "protocol/counters.h"

enum survey_step { SURVEY_OVER, SURVEY_ORIGINAL, SURVEY_RAISED, SURVEY_GROWN };

/* All zeros is one that is over. */
struct survey {
    struct input input;
    struct length_fields fields; /* Found so far. */
    uint32_t probes;

    enum survey_step step;
    ARRAY(branch_hit) hits;          /* Of the original. */
    uint32_t position, form, origin; /* The candidate, and where its frame is supposed to start. */
    uint32_t misses;                 /* Candidates since the latest frame. */
    uint32_t least_loss;             /* What a probe must beat to give... */
    struct length_field best;        /* ...this, which has no size until one does. */
};

void survey_begin(struct survey *survey, const struct input *input, const struct source *source);
/* The next input to run, unless the survey is over. */
void survey_make_probe(const struct survey *survey, struct input *probe);
void survey_hear(struct survey *survey, const branch_hit *hits, size_t count);
void survey_free(struct survey *survey);
