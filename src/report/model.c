#include "report/model.h"

#include "base/bitset.h"
#include "base/label.h"
#include "base/map.h"
#include "base/path.h"
#include "store/finding.h"
#include "store/overview.h"
#include "store/relocation.h"

#include <inttypes.h>

static bool load_program(struct report_model *report, struct error *err)
{
    byte_array maps = {0};
    store_maps(&report->store, &maps);
    const bool ok =
        database_check(&report->store.db, err) && program_load(&report->program, &maps, err);
    ARRAY_FREE(maps);
    return ok;
}

/* NULL if the folder has no test in it. */
static struct kept_input *add_input(struct report_model *report, const char *name)
{
    struct kept_input kept = {.request = &report->request};
    struct error ignored;
    char *path = store_path(&report->store, name);
    const bool ok = test_read(&kept.test, path, &ignored) && kept.test.files.count > 0;
    free(path);
    if (!ok) {
        test_release(&kept.test);
        return NULL;
    }
    kept.name = memory_format("%s", name);
    test_make_input(&kept.test, &report->request.command->layout, &kept.input);
    ARRAY_EACH(file, kept.test.files)
        report->has_variables |= file->kind == SOURCE_VARIABLES;
    ARRAY_PUSH(report->inputs, kept);
    return &report->inputs.items[report->inputs.count - 1];
}

/* Gives the number of tests that are gone. `by_id` gets the kept input of each other one. */
static size_t add_tests(struct report_model *report, struct map *by_id)
{
    struct database *db = &report->store.db;
    size_t gone = 0;
    sqlite3_stmt *rows = database_query(
        db, "SELECT id, printf('" STORE_TEST "', id), status FROM tests ORDER BY id", NULL);
    while (database_next(db, rows)) {
        struct kept_input *kept = add_input(report, database_text(rows, 1));
        gone += !kept;
        if (!kept)
            continue;
        kept->is_test = true;
        kept->status = sqlite3_column_int(rows, 2);
        *map_insert(by_id, (uint64_t)sqlite3_column_int64(rows, 0)) = report->inputs.count - 1;
    }
    return gone;
}

static bool add_finding(struct report_model *report, const char *name)
{
    char *folder = store_path(&report->store, name);
    json_t *finding = finding_load(folder);
    struct kept_input *kept = finding ? add_input(report, name) : NULL;
    string_array others = {0};
    struct error ignored;
    if (kept) {
        kept->owner = kept->finding = json_incref(finding);
        folder_list(folder, &others, &ignored);
    }
    ARRAY_EACH(other, others) {
        char *inner = folder_join(name, *other);
        struct kept_input *variant = add_input(report, inner);
        if (variant)
            variant->owner = finding;
        free(inner);
    }
    strings_free(&others);
    json_decref(finding);
    free(folder);
    return kept != NULL;
}

static size_t add_findings(struct report_model *report)
{
    struct database *db = &report->store.db;
    size_t gone = 0;
    sqlite3_stmt *rows = database_query(
        db, "SELECT name FROM findings WHERE NOT instr(name, '.') ORDER BY id", NULL);
    while (database_next(db, rows))
        gone += !add_finding(report, database_text(rows, 0));
    return gone;
}

static void add_mended(struct report_model *report)
{
    json_t *mended = finding_list(report->store.path, STORE_MENDED);
    for (void *it = json_object_iter(mended); it; it = json_object_iter_next(mended, it))
        add_input(report, json_object_iter_key(it));
    json_decref(mended);
}

static void load_coverage(struct report_model *report, struct map *by_id)
{
    struct database *db = &report->store.db;
    const uint32_t count = report->program.branch_count;
    report->covered = memory_new(bitset_words(count), sizeof *report->covered);
    report->witnesses = memory_new(count, sizeof *report->witnesses);
    for (uint32_t branch = 0; branch < count; branch++)
        report->witnesses[branch] = NO_INPUT;
    sqlite3_stmt *rows =
        database_query(db, "SELECT branch, test FROM coverage WHERE branch BETWEEN 0 AND ? - 1",
                       VALUES(INTEGER(count)));
    while (database_next(db, rows)) {
        const size_t branch = (size_t)sqlite3_column_int64(rows, 0);
        const uint64_t *kept = map_find(by_id, (uint64_t)sqlite3_column_int64(rows, 1));
        bitset_add(report->covered, branch);
        if (kept)
            report->witnesses[branch] = (uint32_t)*kept;
    }
}

static void load_results(struct report_model *report)
{
    struct map by_id = {0};
    size_t gone = add_tests(report, &by_id);
    gone += add_findings(report);
    add_mended(report);
    if (gone)
        REPORT_LACKS(report, "the output folder has lost %zu kept input%s", gone,
                     label_plural(gone));
    load_coverage(report, &by_id);
    report->overview = overview_json(&report->store);
    if (json_flag_at(report->overview, "varies"))
        REPORT_LACKS(report, "%s",
                     "the program varies from run to run, so its tests may not repeat");
    map_free(&by_id);
}

bool report_model_open(struct report_model *report, const struct report_request *request,
                       struct error *err)
{
    *report = (struct report_model){.request = *request};
    if (!store_open_to_read(&report->store, request->out, err))
        return false;
    /* The campaign may be running. One transaction sees it at one moment. */
    database_execute(&report->store.db, "BEGIN", NULL);
    bool ok = load_program(report, err);
    if (ok) {
        source_map_init(&report->sources, &report->program);
        relocation_update_sources(&report->sources, &report->store, request->folder, request->here);
        load_results(report);
        ok = database_check(&report->store.db, err);
    }
    if (!ok)
        report_model_close(report);
    return ok;
}

void report_model_close(struct report_model *report)
{
    ARRAY_EACH(kept, report->inputs) {
        free(kept->name);
        test_release(&kept->test);
        ARRAY_FREE(kept->input);
        json_decref(kept->finding);
    }
    ARRAY_FREE(report->inputs);
    ARRAY_FREE(report->partners);
    strings_free(&report->gaps);
    free(report->witnesses);
    free(report->covered);
    json_decref(report->overview);
    source_map_free(&report->sources);
    program_free(&report->program);
    store_close(&report->store);
}

static bool has_same_code(const struct program *a, const struct program *b)
{
    bool has = a->units.count == b->units.count;
    for (size_t i = 0; has && i < a->units.count; i++)
        has = a->units.items[i].module.header->hash == b->units.items[i].module.header->hash;
    return has;
}

static void join_overviews(json_t *overview, const json_t *other)
{
    static const char *const counts[] = {"tests", "trials", "executions", "fast_executions"};
    for (size_t i = 0; i < LENGTH(counts); i++)
        json_object_set_new(overview, counts[i],
                            json_count((uint64_t)(json_number_at(overview, counts[i]) +
                                                  json_number_at(other, counts[i]))));
    json_object_set_new(
        overview, "seconds",
        json_real(json_number_at(overview, "seconds") + json_number_at(other, "seconds")));
    static const char *const lists[] = {"findings", "losses", "unconfirmed_inputs"};
    for (size_t i = 0; i < LENGTH(lists); i++)
        json_array_extend(json_object_get(overview, lists[i]), json_object_get(other, lists[i]));
}

bool report_model_join(struct report_model *report, struct report_model *partner, struct error *err)
{
    if (!has_same_code(&report->program, &partner->program))
        return FAIL(err, "%s and %s are campaigns on different code; report on each by itself",
                    report->request.out_as_given, partner->request.out_as_given);
    for (uint32_t branch = 0; branch < report->program.branch_count; branch++) {
        if (bitset_has(partner->covered, branch))
            bitset_add(report->covered, branch);
        if (report->witnesses[branch] == NO_INPUT && partner->witnesses[branch] != NO_INPUT)
            report->witnesses[branch] = (uint32_t)report->inputs.count + partner->witnesses[branch];
    }
    ARRAY_EACH(kept, partner->inputs)
        ARRAY_PUSH(report->inputs, *kept);
    ARRAY_EACH(gap, partner->gaps)
        REPORT_LACKS(report, "in %s, %s", partner->request.out_as_given, *gap);
    partner->inputs.count = 0;
    join_overviews(report->overview, partner->overview);
    ARRAY_PUSH(report->partners, partner);
    return true;
}

bool kept_input_is_within(const struct kept_input *kept, const char *part)
{
    return !*part || path_is_within(kept->name, part);
}

/* The map does not tell a label's type. Most labels that look like a negative int are one. */
char *report_model_label(const struct report_model *report, uint32_t decision)
{
    const uint64_t value = report->program.decisions.items[decision].label;
    const char *label = report->sources.wordings[decision].label;
    if (!report->program.decisions.items[decision].case_position)
        return NULL;
    return label && *label
               ? memory_format("%s", label)
               : memory_format("%" PRId64, value >> 16 == 0xffff ? (int32_t)value : (int64_t)value);
}

char *report_model_outcome(const struct report_model *report, uint32_t branch)
{
    const bool is_true = branch == source_map_true_branch(&report->sources, branch / 2);
    char *label = report_model_label(report, branch / 2);
    char *outcome = label ? memory_format("%scase %s", is_true ? "" : "not ", label)
                          : memory_format("%s", is_true ? "true" : "false");
    free(label);
    return outcome;
}

const char *report_model_program_name(const struct report_model *report)
{
    return basename(report->request.command->argv[0]);
}

static bool reads_as(const char *text, const char *in_json)
{
    json_t *json = json_text(text);
    const bool is_same = strcmp(json_string_value(json), in_json) == 0;
    json_decref(json);
    return is_same;
}

/* A location has been through JSON, which has '?' for the bytes of a name that is not UTF-8. */
static bool find_garbled(const struct source_map *sources, const char *name, uint32_t *file)
{
    size_t matches = 0;
    for (uint32_t i = 0; strchr(name, '?') && i < sources->files.count; i++) {
        const struct source_file *candidate = &sources->files.items[i];
        if (reads_as(candidate->name, name) || reads_as(candidate->built_path, name)) {
            *file = i;
            matches++;
        }
    }
    return matches == 1;
}

const struct place *report_model_start(const struct report_model *report)
{
    const uint32_t start = program_find_main(&report->program);
    if (start != NOT_IN_PROGRAM && report->sources.entries[start].count)
        return report->sources.entries[start].items;
    for (size_t i = 0; i < report->program.functions.count; i++)
        if (report->sources.entries[i].count)
            return report->sources.entries[i].items;
    return NULL;
}

bool report_model_locate(const struct report_model *report, const char *location, uint32_t *file,
                         uint32_t *line)
{
    const char *colon = location ? strrchr(location, ':') : NULL;
    *line = colon ? (uint32_t)strtoul(colon + 1, NULL, 10) : 0;
    if (!colon)
        return false;
    char *name = memory_format("%.*s", (int)(colon - location), location);
    const bool is_found = find_garbled(&report->sources, name, file) ||
                          source_map_find(&report->sources, name, file) ||
                          (name[0] != '/' && source_map_find_end(&report->sources, name, file));
    free(name);
    return is_found;
}
