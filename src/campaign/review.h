/* Before its trials, a campaign takes up inputs that went wrong earlier: its own unfinished
 * business after a resume, and the findings of other campaigns. All of that together gets at most
 * half of a time limit. */
#pragma once

#include "campaign/campaign.h"

struct review {
    struct campaign *campaign;
    double deadline;
    struct finding finding; /* The triage worker's latest answer. */
};

struct review_result {
    bool is_given; /* Else there was no time, or the triage worker failed. */
    enum outcome outcome;
    uint32_t finding_id; /* If the outcome is a finding. */
};

void review_begin(struct review *review, struct campaign *campaign);
void review_end(struct review *review);

/* Gives the findings of an earlier release today's causes and fingerprints, and examines the
 * inputs that were set aside. */
bool review_loose_ends(struct review *review, struct error *err);
/* Examines an input from elsewhere, and keeps it if it is a new finding. */
bool review_input(struct review *review, const struct input *input, struct review_result *result,
                  struct error *err);
/* Minimises each finding and difference that is not minimised yet. */
bool review_minimise(struct review *review, struct error *err);
