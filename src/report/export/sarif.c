/* The findings as a SARIF 2.1.0 log. Paths below the current folder are relative to it, which is
 * what code scanning services want when that is the root of a repository. */
#include "report/export/job.h"
#include "report/memstream.h"

#include "store/finding.h"

#include <ctype.h>

#define BASE_ID "SRCROOT"
#define SCHEMA \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

#define HELP                                                                                     \
    "The message names a folder with the input. `pathsmith show FOLDER` prints that and the "    \
    "stack, and `pathsmith replay FOLDER` runs it again; with --gdb, in a debugger. Once it is " \
    "mended, `pathsmith run -i OUT -o NEW` with the same options says so."

static const struct rule {
    const char *kind, *brief, *full;
} rules[] = {
    {"crash", "An input makes the program crash.",
     "On this input the program meets a fatal signal, fails an assertion, draws a sanitizer's "
     "report, misuses memory, or breaks the contract of a libFuzzer harness."},
    {"hang", "An input keeps the program running past its limit.",
     "On this input the program takes more branches than --hang-branches allows, or more time than "
     "--timeout."},
    {"memory", "An input makes the program exhaust its memory, processes or disk.",
     "On this input the program asks for more memory than --memory allows, or goes over the limits "
     "on processes, threads or files."},
    {"leak", "An input makes the program lose a block of memory.",
     "On this input the program ends with a block that nothing points to, as LeakSanitizer "
     "confirms."},
    {"difference", "An input makes the program behave otherwise than before the change.",
     "On this input the program's exit status or output is not that of the build that --against "
     "names. That may be just what the change is for."},
    {FINDING_UNKNOWN, "An input went wrong, and was not examined.",
     "This input crashed or hung when an earlier release of Pathsmith had no time left to run it "
     "again. Resuming the campaign examines it."},
};

static json_t *uri_json(const char *path)
{
    struct memstream buffer;
    fputs(path[0] == '/' ? "file://" : "", memstream_open(&buffer));
    for (const uint8_t *c = (const uint8_t *)path; *c; c++)
        fprintf(buffer.out, isalnum(*c) || strchr("/-._~", *c) ? "%c" : "%%%02X", *c);
    char *text = memstream_take(&buffer);
    json_t *json = json_string(text);
    free(text);
    return json;
}

static json_t *artifact_json(const struct report_model *report, const char *path)
{
    char *base = folder_join(report->request.here, "");
    const size_t length = strncmp(path, base, strlen(base)) == 0 ? strlen(base) : 0;
    free(base);
    return json_pack("{so ss*}", "uri", uri_json(path + length), "uriBaseId",
                     path[length] == '/' ? NULL : BASE_ID);
}

static json_t *physical_json(const struct report_model *report, const char *path, uint32_t line)
{
    return json_pack("{so s{so}}", "artifactLocation", artifact_json(report, path), "region",
                     "startLine", json_count(MAX(line, 1)));
}

/* NULL unless the location has a file and a line. */
static json_t *source_json(const struct report_model *report, const char *location)
{
    const char *colon = location ? strrchr(location, ':') : NULL;
    uint32_t file, line;
    if (!colon)
        return NULL;
    char *path = report_model_locate(report, location, &file, &line)
                     ? memory_format("%s", report->sources.files.items[file].path)
                     : memory_format("%.*s", (int)(colon - location), location);
    json_t *json = physical_json(report, path, line);
    free(path);
    return json;
}

/* Takes over `physical`. A location may not be empty. */
static json_t *location_json(json_t *physical, const char *function)
{
    if (!physical && !function)
        return json_pack("{s{ss}}", "message", "text", "Code without symbols");
    return json_pack("{so* so*}", "physicalLocation", physical, "logicalLocations",
                     function ? json_pack("[{ss ss}]", "name", function, "kind", "function")
                              : NULL);
}

/* Code scanning refuses a result without a file. So one with no place stands at the program's
 * start, or failing that at the program itself. */
static json_t *place_json(const struct report_model *report, const json_t *finding)
{
    json_t *physical = source_json(report, json_text_at(finding, "location"));
    const struct place *start = report_model_start(report);
    if (!physical && start)
        physical =
            physical_json(report, report->sources.files.items[start->file].path, start->line);
    else if (!physical)
        physical = physical_json(report, report_model_program_name(report), 1);
    return location_json(physical, json_text_at(finding, "function"));
}

/* NULL if there is no stack. */
static json_t *stacks_json(const struct report_model *report, const json_t *stack)
{
    if (json_array_size(stack) == 0)
        return NULL;
    json_t *frames = json_array();
    for (size_t i = 0; i < json_array_size(stack); i++) {
        const json_t *frame = json_array_get(stack, i);
        json_t *location = location_json(source_json(report, json_text_at(frame, "location")),
                                         json_text_at(frame, "function"));
        json_array_append_new(frames, json_pack("{so ss*}", "location", location, "module",
                                                json_text_at(frame, "module")));
    }
    return json_pack("[{so}]", "frames", frames);
}

static json_t *attachments_json(const struct report_model *report, const char *name)
{
    json_t *list = json_array();
    char *folder = store_path(&report->store, name);
    struct test test;
    test_read(&test, folder, &(struct error){0});
    ARRAY_EACH(file, test.files) {
        char *path = folder_join(folder, file->name);
        json_array_append_new(list,
                              json_pack("{s{ss} so}", "description", "text", "Part of the input",
                                        "artifactLocation", artifact_json(report, path)));
        free(path);
    }
    test_release(&test);
    free(folder);
    return list;
}

static const char *field(const json_t *finding, const char *key)
{
    const char *text = json_text_at(finding, key);
    return text ? text : "";
}

/* Brackets would start a link, and braces a placeholder. */
static json_t *message_json(const struct report_model *report, const char *name,
                            const json_t *finding)
{
    const char *heading = field(finding, "heading"), *detail = field(finding, "detail");
    const bool is_confirmed = json_flag_at(finding, "confirmed");
    const bool says_more = *detail && strcmp(detail, heading) != 0;
    char *path = folder_join(report->request.out_as_given, name);
    char *plain = json_object_get(finding, "sides")
                      ? memory_format("The builds differ: %s. The input is in %s.", detail, path)
                      : memory_format("%s%s %s %s%s%s. The input is in %s.",
                                      is_confirmed ? "" : "Unconfirmed: ", heading,
                                      is_confirmed ? "at" : "near", field(finding, "location"),
                                      says_more ? ": " : "", says_more ? detail : "", path);
    struct memstream buffer;
    memstream_open(&buffer);
    for (const char *c = plain; *c; c++)
        fprintf(buffer.out, strchr("[]", *c) ? "\\%c" : strchr("{}", *c) ? "%1$c%1$c" : "%c", *c);
    char *text = memstream_take(&buffer);
    json_t *json = json_pack("{so}", "text", json_text(text));
    free(text);
    free(plain);
    free(path);
    return json;
}

/* NULL if the finding has none. */
static json_t *fingerprints_json(const json_t *finding)
{
    const char *fingerprint = json_text_at(finding, "fingerprint");
    char key[32];
    snprintf(key, sizeof key, "pathsmith/v%d", FINGERPRINT_VERSION);
    return fingerprint ? json_pack("{ss}", key, fingerprint) : NULL;
}

static const char *level_of(const json_t *finding)
{
    if (finding_is_old(finding) || json_object_get(finding, FINDING_EXCUSE))
        return "note";
    return finding_fails_campaign(finding) && !finding_is(finding, OUTCOME_DIFFERENCE) ? "error"
                                                                                       : "warning";
}

/* NULL without an old build. */
static const char *baseline_state_of(const struct report_model *report, const json_t *finding)
{
    if (!json_object_get(report->overview, "against"))
        return NULL;
    return finding_is_old(finding) ? "unchanged" : "new";
}

static json_t *result_json(const struct report_model *report, const char *name,
                           const json_t *finding)
{
    // clang-format off
    return json_pack("{ss ss ss* so s[o] so* so* so}",
        "ruleId", field(finding, "kind"),
        "level", level_of(finding),
        "baselineState", baseline_state_of(report, finding),
        "message", message_json(report, name, finding),
        "locations", place_json(report, finding),
        "partialFingerprints", fingerprints_json(finding),
        "stacks", stacks_json(report, json_object_get(finding, "stack")),
        "attachments", attachments_json(report, name));
    // clang-format on
}

static json_t *results_json(const struct report_model *report)
{
    json_t *results = json_array(), *others = finding_list(report->store.path, STORE_UNCONFIRMED);
    json_object_update_new(others, finding_list(report->store.path, STORE_DIFFERENCES));
    ARRAY_EACH(kept, report->inputs)
        if (kept->finding)
            json_array_append_new(results, result_json(report, kept->name, kept->finding));
    for (void *it = json_object_iter(others); it; it = json_object_iter_next(others, it))
        json_array_append_new(
            results, result_json(report, json_object_iter_key(it), json_object_iter_value(it)));
    json_decref(others);
    return results;
}

static json_t *rule_json(const struct rule *rule)
{
    // clang-format off
    return json_pack("{ss s{ss} s{ss} s{ss}}",
        "id", rule->kind,
        "shortDescription", "text", rule->brief,
        "fullDescription", "text", rule->full,
        "help", "text", HELP);
    // clang-format on
}

static json_t *tool_json(void)
{
    json_t *list = json_array();
    for (size_t i = 0; i < LENGTH(rules); i++)
        json_array_append_new(list, rule_json(&rules[i]));
    return json_pack("{s{ss ss so}}", "driver", "name", "Pathsmith", "version", PATHSMITH_VERSION,
                     "rules", list);
}

bool export_sarif(struct export_job *job)
{
    const struct report_model *report = job->report;
    char *base = folder_join(report->request.here, "");
    json_t *results = results_json(report);
    job->count = json_array_size(results);
    json_t *log = json_pack("{ss ss s[{so s{s{so}} so}]}", "$schema", SCHEMA, "version", "2.1.0",
                            "runs", "tool", tool_json(), "originalUriBaseIds", BASE_ID, "uri",
                            uri_json(base), "results", results);
    json_dumpf(log, job->out, JSON_STYLE);
    fputc('\n', job->out);
    json_decref(log);
    free(base);
    return true;
}
