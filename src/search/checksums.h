/* Gets edited inputs past the checksums that guard most binary formats.
 *
 * Traced runs show where one is verified. Fast runs are then forced past it, and an input that
 * turns out to be wanted has its fields repaired. It counts only once it holds without force. */
#pragma once

#include "concolic/state.h"

/* All zeros knows of none. */
struct checksums {
    struct checksum_list known;
    struct map dismissed;           /* The sites that only seemed to be such. */
    int32_t credits[MAX_CHECKSUMS]; /* For each, how many more repairs may fail. */
    struct fast_batch batch;        /* Has the last run of a repair. */
};

void checksums_witness(struct checksums *checksums, struct state *state, const struct trace *trace);
/* False if some checksum of `input` is still wrong. */
bool checksums_repair(struct checksums *checksums, struct state *state, struct input *input,
                      uint64_t random_seed);
void checksums_free(struct checksums *checksums);
