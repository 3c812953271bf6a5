/* What a run records besides its expressions. */
#pragma once

#include "protocol/expression.h"

/* Hidden branches steer the search but are not the program's own: a test inside a libc model, say.
 * They come in pairs like the others, numbered from the program's branch total up. Sites share them
 * by a hash. The last are the checks, which say whether an access stays inside its object. */
enum check { CHECK_NEAR_MISS, CHECK_ANY_MISS, CHECK_COUNT };
enum { FIRST_CHECK = 8192, CHECK_SITES = 16384 };
enum { HIDDEN_BRANCHES = FIRST_CHECK + 2 * CHECK_COUNT * CHECK_SITES };

enum condition_kind {
    /* `branch` was taken. For a case test, `expr` is the switch's value and `branch` is the last
     * test made: the true branch of the label that matched, or the false branch of the last label.
     * For all others `expr` has one bit. */
    CONDITION_BRANCH,
    /* The run went on with the value of `expr` as a constant: as an address or a size, say. Keeping
     * it is the safe way to stay on the path. `branch` is a hidden true branch, picked by the site
     * and the value; its opposite means "any other value", and no run records it. */
    CONDITION_CONCRETISATION,
    /* Like a concretisation, but not worth negating; `branch` means nothing. */
    CONDITION_PREFERENCE,
    /* No input may give `expr` another value; `branch` means nothing. */
    CONDITION_ASSUMPTION,
};

/* Something that held on the path: `expr`, of at most 64 bits, had its recorded value. */
struct condition {
    expr_id expr;
    uint32_t branch : 29;
    /* A hidden branch that a query may leave out, as it may a concretisation. */
    uint32_t is_soft : 1;
    uint32_t kind : 2;
    uint32_t position; /* How many of the program's own branches were taken before it. */
    uint32_t history;  /* A hash of those branches. */
};

/* True of the kinds for which `branch` means something. */
static inline bool condition_has_branch(const struct condition *condition)
{
    return condition->kind == CONDITION_BRANCH || condition->kind == CONDITION_CONCRETISATION;
}

/* Standard output and standard error. */
enum { STREAM_COUNT = 2 };

struct stream_part {
    uint32_t start, size;
};

/* What a run may have to say of a place. X(name, its list in the JSON) */
#define NOTICE_KINDS(X)                                                                    \
    X(loss, "losses")           /* Symbolic data went on as concrete. */                   \
    X(unfollowed, "unfollowed") /* The run's first step that its path may not describe. */ \
    X(rejection, "rejections")  /* The input broke an assumption. */                       \
    X(refusal, "refusals")      /* The confinement gave it no socket. */                   \
    X(withheld, "withheld")     /* It asked for this variable, which it is not given. */

enum notice_kind {
#define X(name, key) NOTICE_##name,
    NOTICE_KINDS(X)
#undef X
        NOTICE_KIND_COUNT
};

struct notice {
    char site[123]; /* Mostly "FUNCTION at FILE:LINE". */
    uint8_t kind;
    uint32_t count;
    uint32_t step; /* How many branches the run had taken when it first came there. */
};

static inline const char *notice_kind_key(enum notice_kind kind)
{
#define X(name, key) key,
    return (const char *const[]){NOTICE_KINDS(X)}[kind];
#undef X
}

/* What the runtime knows of a node, beyond what the engine is told. */
struct note {
    uint32_t first, last; /* The input bytes that it depends on lie between these. */
    bool has_lookup;
    bool is_concretised;
    bool is_settled; /* The path so far allows it no other value, so it goes on as concrete. */
};

/* A call that --fail could have made fail. */
struct fallible_call {
    uint32_t near, far; /* Hashes of its calling context: a few frames, and more. */
    uint32_t ordinal;   /* Among those of its kind. */
    uint8_t function;   /* An enum fallible. */
    uint8_t has_failed;
};

/* A variable that the program marked as input. */
struct mark {
    uint64_t caller; /* The return address. */
    uint32_t size;
    uint32_t is_real; /* It is known to be a float or a double. */
    char name[120];   /* Empty unless the program gave one. */
};
