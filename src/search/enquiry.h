/* Puts the questions of derived paths to the solver. One that keeps having no answer is put ever
 * more seldom. */
#pragma once

#include "search/stage.h"

/* Set `state`. */
struct enquiry {
    struct state *state;
    struct path derived; /* The caller fills it. */
    index_array open;    /* Its candidates that are left. */
    struct map uses;     /* By key: the queries on this path... */
    struct map misses;   /* ...those since one had an answer... */
    struct map unknowns; /* ...and those that the cheap tiers have given up. */
    struct input solution;
};

/* Traces a seed anew, since the corpus keeps too little of a path. Its anchor moves to the change.
 */
void enquiry_trace(struct search *search, struct seed *seed, struct path *path);

/* For each derived path. */
void enquiry_begin(struct enquiry *enquiry);
/* Proposes the next answer that has not been run. False if the path has no more. */
bool enquiry_propose(struct enquiry *enquiry, struct proposal *proposal);
void enquiry_free(struct enquiry *enquiry);
