/* What one run of the harness did, from its transcript. */
#pragma once

#include "base/file.h"
#include "driver/transcript.h"
#include "unit/api.h"

/* A line of the transcript. */
struct fact {
    enum unit_event event;
    uint32_t first, second;
    enum unit_tag tag;
    int64_t integer; /* Or an object's number. */
    double real;
    byte_array bytes;
    bool is_dropped; /* It proved to vary, and is not asserted. */
};

struct script_call {
    const struct api_function *function;
    uint32_t position;        /* In the input, from 1; 0 for tidying up. */
    ARRAY(struct fact) facts; /* Its arguments come first. */
};

/* All zeros is empty. */
struct script {
    ARRAY(struct script_call) calls;
    bool has_ended; /* It did not crash, and was no misuse. */
    bool leaks;
    bool prints; /* The library has written to standard output too. */
};

/* Replaces the script. `output` may hold anything beside the transcript. */
void script_read(struct script *script, const struct api *api, const uint8_t *output, size_t size);
void script_free(struct script *script);

/* NULL if the call has none. */
struct fact *script_fact(const struct script_call *call, enum unit_event event, size_t first);

static inline const struct fact *script_argument(const struct script_call *call, size_t index)
{
    return &call->facts.items[index];
}

static inline const struct script_call *script_last(const struct script *script)
{
    return script->calls.count ? &script->calls.items[script->calls.count - 1] : NULL;
}
