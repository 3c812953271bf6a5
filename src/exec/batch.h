/* Inputs that are run at the fast speed, and the little that is then known of each. */
#pragma once

#include "base/hash.h"
#include "exec/command.h"
#include "exec/trace.h"
#include "protocol/counters.h"

struct fast_run {
    enum outcome outcome; /* These five are as in a trace. */
    enum limit limit;
    int32_t status;
    uint32_t fault_site;
    bool wants_no_test;
    bool may_leak;       /* A sanitizer gave it more blocks than it took back. */
    bool was_forced;     /* It passed a checksum that its input does not have right. */
    bool drew_variables; /* Its input lacks some that the program marked. */
    bool was_abandoned;  /* It did not end, but its process went on. */
    bool was_compared;   /* The old build has had the input too... */
    bool has_parted;     /* ...and took other branches. The search sets these two. */
    bool had_process;    /* It was handed over by itself, and its process was restored or ended. */
    uint32_t calls;      /* That allocate. */
    uint64_t steps;      /* Of a hang, the limit. */
    size_t first_hit, hit_count; /* In the batch's. A hang has none: where it is cut is chance. */
    struct stream_part
        written[STREAM_COUNT]; /* In the batch's output, if the command is compared. */
};

/* Set the first six; the others start as zeros, and their room is reused. */
struct fast_batch {
    const struct input *inputs;
    size_t count;
    uint64_t random_seed;
    struct checksum_list forced;
    bool may_skip;               /* A run that is far costlier than usual may be rejected. */
    const struct limits *limits; /* If not NULL, in place of those that the target would choose. */
    ARRAY(struct fast_run) runs; /* Of the first inputs. */
    byte_array output;
    ARRAY(branch_hit) hits;                   /* Each is of one of the program's own branches. */
    ARRAY(struct verification) verifications; /* Of the last run. They may hold anything. */
};

/* The hits of one run. */
struct hit_list {
    const branch_hit *items;
    size_t count;
};

static inline struct hit_list fast_batch_hits(const struct fast_batch *batch, size_t index)
{
    const struct fast_run *run = &batch->runs.items[index];
    return (struct hit_list){batch->hits.items + run->first_hit, run->hit_count};
}

/* Work for a harness's own mutator. */
struct custom_mutation {
    struct input *inputs; /* Pairs: one that is replaced by its mutant, and a partner for it. */
    size_t count;         /* Of pairs; and afterwards of those that have a mutant. */
    uint32_t room;        /* No input is longer, and no mutant will be. */
    uint64_t random_seed;
    /* Does what LLVMFuzzerMutate is asked to, and gives the new size. */
    size_t (*edit)(void *context, uint8_t *bytes, size_t size, size_t room);
    void *context;
};

/* As trace_symptom, but coarser. */
static inline uint64_t fast_run_symptom(const struct fast_run *run)
{
    return hash_combine(hash_combine(run->outcome, (uint32_t)run->status), run->fault_site);
}

/* A run that fails only when it is fast has failed all the same. Optimised code has its own frames,
 * and other garbage in them. */
static inline void fast_run_pass_failure(const struct fast_run *fast, struct trace *trace)
{
    const bool was_cut_early = fast->outcome == OUTCOME_HANG && trace->steps > fast->steps;
    if (!outcome_is_finding(fast->outcome) || outcome_is_finding(trace->outcome) || was_cut_early ||
        fast->limit == LIMIT_TIME)
        return;
    trace->outcome = fast->outcome;
    trace->limit = fast->limit;
    trace->status = fast->status;
    trace->fault_site = fast->fault_site;
    trace->last_branch = UINT32_MAX;
    trace->wants_no_test = false;
}

static inline void fast_batch_free(struct fast_batch *batch)
{
    ARRAY_FREE(batch->runs);
    ARRAY_FREE(batch->output);
    ARRAY_FREE(batch->hits);
    ARRAY_FREE(batch->verifications);
}
