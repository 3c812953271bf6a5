/* Decides what becomes of an input that went wrong in a trial.
 *
 * A symptom that the campaign knows costs a look-up. A new one is examined, and if its cause is new
 * too, minimised. Another process does both, so nothing here ever waits. */
#pragma once

#include "pool/examiner.h"
#include "store/results.h"

enum inquest_stage { INQUEST_CLOSED, INQUEST_EXAMINING, INQUEST_MINIMISING };

struct inquest {
    struct results *results;
    struct examiner examiner;
    enum inquest_stage stage;

    struct offer offer; /* It points into the next two. */
    struct input original;
    ARRAY(uint32_t) branches;
    struct finding finding;
    double asked; /* When the examiner was last asked, by clock_now. */

    /* How the latest one ended: */
    uint32_t finding_id; /* 0 if it was no finding. */
    bool was_set_aside;  /* It was not examined. */
};

void inquest_init(struct inquest *inquest, struct results *results);
void inquest_free(struct inquest *inquest);

/* In these, `cutoff` is INFINITY while the campaign goes on. Once it is ending, nothing is
 * minimised, an examination gets only a moment, and none goes on past that time. */

/* Takes up an input, when the last inquest has closed. This one may close at once. */
bool inquest_open(struct inquest *inquest, const struct offer *offer, double cutoff,
                  struct error *err);
/* Goes on with an open inquest, as far as it can. */
bool inquest_advance(struct inquest *inquest, double cutoff, struct error *err);
