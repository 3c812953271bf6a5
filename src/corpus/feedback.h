/* Feedback is anything that a run can be the first to show. Only a branch is coverage, but the
 * other kinds tell apart the inputs from which more can be reached. */
#pragma once

#include "corpus/comparison.h"

enum feedback_level {
    FEEDBACK_BRANCHES, /* The program's own, and hidden ones. */
    /* Also roughly how often a branch was taken, one input-dependent branch right after another,
     * and progress in a comparison. */
    FEEDBACK_RICH,
};

/* Feedback is numbered: the program's own branches first, then hidden ones, then hashes. */
size_t feedback_limit(const struct program *program, enum feedback_level level);

/* That of a run in which this step has matched. */
uint32_t feedback_of_comparison(const struct program *program, const struct comparison_step *step);

/* Replaces `list` with the feedback of `trace`. Some may repeat. */
void feedback_list(const struct program *program, const struct trace *trace,
                   enum feedback_level level, index_array *list);
