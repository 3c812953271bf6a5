/* Comparison progress. A loop that compares the input with a keyword has one branch for all letters
 * of all keywords, so coverage shows no progress through it. The letters themselves do. */
#pragma once

#include "concolic/path.h"

/* A test of one input byte against one constant. A row of them is made by one decision, at rising
 * offsets, and all but its last match. */
struct comparison_step {
    uint32_t key; /* A hash of its decision, and of the row's letters up to its own. */
    uint32_t offset;
    uint32_t place; /* In its row, from 0. */
    uint8_t letter;
    bool matched;
    bool is_last; /* Of its row. */
    size_t next;  /* The condition after it. */
};

/* Moves on to the trace's next such test; false if there is none. Start with zeros. */
bool comparison_next(const struct program *program, const struct trace *trace,
                     struct comparison_step *step);
