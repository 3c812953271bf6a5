/* The driver avoids what it can see coming. The rest is told from the reduced script, and from the
 * stacks of the sanitizer's report, in which a frame of calls.c names the call. */
#include "unit/verdict.h"

#include "driver/objects.h"
#include "store/finding.h"
#include "store/folder.h"
#include "unit/names.h"
#include "unit/reduce.h"

#include <ctype.h>

#define CALLER "unit_call_"

enum { HUGE_NUMBER = 1 << 16 };

struct symptom {
    struct fast_run run;
    const struct api_function *function;
    bool leaks;
};

static struct symptom symptom_of(const struct rig *rig)
{
    const struct script_call *last = script_last(&rig->script);
    const bool has_ended = rig->script.has_ended;
    return (struct symptom){rig->run, last && !has_ended ? last->function : NULL,
                            rig->script.leaks};
}

static bool fails_alike(const struct rig *rig, const void *context)
{
    const struct symptom *wanted = context, now = symptom_of(rig);
    return now.run.outcome == wanted->run.outcome && now.run.fault_site == wanted->run.fault_site &&
           now.function == wanted->function && now.leaks == wanted->leaks && !now.run.wants_no_test;
}

/* To wait out a limit for each attempt would take too long. */
void verdict_reduce(struct rig *rig, byte_array *bytes)
{
    byte_array smaller = {0};
    ARRAY_ASSIGN(smaller, bytes->items, bytes->count);
    rig_run(rig, bytes, RIG_CLEAN);
    const struct symptom clean = symptom_of(rig);
    if (clean.run.limit == LIMIT_NONE && rig_has_time(rig)) {
        rig_run(rig, bytes, RIG_QUICK);
        const struct symptom quick = symptom_of(rig);
        reduce(rig, RIG_QUICK, &smaller, fails_alike, &quick);
        rig_run(rig, &smaller, RIG_CLEAN);
        if (fails_alike(rig, &clean))
            SWAP(*bytes, smaller);
        else
            rig_run(rig, bytes, RIG_CLEAN);
    }
    ARRAY_FREE(smaller);
}

/* The script */

static void find_null(struct verdict *verdict)
{
    ARRAY_EACH(call, verdict->script.calls) {
        for (uint32_t i = 0; i < call->function->parameters.count; i++) {
            if (script_argument(call, i)->tag == TAG_NULL &&
                call->function->parameters.items[i].rule.role != ROLE_null) {
                verdict->null_call = call;
                verdict->null_parameter = i;
            }
        }
    }
}

static bool relates_objects(const struct script *script)
{
    ARRAY_EACH(call, script->calls) {
        size_t count = 0;
        ARRAY_EACH(fact, call->facts)
            count += fact->tag == TAG_OBJECT && api_slot(call->function, fact->first)->type.record;
        if (count > 1)
            return true;
    }
    return false;
}

/* An object that has been given to two calls, or was got from another and then given to one. */
static bool shares_object(const struct script *script)
{
    uint32_t known = 0;
    ARRAY_EACH(call, script->calls) {
        bool takes_object = false;
        ARRAY_EACH(fact, call->facts) {
            const uint32_t bit = fact->tag == TAG_OBJECT ? unit_bit((int32_t)fact->integer) : 0;
            const bool is_given = fact->event == EVENT_takes && fact->first;
            if (bit && ((is_given && known & bit) ||
                        api_slot(call->function, fact->first)->rule.is_shared))
                return true;
            known |= is_given || (fact->event == EVENT_makes && takes_object) ? bit : 0;
            takes_object |= bit && fact->event == EVENT_takes;
        }
    }
    return false;
}

static size_t count_destructions(const struct script *script)
{
    size_t count = 0;
    ARRAY_EACH(call, script->calls)
        count += call->function->purpose == PURPOSE_destroys;
    return count;
}

/* The library only passes on what goes with a callback. */
static bool is_given_unknown(const struct api_function *function)
{
    bool has_callback = false, has_data = false, has_other = false;
    ARRAY_EACH(parameter, function->parameters) {
        const bool is_null = parameter->rule.role == ROLE_null;
        has_callback |= parameter->rule.role == ROLE_callback;
        has_data |= is_null && parameter->type.base == BASE_void;
        has_other |= is_null && parameter->type.base != BASE_void;
    }
    return function->origin == ORIGIN_HEADER && (has_other || (has_data && !has_callback));
}

static bool leaves_pointer(const struct api *api, const struct api_function *function)
{
    int32_t left = 0;
    if (function->origin != ORIGIN_FILLER)
        return false;
    ARRAY_EACH(member, api->records.items[function->parameters.items->type.record].members)
        left += member->type.depth || member->type.base == BASE_record;
    for (size_t i = 1; i < function->parameters.count; i++)
        left -= function->parameters.items[i].type.depth > 0;
    return left > 0;
}

/* NULL unless a pointer could only be given as null. */
static const char *misuse_of_null(const struct api *api, const struct script *script)
{
    ARRAY_EACH(call, script->calls) {
        if (is_given_unknown(call->function))
            return "a parameter whose meaning is not known was given a null pointer";
        if (leaves_pointer(api, call->function))
            return "a struct may need more than was filled in";
    }
    return NULL;
}

static struct parameter *find_huge_number(const struct script *script)
{
    struct parameter *found = NULL;
    ARRAY_EACH(call, script->calls)
        ARRAY_EACH(fact, call->facts)
            if (fact->event == EVENT_takes && fact->tag == TAG_INTEGER &&
                (uint64_t)fact->integer > HUGE_NUMBER &&
                !api_slot(call->function, fact->first)->rule.is_given)
                found = api_slot(call->function, fact->first);
    return found;
}

/* It is the length of what the caller should have put into an object. */
static struct parameter *find_stray_length(const struct script *script)
{
    struct parameter *found = NULL;
    ARRAY_EACH(call, script->calls) {
        for (size_t i = 1; i < call->function->parameters.count; i++) {
            struct parameter *parameter = api_slot(call->function, i);
            if (parameter[-1].rule.role == ROLE_object && parameter->rule.role == ROLE_number &&
                !parameter->rule.is_given && script_argument(call, i)->integer &&
                !call->function->result.type.depth && name_ends_in(parameter->name, "len length"))
                found = parameter;
        }
    }
    return found;
}

/* True if some array has no length. One that a number exceeds is noted. */
static bool find_unmeasured(struct verdict *verdict)
{
    const struct script_call *call = script_last(&verdict->script);
    const parameter_array *parameters = &call->function->parameters;
    bool is_unmeasured = false;
    for (int32_t i = 0; (size_t)i < parameters->count; i++) {
        const enum unit_role role = parameters->items[i].rule.role;
        const int32_t length = api_length_of(call->function, (size_t)i);
        /* A length that is passed by its address may only be a result. */
        is_unmeasured |= length != UNIT_NONE && !parameters->items[i].type.is_const &&
                         parameters->items[length].rule.role == ROLE_length &&
                         parameters->items[length].type.depth;
        if (role < ROLE_string || role == ROLE_path || role == ROLE_object || length != UNIT_NONE ||
            parameters->items[i].type.extent)
            continue;
        is_unmeasured |= role != ROLE_string && role != ROLE_fresh && role != ROLE_callback;
        for (int32_t j = (int32_t)parameters->count; role <= ROLE_strings && j-- > 0;) {
            const struct fact *number = script_argument(call, (size_t)j);
            if (parameters->items[j].rule.role == ROLE_number && number->tag == TAG_INTEGER &&
                (uint64_t)number->integer > script_argument(call, (size_t)i)->bytes.count + 1 &&
                (verdict->number == UNIT_NONE || j > i)) {
                verdict->number = j;
                verdict->array = i;
            }
        }
    }
    return is_unmeasured || verdict->number != UNIT_NONE;
}

/* The library may have kept an array that an earlier call has given it. */
static bool has_padded_array(const struct script *script, size_t size)
{
    ARRAY_EACH(call, script->calls) {
        for (size_t i = 0; i < call->function->parameters.count; i++) {
            const struct parameter *array = api_slot(call->function, i);
            const size_t element = MAX(array->type.size, 1),
                         count = script_argument(call, i)->bytes.count / element;
            const size_t length =
                array->rule.role == ROLE_room ? UNIT_ROOM : unit_buffer_length(count, 0, false);
            if ((array->rule.role == ROLE_room || array->rule.role == ROLE_buffer) &&
                !array->type.extent && api_length_of(call->function, i) == UNIT_NONE &&
                element * length == size)
                return true;
        }
    }
    return false;
}

/* The report */

/* Of the block that was overrun; 0 if there is none. */
static size_t size_in(const char *report)
{
    const char *digits = strstr(report, "-byte region");
    while (digits && digits > report && isdigit((uint8_t)digits[-1]))
        digits--;
    return digits ? strtoul(digits, NULL, 10) : 0;
}

/* The call in the stack that follows `heading`. It is empty for the driver itself, and NULL if
 * there is no such stack. The caller frees it. */
static char *caller_in(const char *report, const char *heading)
{
    const char *stack = strstr(report, heading);
    if (!stack)
        return NULL;
    const char *end = strstr(stack, "\n\n"), *frame = strstr(stack, CALLER);
    return memory_format("%.*s", frame && (!end || frame < end) ? (int)strcspn(frame, " \n") : 0,
                         frame ? frame : "");
}

static const char *misuse_of_memory(struct verdict *verdict, const char *report)
{
    char *user = caller_in(report, "#0 "), *freer = caller_in(report, "freed by thread"),
         *allocator = caller_in(report, "allocated by thread");
    const bool is_ours = allocator && !*allocator && strstr(report, "unit_arguments_make");
    const char *misuse = NULL;
    if (freer && user && (strcmp(freer, user) != 0 || count_destructions(&verdict->script) > 1) &&
        shares_object(&verdict->script))
        misuse = "an object was used after an earlier call had freed a part that it shares";
    else if (!freer && is_ours &&
             (find_unmeasured(verdict) || has_padded_array(&verdict->script, size_in(report))))
        misuse = "it overruns an argument whose length no rule gives";
    free(user);
    free(freer);
    free(allocator);
    return misuse;
}

static const char *misuse_of(struct verdict *verdict, const struct api *api, const json_t *finding,
                             const char *report)
{
    const struct script *script = &verdict->script;
    const char *detail = json_text_at(finding, "detail");
    detail = detail ? detail : "";
    if (strstr(detail, "the harness exits"))
        return "the library ends the program, as it may mean to";
    if (strstr(detail, "null pointer") && misuse_of_null(api, script))
        return misuse_of_null(api, script);
    const bool meets_limit =
        finding_is(finding, OUTCOME_HANG) || finding_is(finding, OUTCOME_MEMORY);
    if (meets_limit && (verdict->huge = find_huge_number(script)))
        return "a huge number asks for that much work or memory";
    const char *culprit = json_text_at(finding, "function");
    if (strstr(detail, "signed integer overflow") && culprit &&
        strcmp(culprit, script_last(script)->function->name) == 0 &&
        (verdict->huge = find_huge_number(script)))
        return "a number is so extreme that the function's own arithmetic overflows";
    const bool leaks_circle = strstr(report, "Indirect leak") && !strstr(report, "Direct leak");
    if ((meets_limit || leaks_circle || strstr(detail, "stack overflow") ||
         strstr(report, "stack-overflow")) &&
        relates_objects(script))
        return "objects may have been linked in a circle";
    const char *misuse = misuse_of_memory(verdict, report);
    if (!misuse && finding_is(finding, OUTCOME_CRASH) &&
        (verdict->stray = find_stray_length(script)))
        return "a length was given that goes with no argument";
    return misuse;
}

struct verdict verdict_reach(struct rig *rig, const char *folder, const json_t *finding)
{
    struct verdict verdict = {.number = UNIT_NONE, .array = UNIT_NONE};
    struct sequence sequence = {0};
    byte_array report = {0};
    char *path = folder_join(folder, FINDING_REPORT);
    if (sequence_load(&sequence, folder)) {
        rig->failures = sequence.failures;
        verdict_reduce(rig, &sequence.bytes);
        verdict.passes = !outcome_is_finding(rig->run.outcome) && !rig->script.leaks;
        SWAP(verdict.script, rig->script);
    }
    if (!finding_is(finding, OUTCOME_LEAK))
        find_null(&verdict);
    if (!verdict.null_call && verdict.script.calls.count)
        verdict.misuse = misuse_of(&verdict, rig->api, finding,
                                   file_read_regular(path, &report) ? (char *)report.items : "");
    free(path);
    ARRAY_FREE(report);
    ARRAY_FREE(sequence.bytes);
    return verdict;
}
