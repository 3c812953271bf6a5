/* One byte of a header can ask a decoder for a thousand times its usual work, and a tenth of all
 * mutants may change that byte. So a mutant of a whole program mostly gets a budget that is some
 * times the usual, and is skipped if it goes over. A few get far more, so nothing is out of reach.
 */
#pragma once

#include <stdint.h>

struct expense {
    uint64_t steps, megabytes; /* Branches taken, and memory asked for in all. */
};

/* All zeros knows nothing. */
struct thrift {
    uint32_t runs;
    double log_steps, log_megabytes; /* Their means, over the latest runs. */
};

/* `draw` is a random word. */
struct expense thrift_budget(const struct thrift *thrift, uint64_t draw);
/* Hears of a run. One that was skipped counts as its budget. */
void thrift_note(struct thrift *thrift, struct expense spent);
