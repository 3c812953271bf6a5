/* Spells out the keywords that a program compares in a loop of its own: it writes in each letter
 * that such a comparison wanted and has never had, and ends the word where the keyword does. */
#include "input/image.h"
#include "search/stage.h"
#include "search/tuning.h"

#include <assert.h>
#include <ctype.h>

enum correction_kind { CORRECTION_OVERWRITE, CORRECTION_INSERT, CORRECTION_END_WORD };

/* An edit at the letter that a test wanted. */
struct correction {
    enum correction_kind kind;
    uint32_t offset;
    uint8_t letter;
};

struct pending {
    struct input input;
    struct window window;
    ARRAY(struct correction) corrections; /* The next one last. */
};

struct keywords {
    struct search *search;
    ARRAY(struct pending) waiting; /* The newest last. */
    struct map misses;             /* A step's feedback -> how many paths have just missed it. */
    struct map endings;            /* The same -> on how many a match has stopped with it. */
    struct input corrected;
};

static void *create(struct search *search)
{
    return memory_copy(&(struct keywords){.search = search}, sizeof(struct keywords));
}

static void drop_newest(struct keywords *self)
{
    struct pending *newest = &self->waiting.items[--self->waiting.count];
    ARRAY_FREE(newest->input);
    ARRAY_FREE(newest->corrections);
}

static void destroy(void *context)
{
    struct keywords *self = context;
    while (self->waiting.count)
        drop_newest(self);
    ARRAY_FREE(self->waiting);
    ARRAY_FREE(self->corrected);
    map_free(&self->misses);
    map_free(&self->endings);
    free(self);
}

static void add(struct pending *pending, enum correction_kind kind,
                const struct comparison_step *step)
{
    ARRAY_PUSH(pending->corrections, (struct correction){kind, step->offset, step->letter});
}

/* Only the first run to match a letter is followed up. That must be the insertion, which leaves the
 * word room for the letters to come. When the keyword is complete, the surplus has to go. */
static void list_corrections(struct keywords *self, const struct trace *trace,
                             struct pending *pending)
{
    const struct program *program = self->search->state->program;
    for (struct comparison_step step = {0}; comparison_next(program, trace, &step);) {
        const uint32_t feedback = feedback_of_comparison(program, &step);
        if (!self->search->corpus.records[feedback].runs &&
            backoff_is_due(++*map_insert(&self->misses, feedback), 1)) {
            add(pending, CORRECTION_OVERWRITE, &step);
            add(pending, CORRECTION_INSERT, &step);
        } else if (step.matched && step.is_last && step.place > 0 &&
                   backoff_is_due(++*map_insert(&self->endings, feedback), 1)) {
            add(pending, CORRECTION_END_WORD, &step);
        }
    }
}

static void witness(void *context, const struct result *result)
{
    struct keywords *self = context;
    assert(self->search->preset.feedback == FEEDBACK_RICH);
    if (!result->is_novel || !result->is_usable ||
        !stage_has_room(self->waiting.count, MOST_CORRECTED_INPUTS, &result->path->trace.input))
        return;
    struct pending pending = {.window = result->path->trace.window};
    list_corrections(self, &result->path->trace, &pending);
    if (!pending.corrections.count)
        return;
    input_copy(&pending.input, &result->path->trace.input);
    ARRAY_PUSH(self->waiting, pending);
}

static size_t count_letters(const struct input *input, const struct source *source, size_t start)
{
    const uint8_t *bytes = input_bytes(input, source);
    size_t end = start;
    while (end < input_length(input, source) && (isalnum(bytes[end]) || bytes[end] == '_'))
        end++;
    return end - start;
}

/* Marked variables keep their places. */
static void correct(struct input *input, const struct layout *layout, struct correction correction)
{
    struct input_place place;
    if (!image_locate(input, layout, correction.offset, &place))
        return;
    const bool may_move = place.source->kind != SOURCE_VARIABLES;
    const size_t next = place.position + 1;
    if (correction.kind != CORRECTION_END_WORD)
        input_replace(input, place.source, place.position,
                      correction.kind == CORRECTION_OVERWRITE || !may_move, &correction.letter, 1);
    else if (may_move && next <= input_length(input, place.source))
        input_delete(input, place.source, next, count_letters(input, place.source, next));
}

static size_t backlog(const void *context)
{
    const struct keywords *self = context;
    return self->waiting.count;
}

static bool is_ready(const void *context)
{
    return backlog(context) > 0;
}

static bool propose(void *context, struct proposal *proposal)
{
    struct keywords *self = context;
    struct state *state = self->search->state;
    while (self->waiting.count) {
        struct pending *newest = &self->waiting.items[self->waiting.count - 1];
        const struct window window = newest->window;
        input_copy(&self->corrected, &newest->input);
        correct(&self->corrected, state->layout,
                newest->corrections.items[--newest->corrections.count]);
        if (!newest->corrections.count)
            drop_newest(self);
        if (stage_propose_new(state, &self->corrected, window, proposal))
            return true;
    }
    return false;
}

const struct stage stage_keywords = {
    .role = ROLE_REACTS,
    .create = create,
    .destroy = destroy,
    .is_ready = is_ready,
    .backlog = backlog,
    .propose = propose,
    .witness = witness,
};
