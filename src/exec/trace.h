/* What one execution did, copied out of the program's reach and checked. */
#pragma once

#include "base/file.h"
#include "input/input.h"
#include "protocol/checksum.h"
#include "protocol/record.h"
#include "protocol/violation.h"

enum outcome {
    OUTCOME_EXIT,
    OUTCOME_REJECTED, /* The input broke an assumption that the program states. */
    OUTCOME_CRASH,    /* This and the rest are findings. */
    OUTCOME_HANG,
    OUTCOME_MEMORY,
    OUTCOME_LEAK,       /* Only a run that is examined ends so. */
    OUTCOME_DIFFERENCE, /* No run does: triage says it of one that the old build does not match. */
    OUTCOME_COUNT,
};

/* Which of its two bodies each function runs. */
enum speed { SPEED_TRACED, SPEED_FAST };

/* What a run went over. The first two make it a hang, and the others a finding of memory. */
enum limit { LIMIT_NONE, LIMIT_BRANCHES, LIMIT_TIME, LIMIT_MEMORY, LIMIT_PROCESSES, LIMIT_DISK };

/* All zeros is an empty trace; a run reuses its room. Every node is valid and every index is in
 * range, but a value may still be a lie. */
struct trace {
    enum outcome outcome;
    enum limit limit;
    int32_t status;       /* The exit status, or the signal of a crash. */
    bool read_input;      /* The program took at least one symbolic byte. */
    bool saw_end;         /* It was checked for completeness, and passed to the end. */
    bool wants_no_test;   /* It ended well, but the program asks not to keep its input. */
    bool has_failed_call; /* By --fail. */
    bool truncated;       /* A limit cut the conditions short. `covered` is whole all the same. */
    /* The program's own branch where the run ended; for a hang, one that stands for the loop that
     * it was in. UINT32_MAX if there was none. */
    uint32_t last_branch;
    uint32_t fault_site; /* Tells apart the places where a run can crash or run out of memory. */
    struct checksum_list checksums; /* Those that it has seen. */
    uint32_t suspicion_count;
    suspicion suspicions[MAX_SUSPICIONS]; /* In the order in which they first came. */

    struct window window; /* Whoever asks for the run sets this. */
    struct input input;   /* As given, and then what marked variables drew past its end. */
    ARRAY(struct node) nodes;
    byte_array tables;
    ARRAY(struct condition) conditions;
    ARRAY(expr_id) outputs; /* What it printed or exited with, if the command is compared. */
    /* The program's own branches in order, concrete ones too, up to the last condition. A switch is
     * one entry: the last test made. */
    ARRAY(uint32_t) path;
    bool wants_whole_path; /* The caller's to set: it then goes on to the end of the run. */
    /* Each of the program's own branches that was taken, once, in rising order. Of a switch only
     * the last test is here: the false branches of the tests before it are implied. */
    ARRAY(uint32_t) covered;
    byte_array counts;                          /* How often each of those was taken, up to 255. */
    ARRAY(struct notice) losses, notices;       /* The latter has those of the other kinds. */
    ARRAY(struct fallible_call) fallible_calls; /* Of the kinds that --fail names. */
    uint64_t steps;                             /* How many branches were taken in all. */
    uint32_t calls;                             /* And how many calls left the instrumented code. */
};

/* "exit", "rejected", "crash", "hang", "memory", "leak" or "difference". */
const char *outcome_name(enum outcome outcome);

static inline bool outcome_is_finding(enum outcome outcome)
{
    return outcome >= OUTCOME_CRASH;
}

static inline enum outcome outcome_of_limit(enum limit limit)
{
    return limit <= LIMIT_TIME ? OUTCOME_HANG : OUTCOME_MEMORY;
}

/* How a finding looks without a closer examination. One cause may have several symptoms. */
uint64_t trace_symptom(const struct trace *trace);
uint64_t suspicion_symptom(suspicion suspected);
/* True if two runs took the same path, under the same conditions, to the same end. */
bool trace_agrees(const struct trace *a, const struct trace *b);

/* The place in `covered` of the first branch that is not below `branch`; its count if none is. */
size_t trace_seek_covered(const struct trace *trace, uint32_t branch);

void trace_copy(struct trace *to, const struct trace *from);
void trace_free(struct trace *trace);
