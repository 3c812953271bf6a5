/* Decides what becomes of an input that went wrong in a trial.
 *
 * A symptom that the campaign knows costs a look-up. A new one is examined, and if its cause is new
 * too, minimised. Another process does both, so nothing here ever waits. */
#pragma once

#include "pool/triage_worker.h"
#include "store/results.h"

enum triage_state { TRIAGE_CLOSED, TRIAGE_EXAMINING, TRIAGE_MINIMISING };

struct triage_job {
    struct results *results;
    struct triage_worker worker;
    enum triage_state state;
    double minimising_seconds;

    struct offer offer; /* It points into the next two. */
    struct input original;
    ARRAY(uint32_t) branches;
    struct finding finding;
    double asked; /* When the triage worker was last asked, by clock_now. */

    /* How the latest one ended: */
    uint32_t finding_id; /* 0 if it was no finding. */
    bool was_set_aside;  /* It was not examined. */
};

/* `seconds` is the campaign's time limit, or 0. */
void triage_job_init(struct triage_job *job, struct results *results, double seconds);
void triage_job_free(struct triage_job *job);

/* In these, `cutoff` is INFINITY while the campaign goes on. Once it is ending, nothing is
 * minimised, an examination gets only a moment, and none goes on past that time. */

/* Takes up an input, when the last triage job has closed. This one may close at once. */
bool triage_job_open(struct triage_job *job, const struct offer *offer, double cutoff,
                     struct error *err);
/* Goes on with an open triage job, as far as it can. */
bool triage_job_advance(struct triage_job *job, double cutoff, struct error *err);
