/* Why each uncovered branch is uncovered. */
#pragma once

#include "report/model.h"

/* Where the evidence differs from path to path, the later row wins. X(name, label, meaning) */
#define REASONS(X)                                                                                 \
    X(unreached, "never reached", "No execution came to the condition.")                           \
    X(unexamined, "not examined",                                                                  \
      "The condition was reached, but could not be traced when the report was made.")              \
    X(concrete, "does not depend on input",                                                        \
      "The condition comes before any branch that input decides, and no input flows into it.")     \
    X(indirect, "decided earlier",                                                                 \
      "Its value is settled before it: by branches on input, which fix a byte or choose a state, " \
      "or by the arguments or the environment.")                                                   \
    X(fallible, "needs a call to fail",                                                            \
      "The branch handles the failure of an allocation, or of input or output.")                   \
    X(lost, "lost in a call",                                                                      \
      "The condition comes from a call that was given input and that has no model.")               \
    X(unsatisfiable, "unsatisfiable",                                                              \
      "On the paths tried, no input can turn this way. Another path, or a longer input, might.")   \
    X(gave_up, "solver gave up", "The condition was too hard for the solver's budget.")            \
    X(diverges, "solution diverges",                                                               \
      "The solver found an input, but the program went another way on it.")                        \
    X(within_reach, "within reach", "An input exists and was checked. Search for longer.")

enum reason {
#define X(name, label, meaning) REASON_##name,
    REASONS(X)
#undef X
        REASON_COUNT
};

struct reason_info {
    const char *name, *label, *meaning;
};

extern const struct reason_info reason_infos[REASON_COUNT];

struct explanation {
    enum reason reason;
    uint32_t kept;       /* One that comes to the condition, or NO_INPUT. */
    uint32_t loss;       /* For REASON_lost: an index into the losses. */
    bool is_provisional; /* Time ran out, and a path that was not tried may say otherwise. */
};

struct reasons {
    struct explanation *explanations; /* For each branch; only those of uncovered ones count. */
    string_array losses;              /* Sites, as in struct loss. */
    size_t counts[REASON_COUNT], provisional_count;
};

/* Reruns the kept inputs for about `seconds` at most. What cannot be done goes into the report
 * model's gaps. It also finds witnesses for the branches that only findings take. `wanted` is a
 * bitset of the branches to explain, or NULL for all. */
void reasons_find(struct reasons *reasons, struct report_model *report, const uint64_t *wanted,
                  double seconds);
void reasons_free(struct reasons *reasons);
