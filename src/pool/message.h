/* What a coordinator and a worker say to each other.
 *
 * A message is plain bytes with no pointer in it, so any socket that keeps their order will do. It
 * is a header and a body, padded to a multiple of 8 bytes. Both ends are the same build on the same
 * kind of machine; the version in each header guards that. */
#pragma once

#include "search/observer.h"

enum { MESSAGE_VERSION = 10 };

enum message_kind {
    MESSAGE_TRIAL,   /* To a worker: a struct assignment. The trial's model comes just before. */
    MESSAGE_STOP,    /* To a worker: end the trial now. No body. */
    MESSAGE_OFFER,   /* To a worker in a trial: an input, as a struct packed_bytes. */
    MESSAGE_TESTED,  /* To a worker in a trial: a struct tested_branches. */
    MESSAGE_TAKEN,   /* The size of the offers that it has taken since it last said: a uint64_t. */
    MESSAGE_STARTED, /* The trial begins, perhaps anew. No body. */
    MESSAGE_DISCOVERY, /* A struct packed_discovery. */
    MESSAGE_PROGRESS,  /* A struct trial_totals. */
    MESSAGE_RECAP,     /* The notices follow, in place of all those before. No body. */
    MESSAGE_NOTICE,    /* A struct notice. */
    MESSAGE_MODEL,     /* A struct packed_bytes, in place of any before. */
    MESSAGE_RESULT,    /* A struct trial_result. It is a trial's last message, unless this is: */
    MESSAGE_FAILURE,   /* A struct error. */
    MESSAGE_EXAMINE,   /* These three are between the coordinator and its triage worker. */
    MESSAGE_MINIMISE,
    MESSAGE_DIAGNOSIS,
};

struct message {
    uint16_t version, kind;
    uint32_t size; /* Of the header, the body and the padding. */
    uint64_t body[];
};

struct assignment {
    struct trial trial;
    double report_seconds; /* The least time between two reports of its progress. */
};

/* A discovery as plain data. The gained branches follow it, and then the input. */
struct packed_discovery {
    uint64_t executions; /* Of its trial so far. */
    double seconds;
    uint64_t symptom; /* Of a finding. */
    suspicion suspected;
    enum outcome outcome;
    enum stage_kind stage;
    int32_t status;
    uint32_t last_branch;
    uint32_t gained_count, input_size;
    bool is_known; /* The campaign has tests for all that it gained, so its input is left out. */
    uint32_t gained[];
};

struct packed_bytes {
    uint64_t size;
    uint8_t bytes[];
};

/* Branches that the campaign has tests for. */
struct tested_branches {
    uint64_t count;
    uint32_t branches[];
};

struct trial_result {
    struct trial_totals totals;
    bool stopped; /* It was told to end before its own budget did. */
};

/* These append one message to `out`. The first returns its body, zeroed, to be filled. */
void *message_add(byte_array *out, enum message_kind kind, size_t size);
void message_put(byte_array *out, enum message_kind kind, const void *body, size_t size);
void message_put_discovery(byte_array *out, const struct discovery *discovery, bool is_known);
void message_put_model(byte_array *out, const struct saved_model *model);
void message_take_model(const struct packed_bytes *packed, struct saved_model *model);

/* The message at `offset`, or NULL if not all of it has arrived. */
const struct message *message_at(const byte_array *bytes, size_t offset);
/* Receives until `bytes` starts with a whole message. NULL if no more will come. */
const struct message *message_await(int socket, byte_array *bytes);

static inline bool packed_discovery_went_wrong(const struct packed_discovery *packed)
{
    return packed->suspected || outcome_is_finding(packed->outcome);
}

static inline const uint8_t *packed_discovery_input(const struct packed_discovery *packed)
{
    return (const uint8_t *)(packed->gained + packed->gained_count);
}
