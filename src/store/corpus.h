/* The inputs that a campaign keeps: tests that add coverage, and findings. */
#pragma once

#include "search/trial.h"
#include "store/finding.h"
#include "store/store.h"

struct corpus {
    struct store *store;
    const struct subject *subject;
    uint64_t *covered; /* The branches that any input took... */
    uint64_t *tested;  /* ...and those that a test takes: an input that is no finding. */
    uint32_t covered_count, test_count, finding_count;
};

/* One execution, offered to the corpus. */
struct offer {
    byte_array input;
    uint64_t symptom;     /* If it went wrong. */
    enum outcome outcome; /* These three are as in its trace. */
    int32_t status;
    uint32_t last_branch;
    const uint32_t *branches; /* Of those that it took, at least the ones that might be new. */
    size_t branch_count;
    uint64_t executions; /* How far the campaign had come. */
    double seconds;
};

/* Takes up what the store already holds. The arguments must outlive the corpus. */
void corpus_open(struct corpus *corpus, struct store *store, const struct subject *subject);
void corpus_close(struct corpus *corpus);

/* For an input that ended well: keeps it as a test if it shows anything new. */
bool corpus_offer(struct corpus *corpus, const struct offer *offer, struct error *err);

/* The rest are for one that went wrong. An id is that of a finding, or 0 for none. */

/* True if the input adds no coverage, and others with its symptom have been examined. */
bool corpus_recognises(struct corpus *corpus, const struct offer *offer, uint32_t *id);
uint32_t corpus_find_cause(struct corpus *corpus, const struct diagnosis *diagnosis);
/* The finding's folder in the store. The caller frees it. */
char *corpus_finding_name(struct corpus *corpus, uint32_t id);
/* Keeps an input that is confirmed: as a new finding, or with a known one if it adds coverage. */
bool corpus_keep_finding(struct corpus *corpus, const struct offer *offer,
                         const struct finding *finding, uint32_t *id, struct error *err);
/* Keeps an input of a trial by its diagnosis. If it ends well now, one that had only met a limit,
 * or lacked real time to sleep, is a test; any other is set aside. */
bool corpus_settle(struct corpus *corpus, const struct offer *offer, const struct finding *finding,
                   uint32_t *id, struct error *err);
/* Keeps an input that is not confirmed, until one with its symptom is. */
bool corpus_set_aside(struct corpus *corpus, const struct offer *offer,
                      enum confirmation confirmation, struct error *err);
void corpus_drop_unconfirmed(struct corpus *corpus, const char *name);

/* Gives the finding in the folder `name`, whose input is `old`, a new diagnosis and input. */
bool corpus_revise(struct corpus *corpus, const char *name, const byte_array *old,
                   const struct finding *finding, struct error *err);
