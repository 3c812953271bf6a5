#include "search/survey.h"

#include "search/tuning.h"

/* The widest first, since each has the narrower ones in it. */
static const struct length_field forms[] = {
    {.size = 4, .is_big_endian = true},
    {.size = 4},
    {.size = 2, .is_big_endian = true},
    {.size = 2},
    {.size = 1},
};

/* What a length counts from: its own end, the end of a tag after it, itself, or the start. */
static const uint32_t tag_sizes[] = {0, 1, 2, 4};
enum { AT_FIELD = LENGTH(tag_sizes), AT_START, ORIGIN_COUNT };

static uint32_t length_of(const struct survey *survey)
{
    return (uint32_t)input_length(&survey->input, survey->fields.source);
}

/* The end of the innermost frame around the candidate. */
static uint32_t enclosing_end(const struct survey *survey)
{
    uint32_t end = length_of(survey);
    for (uint32_t i = 0; i < survey->fields.count; i++) {
        const struct length_field *field = &survey->fields.items[i];
        if (field->start && field->end > survey->position)
            end = MIN(end, field->end);
    }
    return end;
}

/* False if it is empty or does not fit. An offset points forward, to anywhere, and has two bytes.
 */
static bool find_field(const struct survey *survey, uint32_t origin, struct length_field *field)
{
    *field = forms[survey->form];
    field->at = survey->position;
    const uint32_t after = field->at + field->size;
    if (after > length_of(survey))
        return false;
    const uint64_t value =
        length_field_read(field, input_bytes(&survey->input, survey->fields.source));
    field->start = origin < AT_FIELD    ? after + tag_sizes[origin]
                   : origin == AT_FIELD ? field->at
                                        : 0;
    field->end = (uint32_t)(field->start + value);
    if (origin == AT_START)
        return field->size > 1 && value >= after && value <= length_of(survey);
    return value && field->end >= after && field->start + value <= enclosing_end(survey);
}

static bool find_origin(struct survey *survey, uint32_t first)
{
    struct length_field field;
    for (survey->origin = first; survey->origin < ORIGIN_COUNT; survey->origin++)
        if (find_field(survey, survey->origin, &field))
            return true;
    return false;
}

/* From the current candidate on. A long row of misses is content, whose rest is passed over. */
static void find_candidate(struct survey *survey)
{
    if (survey->misses >= SURVEY_MOST_MISSES) {
        survey->position = enclosing_end(survey);
        survey->form = survey->misses = 0;
    }
    survey->step = SURVEY_OVER;
    if (survey->probes >= SURVEY_MOST_PROBES || survey->fields.count == MAX_LENGTH_FIELDS)
        return;
    for (; survey->position < length_of(survey); survey->position++, survey->form = 0)
        for (; survey->form < LENGTH(forms); survey->form++)
            if (find_origin(survey, 0)) {
                survey->step = SURVEY_RAISED;
                return;
            }
}

void survey_begin(struct survey *survey, const struct input *input, const struct source *source)
{
    *survey = (struct survey){
        survey->input, {.source = source}, .step = SURVEY_ORIGINAL, .hits = survey->hits};
    input_copy(&survey->input, input);
}

/* A byte keeps its top bit, which in many formats says that the length goes on. */
static uint32_t room_of(const struct survey *survey, const struct length_field *field)
{
    const uint32_t room = survey->fields.source->capacity - length_of(survey);
    return field->size > 1 ? room : MIN(room, ~(field->end - field->start) & INT8_MAX);
}

/* A frame grows by its own content if it can, since a list of records then stays one. */
void survey_make_probe(const struct survey *survey, struct input *probe)
{
    static const uint8_t zeros[SURVEY_GROWTH];
    struct length_fields fields = survey->fields;
    struct length_field field;
    input_copy(probe, &survey->input);
    if (survey->step == SURVEY_ORIGINAL || !find_field(survey, survey->origin, &field))
        return;
    const uint32_t room = room_of(survey, &field), size = field.end - field.start;
    const bool repeats = survey->origin < AT_FIELD && size <= room;
    const uint32_t growth = repeats ? size : MIN(MAX(room, 1), SURVEY_GROWTH);
    if (survey->step == SURVEY_GROWN) {
        input_replace(probe, fields.source, field.end, 0,
                      repeats ? input_bytes(&survey->input, fields.source) + field.start : zeros,
                      growth);
        length_fields_follow(&fields, probe, (struct replacement){field.end, 0, growth, field.at});
    }
    field.end += growth;
    length_field_write(&field, probe, fields.source);
}

/* How many of the original's steps a run lacks. Hits are in the order of their branches. */
static uint32_t loss_of(const struct survey *survey, const branch_hit *hits, size_t count)
{
    const branch_hit *const end = hits + count;
    uint32_t loss = 0;
    ARRAY_EACH(original, survey->hits) {
        while (hits < end && hit_branch(*hits) < hit_branch(*original))
            hits++;
        const uint32_t steps =
            hits < end && hit_branch(*hits) == hit_branch(*original) ? hit_count(*hits) : 0;
        loss += hit_count(*original) - MIN(steps, hit_count(*original));
    }
    return loss;
}

static void end_candidate(struct survey *survey)
{
    if (survey->best.size) {
        survey->fields.items[survey->fields.count++] = survey->best;
        survey->position += survey->best.size;
        survey->best.size = 0;
        survey->form = survey->misses = 0;
    } else {
        survey->form++;
        survey->misses++;
    }
    find_candidate(survey);
}

void survey_hear(struct survey *survey, const branch_hit *hits, size_t count)
{
    survey->probes++;
    if (survey->step == SURVEY_ORIGINAL) {
        ARRAY_ASSIGN(survey->hits, hits, count);
        find_candidate(survey);
        return;
    }
    const uint32_t loss = loss_of(survey, hits, count);
    if (survey->step == SURVEY_RAISED) {
        survey->step = SURVEY_GROWN;
        survey->least_loss = (uint32_t)(loss * SURVEY_LOSS_LEFT);
        if (loss < SURVEY_LEAST_LOSS)
            end_candidate(survey);
        return;
    }
    if (loss < survey->least_loss) {
        survey->least_loss = loss;
        find_field(survey, survey->origin, &survey->best);
    }
    if (!survey->least_loss || !find_origin(survey, survey->origin + 1))
        end_candidate(survey);
}

void survey_free(struct survey *survey)
{
    ARRAY_FREE(survey->input);
    ARRAY_FREE(survey->hits);
}
