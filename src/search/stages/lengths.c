/* Insertions and deletions that keep an input's length fields right. Finding those takes hundreds
 * of runs, so the stage stays with one seed, and its novel mutants, until that has paid. */
#include "search/stage.h"
#include "search/survey.h"
#include "search/tuning.h"

struct lengths {
    struct search *search;
    struct mutator mutator;
    struct survey survey;  /* Once it is over, its input is what is edited. */
    uint64_t mutants;      /* Of that input. */
    uint64_t barren_turns; /* Since a survey last found a field. */
    struct input batch[LENGTHS_BATCH], edited;
    struct length_fields fields[LENGTHS_BATCH];
};

static void *create(struct search *search)
{
    struct lengths *self = memory_new(1, sizeof *self);
    self->search = search;
    self->mutator = corpus_mutator(&search->corpus);
    return self;
}

static void destroy(void *context)
{
    struct lengths *self = context;
    for (size_t i = 0; i < LENGTH(self->batch); i++)
        ARRAY_FREE(self->batch[i]);
    ARRAY_FREE(self->edited);
    survey_free(&self->survey);
    mutator_free(&self->mutator);
    free(self);
}

static bool is_ready(const void *context)
{
    const struct lengths *self = context;
    return search_may_run_fast(self->search);
}

static bool has_work(const struct lengths *self)
{
    const struct survey *survey = &self->survey;
    return survey->step != SURVEY_OVER ||
           (survey->fields.count && self->mutants < MUTANTS_A_PROBE * (uint64_t)survey->probes);
}

/* Of those that may hold any byte. NULL if all are empty. */
static const struct source *longest_source(const struct layout *layout, const struct input *input)
{
    const struct source *longest = NULL;
    LAYOUT_EACH(source, layout)
        if (source->length_size &&
            input_length(input, source) > (longest ? input_length(input, longest) : 0))
            longest = source;
    return longest;
}

/* Text has no such fields, and is surveyed ever less often. */
static double begin(void *context, const struct start *start)
{
    struct lengths *self = context;
    const struct source *source = longest_source(self->search->state->layout, &start->seed->input);
    if (has_work(self))
        return HAVOC_PATIENCE;
    self->barren_turns = self->survey.fields.count ? 1 : self->barren_turns + 1;
    if (!source || !backoff_is_due(self->barren_turns, BARREN_SURVEYS_A_DOUBLING))
        return 0;
    self->mutants = 0;
    survey_begin(&self->survey, &start->seed->input, source);
    return HAVOC_PATIENCE;
}

static const struct length_field *draw_field(const struct lengths *self,
                                             const struct length_fields *fields)
{
    return &fields->items[random_below(self->mutator.random, fields->count)];
}

/* A record goes from the end of one frame to the end of the next, with whatever stands between. It
 * is deleted, or repeated after some frame. */
static void edit_record(const struct lengths *self, struct input *input,
                        struct length_fields *fields)
{
    const struct length_field *first = draw_field(self, fields), *target = draw_field(self, fields);
    const struct length_field *next = first, *const end = fields->items + fields->count;
    const struct source *source = fields->source;
    while (next < end && (next == first || next->at < first->end))
        next++;
    if (next == end || next->end <= first->end ||
        MAX(next->end, target->end) > input_length(input, source))
        return;
    const size_t size = next->end - first->end;
    const struct replacement change =
        random_happens(self->mutator.random, RECORD_DELETION_CHANCE)
            ? (struct replacement){first->end, .removed = size}
            : (struct replacement){target->end, .inserted = size, .within = target->at};
    input_replace(input, source, change.start, change.removed,
                  input_bytes(&self->survey.input, source) + first->end, change.inserted);
    length_fields_follow(fields, input, change);
}

static void mutate(struct lengths *self, struct input *mutant, struct length_fields *fields)
{
    struct random *random = self->mutator.random;
    *fields = self->survey.fields;
    input_copy(mutant, &self->survey.input);
    if (random_happens(random, RECORD_EDIT_CHANCE)) {
        edit_record(self, mutant, fields);
        if (!fields->count || random_below(random, 2))
            return;
    }
    const uint32_t anchor = fields->source->offset + draw_field(self, fields)->end - 1;
    self->mutator.fields = fields;
    mutator_apply(&self->mutator, (struct anchored_input){mutant, anchor}, &self->edited);
    SWAP(*mutant, self->edited);
}

static bool propose(void *context, struct proposal *proposal)
{
    struct lengths *self = context;
    if (!has_work(self) || !is_ready(self))
        return false;
    *proposal = (struct proposal){.inputs = self->batch,
                                  .count = 1,
                                  .window = WHOLE_INPUT,
                                  .origin = &self->survey.input,
                                  .is_fast = true,
                                  .is_probe = self->survey.step != SURVEY_OVER};
    if (proposal->is_probe) {
        survey_make_probe(&self->survey, self->batch);
        self->fields[0].count = 0;
        return true;
    }
    proposal->count = MIN(1 + FAST_BATCH_BYTES / (1 + self->survey.input.count), LENGTHS_BATCH);
    for (size_t i = 0; i < proposal->count; i++)
        mutate(self, &self->batch[i], &self->fields[i]);
    self->mutants += proposal->count;
    return true;
}

static void observe_fast(void *context, const struct input *input, bool has_gained)
{
    struct lengths *self = context;
    const struct length_fields *fields = &self->fields[input - self->batch];
    if (!has_gained || !fields->count)
        return;
    input_copy(&self->survey.input, input);
    self->survey.fields = *fields;
    self->mutants /= 2;
}

static void observe_batch(void *context, const struct fast_batch *batch)
{
    struct lengths *self = context;
    if (self->survey.step != SURVEY_OVER)
        survey_hear(&self->survey, batch->hits.items, batch->runs.items[0].hit_count);
}

const struct stage stage_lengths = {
    .role = ROLE_FROM_SEED,
    .create = create,
    .destroy = destroy,
    .is_ready = is_ready,
    .begin = begin,
    .propose = propose,
    .observe_fast = observe_fast,
    .observe_batch = observe_batch,
};
