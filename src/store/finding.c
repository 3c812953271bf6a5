/* Writes a diagnosis out, as docs/findings.md describes. What is not known is null. */
#include "store/finding.h"

#include "store/test.h"
#include "triage/fault.h"

static const char *const reasons[] = {
    [CONFIRMATION_PENDING] = "it could not be run again in time",
    [CONFIRMATION_FAILED] = "it ended well when it was run again",
};

char *finding_signal_name(int32_t signal)
{
    return fault_signal_name(signal);
}

static json_t *known_text(const char *text)
{
    return json_text(*text ? text : NULL);
}

static json_t *taken_text(char *text)
{
    json_t *json = json_text(text);
    free(text);
    return json;
}

static json_t *location_json(const struct frame *frame)
{
    return taken_text(frame->line ? memory_format("%s:%u", frame->file, frame->line) : NULL);
}

static json_t *stack_json(const struct diagnosis *diagnosis)
{
    json_t *stack = json_array();
    for (uint32_t i = 0; i < diagnosis->frame_count; i++) {
        const struct frame *frame = &diagnosis->frames[i];
        json_array_append_new(
            stack, json_pack("{so so so}", "function", known_text(frame->function), "location",
                             location_json(frame), "module", known_text(frame->module)));
    }
    return stack;
}

static json_t *object_json(const struct misused_object *object)
{
    const char *access = !object->access_size ? NULL : object->is_written ? "write" : "read";
    // clang-format off
    return json_pack("{so so sI so so so so so}",
        "name", json_text(object->name),
        "size", json_count(object->size),
        "offset", (json_int_t)object->offset,
        "access", json_text(access),
        "access_size", access ? json_count(object->access_size) : json_null(),
        "allocated", location_json(&object->allocated),
        "allocated_in", known_text(object->allocated.function),
        "freed", location_json(&object->freed));
    // clang-format on
}

static json_t *with_confirmation(json_t *json, enum confirmation confirmation)
{
    json_object_set_new(json, "confirmed", json_boolean(confirmation == CONFIRMATION_GIVEN));
    json_object_set_new(json, "examined", json_boolean(confirmation != CONFIRMATION_PENDING));
    if (confirmation != CONFIRMATION_GIVEN)
        json_object_set_new(json, "detail", json_string(reasons[confirmation]));
    return json;
}

static json_t *lines_json(const char *text)
{
    json_t *lines = json_array();
    for (size_t length; *text; text += length + (text[length] != 0)) {
        length = strcspn(text, "\n");
        json_array_append_new(lines, json_stringn(text, length));
    }
    return lines;
}

static void add_comparison(json_t *json, const struct diagnosis *diagnosis)
{
    if (diagnosis->age != AGE_UNKNOWN)
        json_object_set_new(json, FINDING_NEW, json_boolean(diagnosis->age != AGE_OLD));
    if (*diagnosis->doubt)
        json_object_set_new(json, FINDING_DOUBT, json_text(diagnosis->doubt));
    if (*diagnosis->sides[0])
        json_object_set_new(json, "sides",
                            json_pack("{so so}", "old", lines_json(diagnosis->sides[0]), "new",
                                      lines_json(diagnosis->sides[1])));
}

static json_t *failed_calls_json(const struct diagnosis *diagnosis)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < MIN(diagnosis->failed_call_count, MOST_FAILED_CALLS); i++) {
        const struct failed_call_place *call = &diagnosis->failed_calls[i];
        json_t *callers = json_array();
        for (size_t depth = 1; depth < FAILED_CALL_DEPTH && *call->locations[depth]; depth++)
            json_array_append_new(callers, json_text(call->locations[depth]));
        json_array_append_new(
            list, json_pack("{ss so ss so}", "function", call->function, "location",
                            json_text(*call->locations[0] ? call->locations[0] : FINDING_UNKNOWN),
                            "error", call->error, "callers", callers));
    }
    return list;
}

static json_t *variables_json(const struct diagnosis *diagnosis)
{
    json_t *list = json_array();
    char *text = memory_format("%s", diagnosis->variables), *rest = text;
    for (char *line; (line = strsep(&rest, "\n")) && *line;) {
        const char *name = strsep(&line, "\t"), *type = strsep(&line, "\t");
        json_array_append_new(list, json_pack("{so so so}", "name", json_text(name), "type",
                                              known_text(type), "value", json_text(line)));
    }
    free(text);
    return list;
}

static void add_choices(json_t *json, const struct diagnosis *diagnosis)
{
    if (diagnosis->failed_call_count)
        json_object_update_new(json, json_pack("{so so}", FINDING_FAILED_CALLS,
                                               failed_calls_json(diagnosis), FINDING_FAILED_COUNT,
                                               json_count(diagnosis->failed_call_count)));
    if (*diagnosis->variables)
        json_object_set_new(json, FINDING_VARIABLES, variables_json(diagnosis));
}

json_t *finding_json(const struct finding *finding)
{
    const struct diagnosis *diagnosis = &finding->diagnosis;
    const struct frame *culprit = &diagnosis->culprit;
    // clang-format off
    json_t *json = json_pack("{si ss so so so so so so sb so}",
        "format", FINDING_FORMAT,
        "kind", outcome_name(diagnosis->outcome),
        "location", culprit->line ? location_json(culprit) : json_string(FINDING_UNKNOWN),
        "function", known_text(culprit->function),
        "signal", taken_text(diagnosis->signal ? finding_signal_name(diagnosis->signal) : NULL),
        "heading", json_text(diagnosis->heading),
        "detail", json_text(diagnosis->detail),
        "fingerprint", known_text(diagnosis->fingerprint),
        "minimised", diagnosis->is_minimal,
        "stack", stack_json(diagnosis));
    // clang-format on
    if (diagnosis->needs_optimiser)
        json_object_set_new(json, FINDING_OPTIMISED, json_true());
    if (diagnosis->is_in_child)
        json_object_set_new(json, FINDING_IN_CHILD, json_true());
    if (*diagnosis->object.name)
        json_object_set_new(json, FINDING_OBJECT, object_json(&diagnosis->object));
    if (*diagnosis->rests_on)
        json_object_set_new(json, FINDING_RESTS_ON, json_text(diagnosis->rests_on));
    add_comparison(json, diagnosis);
    add_choices(json, diagnosis);
    return with_confirmation(json, finding->confirmation);
}

bool finding_write(const struct finding *finding, const char *folder, struct error *err)
{
    const char *report = finding->diagnosis.report;
    json_t *json = finding_json(finding);
    char *path = folder_join(folder, FINDING_FILE);
    char *report_path = folder_join(folder, FINDING_REPORT);
    const bool ok = json_write(path, json, err) &&
                    (!*report || file_write(report_path, report, strlen(report), err));
    free(report_path);
    free(path);
    json_decref(json);
    return ok;
}

json_t *finding_load(const char *folder)
{
    char *path = folder_join(folder, FINDING_FILE);
    byte_array text = {0};
    json_t *json =
        file_read_regular(path, &text) ? json_loads((const char *)text.items, 0, NULL) : NULL;
    const char *kind = json_text_at(json, "kind"), *signal = json_text_at(json, "signal");
    ARRAY_FREE(text);
    free(path);
    if (!kind) {
        json_decref(json);
        return NULL;
    }
    json_object_update_missing_new(
        json,
        with_confirmation(json_pack("{ss sn}", "heading", signal ? signal : kind, "fingerprint"),
                          CONFIRMATION_GIVEN));
    return json;
}

/* The first release wrote nothing beside an unconfirmed input. */
static json_t *load_or_assume(const char *folder)
{
    json_t *json = finding_load(folder);
    if (json)
        return json;
    json = json_pack("{si ss ss ss s[]}", "format", FINDING_FORMAT, "kind", FINDING_UNKNOWN,
                     "location", FINDING_UNKNOWN, "heading", "crash or hang", "stack");
    return with_confirmation(json, CONFIRMATION_PENDING);
}

bool finding_mark_unrepeated(const char *out, const char *name, struct error *err)
{
    char *folder = folder_join(out, name), *path = folder_join(folder, FINDING_FILE);
    json_t *json = with_confirmation(load_or_assume(folder), CONFIRMATION_FAILED);
    const bool ok = json_write(path, json, err);
    json_decref(json);
    free(path);
    free(folder);
    return ok;
}

json_t *finding_list(const char *out, const char *folder)
{
    json_t *list = json_object();
    char *parent = folder_join(out, folder);
    string_array names = {0};
    struct error absent;
    folder_list(parent, &names, &absent);
    ARRAY_EACH(entry, names) {
        char *name = folder_join(folder, *entry), *path = folder_join(out, name);
        if (test_exists(path))
            json_object_set_new(list, name, load_or_assume(path));
        free(path);
        free(name);
    }
    strings_free(&names);
    free(parent);
    return list;
}

json_t *finding_brief(const json_t *finding, const char *path)
{
    static const char *const keys[] = {"kind",   "location",    "function",  "signal",  "heading",
                                       "detail", "fingerprint", "confirmed", "examined"};
    json_t *brief = json_pack("{so}", "test", json_text(path));
    for (size_t i = 0; i < LENGTH(keys); i++) {
        json_t *value = json_object_get(finding, keys[i]);
        json_object_set(brief, keys[i], value ? value : json_null());
    }
    return brief;
}

bool finding_is(const json_t *finding, enum outcome kind)
{
    const char *name = json_text_at(finding, "kind");
    return name && strcmp(name, outcome_name(kind)) == 0;
}

bool finding_may_be_harmless(const json_t *finding)
{
    return finding_is(finding, OUTCOME_HANG) || finding_is(finding, OUTCOME_LEAK) ||
           finding_is(finding, OUTCOME_DIFFERENCE);
}

bool finding_fails_campaign(const json_t *finding)
{
    return json_flag_at(finding, "confirmed") ||
           (!json_flag_at(finding, "examined") && !finding_may_be_harmless(finding));
}
