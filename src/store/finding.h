/* A finding on disk: a test's files, and what went wrong. */
#pragma once

#include "store/json.h"
#include "store/names.h"
#include "triage/diagnosis.h"

#define FINDING_UNKNOWN "unknown"
#define FINDING_IN_CHILD "in_child"   /* A field: the program itself may end well. */
#define FINDING_OPTIMISED "optimised" /* A field: it replays on the fast bodies. */
#define FINDING_OBJECT "object"       /* Another: the run saw this misuse for itself. */
#define FINDING_RESTS_ON "rests_on"
#define FINDING_NEW "new"     /* With an old build: that does not have it... */
#define FINDING_DOUBT "doubt" /* ...or could not show it. */
#define FINDING_FAILED_CALLS "failed_calls"
#define FINDING_FAILED_COUNT "failed_call_count"
#define FINDING_VARIABLES "variables"
/* Of `unit`: its FINDING_SOURCE fails on an ordinary build; or why it is the caller's fault. */
#define FINDING_REPEATS "repeats"
#define FINDING_EXCUSE "excuse"
#define FINDING_NULL_EXCUSE "a null argument"
enum { FINDING_FORMAT = 1 };

enum confirmation {
    CONFIRMATION_GIVEN,
    CONFIRMATION_PENDING, /* There was no time to run it again, or the triage worker failed. */
    CONFIRMATION_FAILED,  /* It crashed, and then did not when it was run again. */
};

struct finding {
    struct input input;
    struct diagnosis diagnosis;
    enum confirmation confirmation;
};

/* The content of FINDING_FILE. */
json_t *finding_json(const struct finding *finding);
/* Writes FINDING_FILE into `folder`, and FINDING_REPORT if a sanitizer made one. */
bool finding_write(const struct finding *finding, const char *folder, struct error *err);
/* Says so in the FINDING_FILE of the unconfirmed input `name`, of the output folder `out`. */
bool finding_mark_unrepeated(const char *out, const char *name, struct error *err);

/* The FINDING_FILE of `folder`, with the fields that the first release did not write; or NULL. */
json_t *finding_load(const char *folder);
/* The same for each input in the subfolder `folder` of `out`, by its path in `out`. One that has no
 * such file is taken for an unexamined one of the kind FINDING_UNKNOWN. */
json_t *finding_list(const char *out, const char *folder);
/* What a list in a report has of a finding, whose folder is `path`. */
json_t *finding_brief(const json_t *finding, const char *path);
bool finding_is(const json_t *finding, enum outcome kind);
/* Until it is confirmed, it may only have been slow, or have seemed to leak or to differ. */
bool finding_may_be_harmless(const json_t *finding);
/* False for an unconfirmed input that did not repeat, or that may be harmless. */
bool finding_fails_campaign(const json_t *finding);

/* True if the build before a change has it too. */
static inline bool finding_is_old(const json_t *finding)
{
    return json_is_false(json_object_get(finding, FINDING_NEW));
}

/* "SIGSEGV" and the like. The caller frees it. */
char *finding_signal_name(int32_t signal);
