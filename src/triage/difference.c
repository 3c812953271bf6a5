/* Only launched runs count: they have the real clock, real chance and random addresses, so whatever
 * varies by itself does so. Minimising makes do with quick runs, unless their result fails that.
 *
 * A cause is an aspect, and the changed decision at which the builds part. Where none is known, it
 * is the changed code that the input runs, and the frame of the output. */
#include "triage/difference.h"

#include "base/clock.h"
#include "reference/quotation.h"
#include "triage/fault.h"
#include "triage/shrink.h"

#include <inttypes.h>
#include <stdio.h>

enum { ATTEMPTS = 1000, LAST_EFFORT_FACTOR = 20, ATTEMPT_SHARE = 32, PATIENCE = 24 };
enum { CAREFUL_SAMPLES = 3, FOLLOWING_LINES = 2, MOST_CONTRASTS = 8 };

#define SET(field, ...) snprintf(field, sizeof(field), __VA_ARGS__)

static const char *aspect_name(uint32_t aspect)
{
    return aspect == ENDING ? "status" : stream_names[aspect];
}

/* The ending; then the line of the contrast, and those that follow it. */
static void describe_side(char *side, const struct sample *sample, const struct contrast *contrast,
                          size_t offset)
{
    const struct excerpt stream = sample->streams[contrast->aspect % STREAM_COUNT];
    size_t length =
        (size_t)snprintf(side, SIDE_SIZE, "%s", fault_ending(sample->outcome, sample->status).text);
    for (size_t i = 0; i <= FOLLOWING_LINES && offset < stream.size && length < SIDE_SIZE; i++) {
        char *line = quotation_of_line(stream, offset);
        length += (size_t)snprintf(side + length, SIDE_SIZE - length, "\n%s", line);
        free(line);
        const uint8_t *end = memchr(stream.bytes + offset, '\n', stream.size - offset);
        offset = end ? (size_t)(end - stream.bytes) + 1 : stream.size;
    }
}

static void describe(struct diagnosis *diagnosis, const struct samples *samples,
                     const struct contrast *contrast)
{
    const struct sample *old = samples->of[BUILD_OLD], *newer = samples->of[BUILD_NEW];
    const uint32_t stream = contrast->aspect % STREAM_COUNT;
    const struct excerpt streams[] = {old->streams[stream], newer->streams[stream]};
    char *what = contrast->aspect == ENDING
                     ? memory_format("was %s, is %s", fault_ending(old->outcome, old->status).text,
                                     fault_ending(newer->outcome, newer->status).text)
                     : quotation_of_contrast(stream_names[stream], streams, contrast->offsets);
    *diagnosis = (struct diagnosis){.outcome = OUTCOME_DIFFERENCE};
    SET(diagnosis->heading, "%s", aspect_name(contrast->aspect));
    SET(diagnosis->detail, "%s", what);
    for (size_t build = 0; build < BUILD_COUNT; build++)
        describe_side(diagnosis->sides[build], samples->of[build], contrast,
                      contrast->offsets[build]);
    free(what);
}

/* Grouping */

static struct blame blame_latest(const struct comparer *comparer)
{
    const struct duel *duel = comparer->duel;
    return blame_of(duel->reference, comparer->code, fast_batch_hits(duel->batches[BUILD_OLD], 0),
                    fast_batch_hits(duel->batches[BUILD_NEW], 0));
}

/* The place, and below it the frame. */
static uint64_t hash_cause(struct blame blame, const struct contrast *contrast)
{
    const uint64_t place = hash_combine(blame.hash, blame.is_cause ? 0 : contrast->aspect + 1);
    return place << 4 * PLACE_DIGITS | (blame.is_cause ? 1 : (uint32_t)contrast->frame | 1);
}

static uint64_t *count_at_place(struct comparer *comparer, uint64_t cause)
{
    return map_insert(&comparer->confirmed, cause & ~(uint64_t)UINT32_MAX);
}

static void name_cause(struct comparer *comparer, struct diagnosis *diagnosis, struct blame blame,
                       const struct contrast *contrast)
{
    const struct source_map *sources = comparer->sources;
    const uint64_t cause = hash_cause(blame, contrast);
    SET(diagnosis->fingerprint, "%016" PRIx64, cause);
    if (map_add(&comparer->confirmed, cause))
        ++*count_at_place(comparer, cause);
    if (!blame.site)
        return;
    const struct source_line line =
        blame.is_cause
            ? (struct source_line){sources->decision_files[blame.branch / 2],
                                   program_decision(comparer->duel->program, blame.branch)->line}
            : comparer->code->places.items[blame.site - 1];
    SET(diagnosis->culprit.file, "%s", sources->files.items[line.file].name);
    diagnosis->culprit.line = line.line;
}

/* A change that touches all output would keep triage busy. Minimising may move an input to another
 * cause, so a place gets more tries than it may keep differences. */
static bool is_repeat(struct comparer *comparer, struct blame blame,
                      const struct contrast *contrasts, size_t count)
{
    bool is_known = count > 0 && comparer->duel->samples.of[BUILD_NEW][0].outcome == OUTCOME_EXIT;
    for (size_t i = 0; i < count; i++) {
        const uint64_t cause = hash_cause(blame, &contrasts[i]);
        is_known &= map_find(&comparer->confirmed, cause) ||
                    *count_at_place(comparer, cause) >= 2 * MOST_AT_A_PLACE;
    }
    return is_known;
}

static bool examine(struct comparer *comparer, const struct input *input, bool skips_repeats,
                    struct diagnosis *diagnosis, bool *does_fail, struct error *err)
{
    struct duel *duel = comparer->duel;
    struct duel_terms terms = {true, 1, duel->command->limits};
    struct contrast contrasts[MOST_CONTRASTS];
    *diagnosis = (struct diagnosis){.outcome = OUTCOME_EXIT};
    *does_fail = false;
    terms.limits.seconds /= ATTEMPT_SHARE / 4.0;
    ptrdiff_t count = duel_fight(duel, input, terms, contrasts, LENGTH(contrasts), err);
    if (count < 0)
        return false;
    const struct blame blame = blame_latest(comparer);
    if (skips_repeats && is_repeat(comparer, blame, contrasts, (size_t)count))
        return true;
    terms = (struct duel_terms){false, MOST_SAMPLES, duel->command->limits};
    count = duel_fight(duel, input, terms, contrasts, 1, err);
    if (count > 0) {
        *does_fail = duel->samples.of[BUILD_NEW][0].outcome != OUTCOME_EXIT;
        describe(diagnosis, &duel->samples, contrasts);
        name_cause(comparer, diagnosis, blame, contrasts);
    }
    return count >= 0;
}

bool difference_examine(struct comparer *comparer, const struct input *input,
                        struct diagnosis *diagnosis, bool *does_fail, struct error *err)
{
    return examine(comparer, input, true, diagnosis, does_fail, err);
}

/* Minimising */

struct reducer {
    struct duel *duel;
    struct duel_terms terms;
    const struct diagnosis *wanted;
    double deadline;
    uint32_t patience; /* How many more candidates may run into a limit. */
    bool ok;
    struct error *err;
};

/* The new build's failures are findings, so a candidate must not become one. */
static bool still_differs(void *context, const struct input *input)
{
    struct reducer *reducer = context;
    struct contrast contrast;
    if (!reducer->ok || !reducer->patience || clock_now() > reducer->deadline)
        return false;
    const ptrdiff_t count =
        duel_fight(reducer->duel, input, reducer->terms, &contrast, 1, reducer->err);
    reducer->ok = count >= 0;
    reducer->patience -= reducer->ok && duel_ran_away(reducer->duel);
    const struct fast_run *newer = reducer->duel->batches[BUILD_NEW][0].runs.items;
    return count > 0 && newer->outcome == OUTCOME_EXIT && !newer->drew_variables &&
           strcmp(aspect_name(contrast.aspect), reducer->wanted->heading) == 0;
}

bool difference_minimise(struct comparer *comparer, struct input *input,
                         struct diagnosis *diagnosis, struct effort effort, struct error *err)
{
    struct duel *duel = comparer->duel;
    struct reducer reducer = {
        duel, {true, 1, duel->command->limits}, diagnosis, .ok = true, .err = err};
    struct diagnosis *found = memory_new(1, sizeof *found);
    struct input smaller = {0};
    reducer.terms.limits.seconds /= ATTEMPT_SHARE;
    for (bool is_done = false, does_fail; reducer.ok && !is_done;) {
        input_copy(&smaller, input);
        reducer.deadline = clock_now() + effort.seconds;
        reducer.patience = PATIENCE;
        const bool is_finished = shrink(&smaller, &duel->command->layout,
                                        (struct property){still_differs, .context = &reducer},
                                        ATTEMPTS * (effort.is_last ? LAST_EFFORT_FACTOR : 1)) &&
                                 clock_now() <= reducer.deadline;
        reducer.ok = reducer.ok && examine(comparer, &smaller, false, found, &does_fail, err);
        const bool holds = reducer.ok && found->outcome == OUTCOME_DIFFERENCE && !does_fail;
        if (holds) {
            input_copy(input, &smaller);
            *diagnosis = *found;
        }
        diagnosis->is_minimal = (holds && is_finished) || effort.is_last;
        is_done = holds || !reducer.terms.is_quick;
        reducer.terms.is_quick = false;
        reducer.terms.samples = CAREFUL_SAMPLES;
    }
    ARRAY_FREE(smaller);
    free(found);
    return reducer.ok;
}
