/* From the fields of a call to arguments that keep the rules. */
#pragma once

#include "objects.h"
#include "sequence.h"
#include "transcript.h"

/* Memory that a run has passed to the library, which may hold on to it until the run ends. */
struct unit_loan {
    uint8_t *bytes;
    size_t size;
    uint32_t call, parameter;
    bool is_output;
    uint64_t hash; /* Of what was last seen in it. */
};

struct unit_loans {
    struct unit_loan items[UNIT_MOST_CALLS * UNIT_MOST_SLOTS];
    size_t count;
    bool has_file;
};

struct unit_arguments {
    union unit_value values[UNIT_MOST_SLOTS + 1]; /* And the result. */
    struct unit_datum data[UNIT_MOST_SLOTS];      /* The same, for the transcript. */
    int32_t objects[UNIT_MOST_SLOTS];             /* Their numbers, or UNIT_NONE. */
    size_t lengths[UNIT_MOST_SLOTS];
};

struct unit_request {
    const struct unit_function *function;
    const struct unit_field *fields;
    int32_t object; /* What the one parameter for an object gets; with UNIT_NONE, fields choose. */
    uint32_t call;  /* How many calls the run has made. */
};

/* False if there is no fit object for some parameter. */
bool unit_arguments_make(struct unit_arguments *arguments, const struct unit_request *request,
                         const struct unit_objects *objects, struct unit_loans *loans);

/* False if the library has freed one, which no test could let it do. */
bool unit_loans_end(struct unit_loans *loans);
