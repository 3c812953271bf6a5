#include "unit/account.h"

#include "store/finding.h"
#include "store/folder.h"
#include "unit/verdict.h"

#define NULLS "null-arguments"
#define NARROWED "narrowed-arguments"

static bool write_lesson(const struct library *library, const struct lesson *lesson,
                         const char *out, struct error *err)
{
    const char *function = lesson->function->name, *name = lesson->parameter->name;
    char *folder = folder_join(out, lesson->is_null ? NULLS : NARROWED),
         *file = memory_format("%s-%s.c", function, name),
         *what = memory_format("A failure, since %s is given %s for %s.", function,
                               lesson->is_null ? "a null pointer" : "this number", name);
    const bool ok = folder_make(folder, err) &&
                    source_write_finding(library, &lesson->script, what, folder, file, err);
    free(what);
    free(file);
    free(folder);
    return ok;
}

bool account_keep_lessons(const struct library *library, const struct lessons *lessons,
                          const char *out, struct error *err)
{
    char *folder = folder_join(out, ACCOUNT_SEEDS);
    bool ok = sequences_save(&lessons->seeds, folder, err);
    ARRAY_EACH(crash, lessons->crashes)
        ok = ok && write_lesson(library, crash, out, err);
    free(folder);
    return ok;
}

static json_t *lessons_json(const char *out, const char *kind)
{
    char *folder = folder_join(out, kind);
    string_array names = {0};
    struct error absent;
    json_t *list = json_array();
    folder_list(folder, &names, &absent);
    ARRAY_EACH(name, names) {
        const char *dash = strrchr(*name, '-');
        char *path = folder_join(folder, *name);
        if (dash)
            json_array_append_new(list,
                                  json_pack("{ss% ss% so}", "function", *name,
                                            (size_t)(dash - *name), "parameter", dash + 1,
                                            strcspn(dash + 1, "."), "source", json_text(path)));
        free(path);
    }
    strings_free(&names);
    free(folder);
    return list;
}

/* Findings */

static char *headline_of(const json_t *finding)
{
    const char *function = json_text_at(finding, "function"),
               *detail = json_text_at(finding, "detail");
    return memory_format("%s at %s in %s: %s", json_text_at(finding, "heading"),
                         json_text_at(finding, "location"), function ? function : "?",
                         detail ? detail : "");
}

static bool write_programs(const struct library *library, const struct verdict *verdict,
                           const json_t *finding, const char *folder, const char *out,
                           struct error *err)
{
    const struct script_call *call = verdict->null_call;
    char *what = headline_of(finding);
    const bool ok =
        source_write_finding(library, &verdict->script, what, folder, FINDING_SOURCE, err) &&
        (!call || write_lesson(library,
                               &(struct lesson){true, call->function,
                                                api_slot(call->function, verdict->null_parameter),
                                                verdict->script},
                               out, err));
    free(what);
    return ok;
}

/* One that an earlier sitting has judged keeps its program, unless the rules now forbid that. */
static bool judge(struct rig *rig, struct verifier *verifier, const char *out, const char *name,
                  json_t *finding, struct error *err)
{
    char *folder = folder_join(out, name);
    char *source = folder_join(folder, FINDING_SOURCE), *path = folder_join(folder, FINDING_FILE);
    struct verdict verdict = verdict_reach(rig, folder, finding);
    const bool is_known = json_object_get(finding, FINDING_REPEATS);
    const char *excuse = is_known ? verdict.passes ? "the rules no longer allow these calls" : NULL
                         : verdict.null_call ? FINDING_NULL_EXCUSE
                                             : verdict.misuse;
    bool ok = !rig->is_broken &&
              (is_known || write_programs(verifier->library, &verdict, finding, folder, out, err));
    if (excuse)
        json_object_set_new(finding, FINDING_EXCUSE, json_string(excuse));
    else if (ok && !is_known)
        json_object_set_new(finding, FINDING_REPEATS,
                            json_boolean(verifier_sees_failure(verifier, source)));
    ok = ok && json_write(path, finding, err);
    script_free(&verdict.script);
    free(path);
    free(source);
    free(folder);
    return ok;
}

bool account_judge_findings(struct rig *rig, struct verifier *verifier, const char *out,
                            json_t *report, struct error *err)
{
    json_t *findings = finding_list(out, STORE_FINDINGS);
    bool ok = true;
    for (void *it = json_object_iter(findings); ok && it;
         it = json_object_iter_next(findings, it)) {
        json_t *finding = json_object_iter_value(it);
        if (!json_object_get(finding, FINDING_EXCUSE))
            ok = judge(rig, verifier, out, json_object_iter_key(it), finding, err);
    }
    json_object_update_new(json_object_get(report, "unit"),
                           json_pack("{so so}", "null_arguments", lessons_json(out, NULLS),
                                     "narrowed_arguments", lessons_json(out, NARROWED)));
    json_decref(findings);
    return ok;
}

/* The tests */

static json_t *path_json(const char *out, const char *name)
{
    char *path = folder_join(out, name);
    json_t *json = json_text(path);
    free(path);
    return json;
}

static void add_strings(json_t *list, const string_array *strings)
{
    ARRAY_EACH(string, *strings)
        json_array_append_new(list, json_text(*string));
}

static bool is_called(const struct api_function *function, const test_array *tests)
{
    ARRAY_EACH(test, *tests)
        ARRAY_EACH(call, test->script.calls)
            if (call->function == function && !test->is_dropped)
                return true;
    return false;
}

static json_t *left_out_json(const struct api *api, const test_array *tests)
{
    json_t *list = json_array();
    ARRAY_EACH(function, api->functions)
        if (function->is_target && !is_called(function, tests))
            json_array_append_new(
                list,
                json_pack("{ss so}", "function", function->name, "why",
                          json_text(function->why_not ? function->why_not
                                                      : "no call of it was found that ends well")));
    return list;
}

static json_t *account_json(const struct rig *rig, const struct verifier *verifier,
                            const test_array *tests, const char *out)
{
    size_t kept = 0, varying = 0, functions = 0;
    ARRAY_EACH(test, *tests) {
        kept += !test->is_dropped;
        ARRAY_EACH(call, test->script.calls)
            ARRAY_EACH(fact, call->facts)
                varying += fact->is_dropped && !test->is_dropped;
    }
    ARRAY_EACH(function, rig->api->functions)
        functions += function->is_target;
    json_t *gaps = json_array();
    add_strings(gaps, &verifier->library->complaints);
    add_strings(gaps, &verifier->gaps);
    // clang-format off
    return json_pack("{so so so so so so so so so so}",
        "file", path_json(out, SOURCE_TESTS),
        "rules", path_json(out, ACCOUNT_RULES),
        "harness", path_json(out, ACCOUNT_HARNESS),
        "tests", json_count(kept),
        "branches_covered", json_count(shortlist_count_branches(tests, rig->program.branch_count)),
        "dropped_tests", json_count(tests->count - kept),
        "dropped_assertions", json_count(varying),
        "functions", json_count(functions),
        "left_out", left_out_json(rig->api, tests),
        "gaps", gaps);
    // clang-format on
}

bool account_write_tests(struct rig *rig, struct verifier *verifier, const char *out,
                         json_t *report, struct error *err)
{
    char *folder = folder_join(out, STORE_TESTS), *seeds = folder_join(out, ACCOUNT_SEEDS);
    sequence_array sequences = {0};
    test_array tests = {0};
    sequences_load(&sequences, seeds); /* A function with no branch has no test. */
    sequences_load(&sequences, folder);
    free(seeds);
    shortlist_make(&tests, rig, &sequences);
    const bool ok = !rig->is_broken && verifier_write_tests(verifier, &tests, out, err);
    json_object_set_new(report, "unit", account_json(rig, verifier, &tests, out));
    shortlist_free(&tests);
    sequences_free(&sequences);
    free(folder);
    return ok;
}
