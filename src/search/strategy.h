/* A strategy chooses which candidate to negate. The engine does the rest. */
#pragma once

#include "concolic/alteration.h"

struct choice {
    const struct path *path; /* The strategy owns it, and keeps it until it hears the result. */
    uint32_t candidate;
    uint32_t alterations;    /* To make to the solution: a set of enum alteration. */
    bool alone;              /* Solve its condition without those before it. */
    const byte_array *input; /* If set, this is run instead, and nothing is solved. */
    bool insist;             /* Even if it has been run before. */
};

/* A choice that was solved and run. */
struct attempt {
    struct choice choice;
    /* The new path. The strategy may take it with path_swap. A run that hung or ran out of memory
     * is not `usable`: the search must not go on from it. */
    struct path *path;
    bool usable;
    uint32_t turn;   /* Its candidate that took the other side; NO_CANDIDATE if it diverged. */
    uint32_t gained; /* How many of the program's own branches are new to the trial. */
};

struct strategy {
    /* Bytes that the solved prefix does not mention get fresh random values. */
    bool scrambles;
    void *(*create)(struct state *state, const struct trial *trial);
    void (*destroy)(void *self);
    /* Begins from `path`, which it may take: at first, and whenever `choose` has returned false. */
    void (*start)(void *self, struct path *path);
    /* Picks the next candidate to try, and must run out of them unless one is run. A choice that
     * has no solution, or only one that was run before, is followed by another call. */
    bool (*choose)(void *self, struct choice *choice);
    /* Hears of the run that came of the last choice. */
    void (*observe)(void *self, const struct attempt *attempt);
    /* If set, hears first of every run. One that is not its `own` came from elsewhere. */
    void (*witness)(void *self, const struct path *path, bool is_own);
};

#define X(identifier, name, help) extern const struct strategy strategy_##identifier;
STRATEGIES(X)
#undef X

const struct strategy *strategy_of(enum strategy_kind kind);

/* True if the run took the other side as planned, and the search may go on from it. */
static inline bool attempt_succeeded(const struct attempt *attempt)
{
    return attempt->usable && attempt->turn != NO_CANDIDATE;
}
