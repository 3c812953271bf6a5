/* The findings of the campaigns that -i names. They run first, to see which are mended. */
#pragma once

#include "campaign/review.h"
#include "cli/values.h"
#include "store/test.h"

struct earlier_finding {
    json_t *json;               /* Its entry in the report. */
    json_t *stored;             /* Its FINDING_FILE. */
    struct test test;           /* Its main input, as that was stored. */
    bool was_mended;            /* In a campaign before the one that has passed it on. */
    ARRAY(struct input) inputs; /* The main one first. */
    bool proves_nothing;        /* If it ends well: an input was cut, or it never did repeat. */
};

/* All zeros is empty. */
struct earlier {
    ARRAY(struct earlier_finding) findings;
};

bool earlier_load(struct earlier *earlier, const word_list *paths, const struct layout *layout,
                  uint64_t random_seed, struct error *err);
void earlier_free(struct earlier *earlier);

/* Examines them, keeps the mended ones in STORE_MENDED, and adds the verdicts to `report`. Unless
 * `subject` is NULL, it gets the inputs that do not run into a limit as its first initial ones. */
bool earlier_review(const struct earlier *earlier, struct review *review, struct subject *subject,
                    json_t *report, struct error *err);

/* An edit may give the calls that must fail other numbers. The old input then ends well, but the
 * search comes upon the same fault: this corrects the verdicts by the campaign's own `findings`. */
void earlier_reconsider(const struct earlier *earlier, const json_t *findings);

/* If `out` is a campaign's folder, takes its heuristic in place of the built-in one, and its model
 * in place of none. */
bool earlier_inherit(const char *out, struct heuristic *heuristic, struct saved_model *model,
                     struct error *err);
