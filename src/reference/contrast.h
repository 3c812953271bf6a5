/* How two builds differ on one input, in what a user sees: how a run ends, and what it writes.
 *
 * Each build gives some samples. A word that is not the same in all those of one build varies by
 * itself, and is no difference. If the builds take turns, that also holds for the time of day. */
#pragma once

#include "exec/batch.h"

extern const char *const stream_names[STREAM_COUNT]; /* "stdout" and "stderr" */

struct excerpt {
    const uint8_t *bytes;
    size_t size;
};

struct sample {
    enum outcome outcome;
    int32_t status; /* The exit status, or the signal of a crash; else 0. */
    struct excerpt streams[STREAM_COUNT];
};

/* It lasts until the batch runs again. */
struct sample sample_of(const struct fast_batch *batch, size_t index);

enum build_age { BUILD_OLD, BUILD_NEW, BUILD_COUNT };
enum { MOST_SAMPLES = 8, ENDING = STREAM_COUNT };

struct samples {
    struct sample of[BUILD_COUNT][MOST_SAMPLES];
    size_t count; /* Of each build. */
};

struct contrast {
    uint32_t aspect;             /* A stream, or ENDING. */
    size_t offsets[BUILD_COUNT]; /* Of the first byte that differs, in the first samples. */
    /* A hash of the two endings, or of the words that lead up to it. It leaves out numbers, so that
     * what one statement prints mostly has one frame. */
    uint64_t frame;
};

/* Lists the first contrast of each frame, up to `most`, and gives how many there are. */
size_t contrast_list(const struct samples *samples, struct contrast *found, size_t most);
