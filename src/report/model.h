/* All that an output folder tells of its campaign: what every report and export starts from. */
#pragma once

#include "exec/command.h"
#include "program/source_map.h"
#include "store/json.h"
#include "store/store.h"
#include "store/test.h"

enum { NO_INPUT = INT32_MAX };

/* What the command line adds. The current folder is `folder`. */
struct report_request {
    const char *out;               /* From the root. */
    const char *out_as_given;      /* For commands that the user may copy. */
    const char *here;              /* Where the user is. */
    const char *folder;            /* Where the campaign ran, or `here` if that is gone. */
    const struct command *command; /* The recorded one. */
    const struct command *other;   /* One for another build, meant for `here`; or NULL. */
    bool (*is_interrupted)(void);
    /* For a command that goes on from the campaign: its options that set the program up, and what
     * followed `--`. Each ends with NULL. */
    const char *const *setup, *const *program;
};

/* An input that the campaign kept. */
struct kept_input {
    const struct report_request *request; /* Of its campaign. */
    char *name;                           /* Its path in the output folder. */
    struct test test;
    struct input input;
    bool is_test;        /* Else it belongs to a finding, or to one that has been mended. */
    int32_t status;      /* Of a test, in the campaign. */
    json_t *finding;     /* The content of FINDING_FILE, for a finding's main input; else NULL. */
    const json_t *owner; /* The same for any input of a finding. */
};

struct report_model {
    struct report_request request;
    struct store store;
    json_t *overview;
    struct program program;
    struct source_map sources;
    ARRAY(struct kept_input) inputs;       /* Of each campaign, tests first. */
    ARRAY(struct report_model *) partners; /* Whose results it has taken over. */
    uint64_t *covered;                     /* A bitset of branches. */
    uint32_t *witnesses; /* For each branch, a kept input that takes it, or NO_INPUT. */
    bool has_variables;  /* Some kept input has marked variables. */
    string_array gaps;   /* What could not be had, a sentence each. */
};

/* On failure there is nothing to close. */
bool report_model_open(struct report_model *report, const struct report_request *request,
                       struct error *err);
void report_model_close(struct report_model *report);

/* Takes over the inputs and the coverage of another campaign on the same build. That must stay open
 * as long as this. */
bool report_model_join(struct report_model *report, struct report_model *partner,
                       struct error *err);

/* True of the main input of a finding, be that mended or not. */
static inline bool kept_input_is_fault(const struct kept_input *kept)
{
    return kept->finding || (!kept->is_test && !kept->owner);
}

/* True if `part` is the kept input's folder, or one above that; "" is the whole campaign. */
bool kept_input_is_within(const struct kept_input *kept, const char *part);

#define REPORT_LACKS(report, ...) ARRAY_PUSH((report)->gaps, memory_format(__VA_ARGS__))

/* "true", "false", "case LABEL" or "not case LABEL", as the source has it. The caller frees it. */
char *report_model_outcome(const struct report_model *report, uint32_t branch);
/* NULL unless the decision is a case test. The caller frees it. */
char *report_model_label(const struct report_model *report, uint32_t decision);

/* The program's name without its folder. */
const char *report_model_program_name(const struct report_model *report);
/* The place of main, or else of any function; NULL if none is known. */
const struct place *report_model_start(const struct report_model *report);
/* The file of a location such as "parse.c:41", and its line. False if the program has none. */
bool report_model_locate(const struct report_model *report, const char *location, uint32_t *file,
                         uint32_t *line);
