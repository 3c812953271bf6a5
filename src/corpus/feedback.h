/* A mark is anything that a run can be the first to show: a branch, roughly how often a branch was
 * taken, one input-dependent branch right after another, or a letter of a keyword. Only the first
 * is coverage, but the others tell apart the inputs from which more can be reached. */
#pragma once

#include "corpus/comparison.h"

/* Marks are numbered: the program's own branches first, then hidden ones, then hashes. */
size_t marks_limit(const struct program *program);

/* The mark of a run in which this test has matched. */
uint32_t marks_of_spelling(const struct program *program, const struct spelling *spelling);

/* Replaces `marks` with those of `trace`. Some may repeat. */
void marks_list(const struct program *program, const struct trace *trace, index_array *marks);
