/* The samples are read in step: line by line, and where two lines differ, word by word. */
#include "reference/contrast.h"

#include <ctype.h>

const char *const stream_names[STREAM_COUNT] = {"stdout", "stderr"};

/* A part of each sample. */
struct row {
    struct excerpt of[BUILD_COUNT][MOST_SAMPLES];
};

struct reading {
    const struct samples *samples;
    struct contrast *found;
    size_t count, most;
    struct contrast at;
};

struct sample sample_of(const struct fast_batch *batch, size_t index)
{
    const struct fast_run *run = &batch->runs.items[index];
    const bool has_status = run->outcome == OUTCOME_EXIT || run->outcome == OUTCOME_CRASH;
    struct sample sample = {run->outcome, .status = has_status ? run->status : 0};
    for (size_t i = 0; i < STREAM_COUNT; i++)
        sample.streams[i] = run->written[i].size
                                ? (struct excerpt){batch->output.items + run->written[i].start,
                                                   run->written[i].size}
                                : (struct excerpt){(const uint8_t *)"", 0};
    return sample;
}

static bool are_equal(struct excerpt a, struct excerpt b)
{
    return a.size == b.size && (!a.size || memcmp(a.bytes, b.bytes, a.size) == 0);
}

static size_t line_size(struct excerpt text)
{
    const uint8_t *end = text.size ? memchr(text.bytes, '\n', text.size) : NULL;
    return end ? (size_t)(end - text.bytes) + 1 : text.size;
}

static bool is_of_word(uint8_t byte)
{
    return isalnum(byte) || byte >= 0x80;
}

/* A word is a run of letters and digits, a run of spaces, or any other byte. */
static size_t word_size(struct excerpt text)
{
    size_t size = text.size > 0;
    while (size < text.size &&
           (is_of_word(text.bytes[0]) ? is_of_word(text.bytes[size])
                                      : text.bytes[0] == ' ' && text.bytes[size] == ' '))
        size++;
    return size;
}

/* Moves the next line or word of each sample from `rest` to `taken`. False at the end of both
 * builds' first ones. */
static bool take(const struct reading *reading, struct row *rest, struct row *taken,
                 size_t (*measure)(struct excerpt))
{
    for (size_t build = 0; build < BUILD_COUNT; build++) {
        for (size_t i = 0; i < reading->samples->count; i++) {
            struct excerpt *text = &rest->of[build][i];
            const size_t size = measure(*text);
            taken->of[build][i] = (struct excerpt){text->bytes, size};
            *text = (struct excerpt){text->bytes + size, text->size - size};
        }
    }
    return taken->of[BUILD_OLD][0].size || taken->of[BUILD_NEW][0].size;
}

static bool is_steady(const struct reading *reading, const struct row *row)
{
    for (size_t build = 0; build < BUILD_COUNT; build++)
        for (size_t i = 1; i < reading->samples->count; i++)
            if (!are_equal(row->of[build][0], row->of[build][i]))
                return false;
    return true;
}

static bool builds_agree(const struct row *row)
{
    return are_equal(row->of[BUILD_OLD][0], row->of[BUILD_NEW][0]);
}

static uint64_t shape_of(struct excerpt word)
{
    for (size_t i = 0; i < word.size; i++)
        if (!isalpha(word.bytes[i]))
            return 0;
    return hash_bytes(word.bytes, word.size);
}

static void add(struct reading *reading)
{
    for (size_t i = 0; i < reading->count; i++)
        if (reading->found[i].frame == reading->at.frame)
            return;
    if (reading->count < reading->most)
        reading->found[reading->count++] = reading->at;
}

static size_t shared_size(struct excerpt a, struct excerpt b)
{
    size_t size = 0;
    while (size < MIN(a.size, b.size) && a.bytes[size] == b.bytes[size])
        size++;
    return size;
}

static void read_line(struct reading *reading, struct row *line)
{
    struct contrast *at = &reading->at;
    uint64_t lead = 0;
    for (struct row words = {0};
         reading->count < reading->most && take(reading, line, &words, word_size);) {
        const struct excerpt word = words.of[BUILD_OLD][0];
        if (builds_agree(&words)) {
            lead = word.size && is_of_word(word.bytes[0]) ? shape_of(word) : lead;
        } else if (is_steady(reading, &words)) {
            for (size_t build = 0; build < BUILD_COUNT; build++)
                at->offsets[build] =
                    (size_t)(words.of[build][0].bytes -
                             reading->samples->of[build][0].streams[at->aspect].bytes) +
                    shared_size(word, words.of[BUILD_NEW][0]);
            at->frame = hash_combine(at->aspect, lead);
            add(reading);
        }
    }
}

static void read_stream(struct reading *reading, uint32_t stream)
{
    struct row rest = {0}, line = {0};
    for (size_t build = 0; build < BUILD_COUNT; build++)
        for (size_t i = 0; i < reading->samples->count; i++)
            rest.of[build][i] = reading->samples->of[build][i].streams[stream];
    if (builds_agree(&rest))
        return;
    reading->at = (struct contrast){.aspect = stream};
    while (reading->count < reading->most && take(reading, &rest, &line, line_size))
        if (!builds_agree(&line))
            read_line(reading, &line);
}

static uint64_t ending_of(const struct sample *sample)
{
    return hash_combine(sample->outcome, (uint32_t)sample->status);
}

/* What a run has written that does not exit is chance. */
size_t contrast_list(const struct samples *samples, struct contrast *found, size_t most)
{
    struct reading reading = {samples, found, .most = most};
    const uint64_t old = ending_of(samples->of[BUILD_OLD]), new = ending_of(samples->of[BUILD_NEW]);
    bool are_steady = true, all_exit = true;
    for (size_t build = 0; build < BUILD_COUNT; build++) {
        for (size_t i = 0; i < samples->count; i++) {
            are_steady &= ending_of(&samples->of[build][i]) == (build == BUILD_OLD ? old : new);
            all_exit &= samples->of[build][i].outcome == OUTCOME_EXIT;
        }
    }
    reading.at = (struct contrast){ENDING, .frame = hash_combine(old, new)};
    if (are_steady && old != new)
        add(&reading);
    for (uint32_t stream = 0; all_exit && stream < STREAM_COUNT; stream++)
        read_stream(&reading, stream);
    return reading.count;
}
