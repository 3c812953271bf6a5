/* The inputs that a campaign keeps: tests that add coverage, and findings. */
#pragma once

#include "search/subject.h"
#include "store/finding.h"
#include "store/store.h"

struct results {
    struct store *store;
    const struct subject *subject;
    uint64_t *covered; /* The branches that any input took... */
    uint64_t *tested;  /* ...and those that a test takes: an input that is no finding. */
    uint32_t covered_count, test_count, finding_count;
};

/* One execution, offered to the store. */
struct offer {
    struct input input;
    uint64_t symptom;     /* If it went wrong. */
    suspicion suspected;  /* If that is what it is offered for. */
    enum outcome outcome; /* These three are as in its trace. */
    int32_t status;
    uint32_t last_branch;
    const char *stage;        /* The name of the one that proposed it, or NULL. */
    const uint32_t *branches; /* Of those that it took, at least the ones that might be new. */
    size_t branch_count;
    uint64_t executions; /* How far the campaign had come. */
    double seconds;
};

/* Takes up what the store already holds. The arguments must outlive the results. */
void results_open(struct results *results, struct store *store, const struct subject *subject);
void results_close(struct results *results);

/* For an input that ended well: keeps it as a test if it shows anything new. */
bool results_offer(struct results *results, const struct offer *offer, struct error *err);

/* The rest are for one that went wrong. An id is that of a finding, or 0 for none. */

/* True if the input adds no coverage, and others with its symptom have been examined. */
bool results_recognises(struct results *results, const struct offer *offer, uint32_t *id);
bool results_know_cause(struct results *results, const struct diagnosis *diagnosis);
/* The finding's folder in the store. The caller frees it. */
char *results_finding_name(struct results *results, uint32_t id);
/* Keeps an input that is confirmed: as a new finding, or with a known one if it adds coverage.
 * A difference has no id. */
bool results_keep_finding(struct results *results, const struct offer *offer,
                          const struct finding *finding, uint32_t *id, struct error *err);
/* Keeps an input of a trial by its diagnosis. If it ends well now, one that had only met a limit,
 * or lacked real time to sleep, is a test; any other is set aside. */
bool results_settle(struct results *results, const struct offer *offer,
                    const struct finding *finding, uint32_t *id, struct error *err);
/* Keeps an input that is not confirmed, until one with its symptom is. */
bool results_set_aside(struct results *results, const struct offer *offer,
                       enum confirmation confirmation, struct error *err);
void results_drop_unconfirmed(struct results *results, const char *name);

/* Gives the finding in the folder `name`, whose input is `old`, a new diagnosis and input. */
bool results_revise(struct results *results, const char *name, const struct input *old,
                    const struct finding *finding, struct error *err);
