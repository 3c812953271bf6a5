/* What a run records besides its expressions. */
#pragma once

#include "protocol/expression.h"

/* Hidden branches steer the search but are not the program's own: a test inside a libc model, say.
 * They come in pairs like the others, numbered from the program's branch total up. Sites share them
 * by a hash. */
enum { HIDDEN_BRANCHES = 8192 };

enum condition_kind {
    /* `branch` was taken. For a case test, `expr` is the switch's value and `branch` is the last
     * test made: the true branch of the label that matched, or the false branch of the last label.
     * For all others `expr` has one bit. */
    CONDITION_BRANCH,
    /* The run went on with the value of `expr` as a constant: as an address or a size, say. Keeping
     * it is the safe way to stay on the path. `branch` is a hidden true branch, picked by the site
     * and the value; its opposite means "any other value", and no run records it. */
    CONDITION_PIN,
    /* Like a pin, but not worth negating; `branch` means nothing. */
    CONDITION_PREFERENCE,
    /* No input may give `expr` another value; `branch` means nothing. */
    CONDITION_ASSUMPTION,
};

/* Something that held on the path: `expr`, of at most 64 bits, had its recorded value. */
struct condition {
    expr_id expr;
    uint32_t branch : 29;
    uint32_t is_soft : 1; /* A hidden branch that a query may leave out, as it may a pin. */
    uint32_t kind : 2;
    uint32_t position; /* How many of the program's own branches were taken before it. */
    uint32_t history;  /* A hash of those branches. */
};

/* True of the kinds for which `branch` means something. */
static inline bool condition_has_branch(const struct condition *condition)
{
    return condition->kind == CONDITION_BRANCH || condition->kind == CONDITION_PIN;
}

/* A place where symbolic data went on as concrete. */
struct loss {
    char site[124]; /* "FUNCTION at FILE:LINE" */
    uint32_t count;
};

/* A variable that the program marked as input. */
struct mark {
    uint32_t size;
    uint32_t is_real; /* It is known to be a float or a double. */
    char name[120];   /* Empty unless the program gave one. */
};
