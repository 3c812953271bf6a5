/* The first campaign passes no null pointers, since most libraries would crash on each. They are
 * then tried one at a time, in the calls that it has found. */
#include "unit/lessons.h"

#include "base/map.h"
#include "store/finding.h"
#include "store/folder.h"
#include "unit/verdict.h"

enum { MOST_CONTEXTS = 24 };

/* What has been seen of a parameter. */
struct evidence {
    uint32_t calls, fills, nulls_tried, nulls_survived;
    bool is_kept, has_crashed;
};

struct study {
    struct lessons *lessons;
    struct rig *rig;
    struct evidence (*evidence)[UNIT_MOST_SLOTS]; /* For each function. */
    struct map branches;                          /* That any run has taken. */
    struct unit_sequence sequence;
};

static struct evidence *evidence_of(const struct study *study, const struct api_function *function)
{
    return study->evidence[function - study->lessons->api->functions.items];
}

static bool may_be_null(const struct api_function *function, const struct parameter *parameter)
{
    return parameter->type.depth && !parameter->forbids_null && !parameter->rule.is_given &&
           parameter->rule.role != ROLE_null && parameter->rule.role != ROLE_end &&
           function->origin != ORIGIN_HELPER &&
           (function->origin == ORIGIN_HEADER || parameter->rule.role == ROLE_callback);
}

void lessons_allow_nulls(struct api *api)
{
    ARRAY_EACH(function, api->functions)
        ARRAY_EACH(parameter, function->parameters)
            parameter->rule.is_nullable |= may_be_null(function, parameter);
}

/* A mark of null had no effect in the campaign, unless the user's rule allowed it. */
static void clear_nulls(struct study *study, byte_array *bytes)
{
    byte_array cleared = {0};
    unit_sequence_read(&study->sequence, bytes->items, bytes->count);
    for (size_t i = 0; i < study->sequence.count; i++)
        for (size_t j = 0; j < UNIT_MOST_SLOTS; j++)
            study->sequence.calls[i].fields[j].is_null = false;
    sequence_encode(&study->sequence, &cleared);
    ARRAY_ASSIGN(*bytes, cleared.items, cleared.count);
    ARRAY_FREE(cleared);
}

static bool takes_new_branch(struct study *study)
{
    const struct hit_list hits = rig_hits(study->rig);
    bool is_new = false;
    for (size_t i = 0; i < hits.count; i++)
        is_new |= map_add(&study->branches, hash_mix(hit_branch(hits.items[i]) + UINT64_C(1)));
    return is_new;
}

static void observe(struct study *study, const struct script *script)
{
    ARRAY_EACH(call, script->calls) {
        for (size_t i = 0; i < call->function->parameters.count; i++) {
            struct evidence *evidence = &evidence_of(study, call->function)[i];
            evidence->calls++;
            evidence->fills += script_fact(call, EVENT_makes, i) != NULL;
            evidence->is_kept |= script_fact(call, EVENT_keeps, i) != NULL;
        }
    }
}

/* Nulls */

static void keep_crash(struct study *study, byte_array *bytes, const struct api_function *function,
                       uint32_t parameter)
{
    struct lesson crash = {true, function, .parameter = api_slot(function, parameter)};
    verdict_reduce(study->rig, bytes);
    const struct script_call *last = script_last(&study->rig->script);
    if (study->rig->run.outcome != OUTCOME_CRASH || !last || last->function != function ||
        script_argument(last, parameter)->tag != TAG_NULL)
        return;
    SWAP(crash.script, study->rig->script);
    ARRAY_PUSH(study->lessons->crashes, crash);
}

/* `sequence` has the null in a call of `function`. */
static void try_null(struct study *study, const struct api_function *function, uint32_t parameter)
{
    struct evidence *evidence = &evidence_of(study, function)[parameter];
    struct rig *rig = study->rig;
    byte_array bytes = {0};
    sequence_encode(&study->sequence, &bytes);
    rig_run(rig, &bytes, RIG_QUICK);
    evidence->has_crashed = outcome_is_finding(rig->run.outcome);
    evidence->nulls_tried++;
    evidence->nulls_survived += rig->script.has_ended;
    if (evidence->has_crashed) {
        keep_crash(study, &bytes, function, parameter);
    } else if (rig_has_passed(rig) && takes_new_branch(study)) {
        sequences_add(&study->lessons->seeds, &study->sequence);
    }
    ARRAY_FREE(bytes);
}

static void try_nulls(struct study *study, size_t seed, const struct script *script,
                      uint32_t contexts)
{
    ARRAY_EACH(call, script->calls) {
        const struct api_function *function = call->function;
        for (uint32_t i = 0; call->position && i < function->parameters.count; i++) {
            const struct evidence *evidence = &evidence_of(study, function)[i];
            const byte_array *bytes = &study->lessons->seeds.items[seed].bytes;
            if (!may_be_null(function, &function->parameters.items[i]) || evidence->has_crashed ||
                evidence->nulls_tried >= contexts || !rig_has_time(study->rig))
                continue;
            unit_sequence_read(&study->sequence, bytes->items, bytes->count);
            study->sequence.calls[call->position - 1].fields[i].is_null = true;
            try_null(study, function, i);
        }
    }
}

/* No input calls a destructor with an object. */
static void try_destructors(struct study *study)
{
    ARRAY_EACH(function, study->lessons->api->functions) {
        for (uint32_t i = 0; function->purpose == PURPOSE_destroys && function->is_chosen &&
                             i < function->parameters.count;
             i++) {
            const struct parameter *parameter = &function->parameters.items[i];
            if (parameter->rule.role != ROLE_object || !may_be_null(function, parameter))
                continue;
            study->sequence.count = 1;
            study->sequence.calls[0] = (struct unit_call){.id = function->id};
            study->sequence.calls[0].fields[i].is_null = true;
            try_null(study, function, i);
        }
    }
}

/* Each parameter gets a first try before any gets many. */
static void study_tests(struct study *study)
{
    sequence_array *seeds = &study->lessons->seeds;
    const size_t count = seeds->count;
    struct script *scripts = memory_new(count + 1, sizeof *scripts);
    for (size_t i = 0; i < count; i++) {
        clear_nulls(study, &seeds->items[i].bytes);
        rig_run(study->rig, &seeds->items[i].bytes, RIG_QUICK);
        if (!study->rig->script.has_ended)
            continue;
        takes_new_branch(study);
        SWAP(scripts[i], study->rig->script);
        observe(study, &scripts[i]);
    }
    try_destructors(study);
    for (size_t i = 0; i < count; i++)
        try_nulls(study, i, &scripts[i], 1);
    for (size_t i = count; i-- > 0;) {
        try_nulls(study, i, &scripts[i], MOST_CONTEXTS);
        script_free(&scripts[i]);
    }
    free(scripts);
}

/* Rules */

/* These give the parameter whose rule they have changed, or NULL. */

static const struct parameter *learn_length(const struct verdict *verdict)
{
    const struct api_function *function = script_last(&verdict->script)->function;
    struct parameter *number = &function->parameters.items[verdict->number];
    struct rule *array = &function->parameters.items[verdict->array].rule;
    if (number->rule.is_given || array->is_given || number->rule.role != ROLE_number)
        return NULL;
    number->rule = (struct rule){ROLE_length, .partner = verdict->array};
    array->role = array->role == ROLE_string ? ROLE_buffer : array->role;
    return number;
}

static const struct parameter *learn_range(struct parameter *parameter, int64_t high)
{
    if (parameter->rule.role != ROLE_number || parameter->rule.is_given)
        return NULL;
    parameter->rule = (struct rule){ROLE_number, UNIT_NONE, true, .high = high};
    return parameter;
}

static void learn_from(struct lessons *lessons, struct verdict *verdict)
{
    struct lesson lesson = {.parameter = verdict->huge ? learn_range(verdict->huge, API_MOST_AMOUNT)
                                         : verdict->stray ? learn_range(verdict->stray, 0)
                                         : verdict->misuse && verdict->number != UNIT_NONE
                                             ? learn_length(verdict)
                                             : NULL};
    ARRAY_EACH(call, verdict->script.calls)
        ARRAY_EACH(parameter, call->function->parameters)
            lesson.function = parameter == lesson.parameter ? call->function : lesson.function;
    if (lesson.function) {
        SWAP(lesson.script, verdict->script);
        ARRAY_PUSH(lessons->crashes, lesson);
    }
}

/* All verdicts come first, since the harness has the rules as they were. */
static void study_findings(struct study *study, const char *out)
{
    json_t *findings = finding_list(out, STORE_FINDINGS);
    ARRAY(struct verdict) verdicts = {0};
    for (void *it = json_object_iter(findings); it; it = json_object_iter_next(findings, it)) {
        char *folder = folder_join(out, json_object_iter_key(it));
        struct sequence seed = {0};
        const struct verdict verdict =
            verdict_reach(study->rig, folder, json_object_iter_value(it));
        ARRAY_PUSH(verdicts, verdict);
        if (sequence_load(&seed, folder))
            ARRAY_PUSH(study->lessons->seeds, seed);
        free(folder);
    }
    ARRAY_EACH(verdict, verdicts) {
        learn_from(study->lessons, verdict);
        script_free(&verdict->script);
    }
    ARRAY_FREE(verdicts);
    json_decref(findings);
}

/* A struct that is never filled in is one to be read. */
static void conclude(const struct api_function *function, struct parameter *parameter,
                     const struct evidence *evidence)
{
    struct rule *rule = &parameter->rule;
    if (rule->is_given)
        return;
    rule->is_nullable = evidence->nulls_survived && !evidence->has_crashed;
    rule->is_kept |= evidence->is_kept && rule->partner == UNIT_NONE;
    if (rule->role == ROLE_fresh && evidence->calls && !evidence->fills &&
        parameter > function->parameters.items)
        rule->role = ROLE_object;
}

void lessons_learn(struct lessons *lessons, struct rig *rig, const char *out)
{
    struct study *study = memory_new(1, sizeof *study);
    char *tests = folder_join(out, STORE_TESTS);
    *study = (struct study){lessons, rig,
                            .evidence =
                                memory_new(lessons->api->functions.count, sizeof *study->evidence)};
    sequences_load(&lessons->seeds, tests);
    study_tests(study);
    study_findings(study, out);
    ARRAY_EACH(function, lessons->api->functions)
        for (size_t i = 0; !function->obstacle && i < function->parameters.count; i++)
            conclude(function, &function->parameters.items[i], &evidence_of(study, function)[i]);
    map_free(&study->branches);
    free(study->evidence);
    free(study);
    free(tests);
}

void lessons_free(struct lessons *lessons)
{
    sequences_free(&lessons->seeds);
    ARRAY_EACH(crash, lessons->crashes)
        script_free(&crash->script);
    ARRAY_FREE(lessons->crashes);
}
