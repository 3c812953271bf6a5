#include "unit/account.h"

#include "store/finding.h"
#include "store/folder.h"
#include "unit/plan.h"
#include "unit/verdict.h"

#define NULLS "null-arguments"

static bool write_null_crash(const struct library *library, const struct script *script,
                             const struct script_call *call, uint32_t parameter, const char *out,
                             struct error *err)
{
    const char *function = call->function->name, *name = api_slot(call->function, parameter)->name;
    char *folder = folder_join(out, NULLS), *file = memory_format("%s-%s.c", function, name),
         *what = memory_format("A crash, since %s is given a null pointer for %s.", function, name);
    const bool ok =
        folder_make(folder, err) && source_write_finding(library, script, what, folder, file, err);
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
        ok = ok && write_null_crash(library, &crash->script, script_last(&crash->script),
                                    crash->parameter, out, err);
    free(folder);
    return ok;
}

static json_t *null_arguments_json(const char *out)
{
    char *folder = folder_join(out, NULLS);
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

static bool judge(struct rig *rig, struct verifier *verifier, const char *out, const char *name,
                  json_t *finding, struct error *err)
{
    char *folder = folder_join(out, name), *what = headline_of(finding);
    char *source = folder_join(folder, FINDING_SOURCE), *path = folder_join(folder, FINDING_FILE);
    struct verdict verdict = verdict_reach(rig, folder, finding);
    const struct script_call *call = verdict.null_call;
    bool ok = !rig->is_broken &&
              source_write_finding(verifier->library, &verdict.script, what, folder, FINDING_SOURCE,
                                   err) &&
              (!call || write_null_crash(verifier->library, &verdict.script, call,
                                         verdict.null_parameter, out, err));
    if (call || verdict.misuse)
        json_object_set_new(finding, FINDING_EXCUSE,
                            json_string(call ? FINDING_NULL_EXCUSE : verdict.misuse));
    else if (ok)
        json_object_set_new(finding, FINDING_REPEATS,
                            json_boolean(verifier_sees_failure(verifier, source)));
    ok = ok && json_write(path, finding, err);
    script_free(&verdict.script);
    free(path);
    free(source);
    free(what);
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
        if (!json_object_get(finding, FINDING_EXCUSE) && !json_object_get(finding, FINDING_REPEATS))
            ok = judge(rig, verifier, out, json_object_iter_key(it), finding, err);
    }
    json_object_set_new(json_object_get(report, "unit"), "null_arguments",
                        null_arguments_json(out));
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
        "left_out", plan_left_out(rig->api),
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
