/* Sums a campaign up from its folder alone, so that a running, a resumed and a finished one are
 * described alike. The names of the columns selected here are the keys of the JSON. */
#include "store/overview.h"

#include "protocol/failures.h"
#include "protocol/record.h"
#include "store/differences.h"
#include "store/folder.h"

static const char FIGURES[] =
    "SELECT"
    " (SELECT CAST(value AS INTEGER) FROM settings WHERE name = '" SETTING_RANDOM_SEED "') AS seed,"
    " ifnull(sum(executions), 0) AS executions,"
    " (SELECT ifnull(sum(fast_executions), 0) FROM stages) AS fast_executions,"
    " (SELECT count(*) FROM coverage) AS branches_covered,"
    " (SELECT CAST(value AS INTEGER) FROM settings WHERE name = '" SETTING_BRANCHES "')"
    "   AS branches_total,"
    " (SELECT count(*) FROM tests) AS tests,"
    " ifnull(sum(finished), 0) AS trials,"
    " ifnull(sum(divergences), 0) AS divergences,"
    " ifnull(sum(restarts), 0) AS restarts,"
    " ifnull(sum(truncations), 0) AS truncations,"
    " (SELECT total(seconds) FROM invocations) AS seconds,"
    " (SELECT total(cpu_seconds) FROM invocations) AS cpu_seconds,"
    " total(program_cpu_seconds) AS program_cpu_seconds,"
    " total(solver_cpu_seconds) AS solver_cpu_seconds,"
    " ifnull(max(peak_memory), 0) AS peak_worker_bytes "
    "FROM trials";

static const char FINDINGS[] = "SELECT kind, location, name AS test, function, signal,"
                               " ifnull(signal, kind) AS heading, detail, NULL AS fingerprint,"
                               " NULL AS minimised, executions FROM findings ORDER BY id";
static const char LOSSES[] =
    "SELECT site, sum(count) AS count FROM losses GROUP BY site ORDER BY 2 DESC, site";
static const char NOTICES[] = "SELECT site, sum(count) AS count FROM notices WHERE kind = ?"
                              " GROUP BY site ORDER BY 2 DESC, site";
/* `other` has what no stage accounts for, such as the examination of findings. */
static const char STAGE_FIGURES[] =
    "WITH counted AS (SELECT stage, sum(executions) AS executions,"
    "  sum(fast_executions) AS fast_executions, sum(gains) AS gains, total(cpu_seconds) AS "
    "cpu_seconds"
    " FROM (SELECT stage, executions, fast_executions, 0 AS gains, cpu_seconds FROM stages"
    "  UNION ALL SELECT stage, 0, 0, branches, 0 FROM gains) GROUP BY stage ORDER BY 2 DESC, 1)"
    "SELECT * FROM counted UNION ALL SELECT 'other',"
    " (SELECT ifnull(sum(executions), 0) FROM trials) - ifnull(sum(executions), 0), 0,"
    " (SELECT count(*) FROM coverage) - ifnull(sum(gains), 0),"
    " max(0.0, (SELECT total(cpu_seconds) FROM invocations) - total(cpu_seconds)) FROM counted";
static const char QUERIES[] = "SELECT stage, sum(count) FROM queries GROUP BY stage";

static const char REACH[] =
    "SELECT ? || iif(test, printf('" STORE_TEST "', test), finding) AS test FROM coverage"
    " WHERE branch IN (SELECT value FROM json_each(?)) ORDER BY coverage.test IS NULL, executions"
    " LIMIT 1";

static json_t *column_json(sqlite3_stmt *rows, int column)
{
    switch (sqlite3_column_type(rows, column)) {
    case SQLITE_INTEGER:
        return json_integer(sqlite3_column_int64(rows, column));
    case SQLITE_FLOAT:
        return json_rounded(sqlite3_column_double(rows, column));
    case SQLITE_NULL:
        return json_null();
    default:
        return json_text(database_text(rows, column));
    }
}

/* A list with an object for each row. */
static json_t *rows_json(struct database *db, const char *sql, const struct value *values)
{
    json_t *list = json_array();
    for (sqlite3_stmt *rows = database_query(db, sql, values); database_next(db, rows);) {
        json_t *row = json_object();
        for (int i = 0; i < sqlite3_column_count(rows); i++)
            json_object_set_new(row, sqlite3_column_name(rows, i), column_json(rows, i));
        json_array_append_new(list, row);
    }
    return list;
}

/* An object from rows of a key and a value. */
static json_t *pairs_json(struct database *db, const char *sql)
{
    json_t *object = json_object();
    for (sqlite3_stmt *rows = database_query(db, sql, NULL); database_next(db, rows);)
        json_object_set_new(object, database_text(rows, 0), column_json(rows, 1));
    return object;
}

static json_t *stages_json(struct database *db)
{
    json_t *rows = rows_json(db, STAGE_FIGURES, NULL), *stages = json_object();
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        json_object_set(stages, json_text_at(row, "stage"), row);
        json_object_del(row, "stage");
    }
    json_decref(rows);
    return stages;
}

static json_t *flag_json(struct store *store, const char *name)
{
    char *value = store_setting(store, name);
    json_t *json = json_boolean(value != NULL);
    free(value);
    return json;
}

/* A finding's own file has what the database has no columns for. */
static json_t *findings_json(struct store *store)
{
    static const char *const keys[] = {"heading",
                                       "fingerprint",
                                       "minimised",
                                       FINDING_OPTIMISED,
                                       FINDING_IN_CHILD,
                                       FINDING_OBJECT,
                                       FINDING_RESTS_ON,
                                       FINDING_NEW,
                                       FINDING_DOUBT,
                                       FINDING_REPEATS,
                                       FINDING_EXCUSE,
                                       FINDING_FAILED_CALLS,
                                       FINDING_FAILED_COUNT,
                                       FINDING_VARIABLES};
    json_t *list = rows_json(&store->db, FINDINGS, NULL);
    char *sources = store_setting(store, SETTING_SOURCES);
    const bool may_fail = sources && strstr(sources, FAILURES_NAME ":");
    free(sources);
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *row = json_array_get(list, i);
        const char *name = json_text_at(row, "test");
        char *path = store_path(store, name ? name : "");
        json_t *stored = finding_load(path);
        for (size_t k = 0; k < LENGTH(keys); k++)
            if (json_object_get(stored, keys[k]))
                json_object_set(row, keys[k], json_object_get(stored, keys[k]));
        if (may_fail)
            json_object_update_missing_new(row, json_pack("{s[]}", FINDING_FAILED_CALLS));
        json_object_set_new(row, "test", json_text(path));
        if (folder_has(path, FINDING_SOURCE))
            json_object_set_new(row, "source",
                                json_sprintf("%s/" FINDING_SOURCE, json_text_at(row, "test")));
        json_decref(stored);
        free(path);
    }
    return list;
}

static void add_findings(struct store *store, json_t *overview)
{
    json_t *all = findings_json(store), *findings = json_array(), *excused = json_array();
    for (size_t i = 0; i < json_array_size(all); i++) {
        json_t *finding = json_array_get(all, i);
        json_array_append(json_object_get(finding, FINDING_EXCUSE) ? excused : findings, finding);
    }
    json_object_set_new(overview, "findings", findings);
    if (json_array_size(excused))
        json_object_set(overview, "excused", excused);
    json_decref(excused);
    json_decref(all);
}

static json_t *unconfirmed_json(const struct store *store)
{
    json_t *inputs = finding_list(store->path, STORE_UNCONFIRMED), *list = json_array();
    for (void *it = json_object_iter(inputs); it; it = json_object_iter_next(inputs, it)) {
        char *path = store_path(store, json_object_iter_key(it));
        json_array_append_new(list, finding_brief(json_object_iter_value(it), path));
        free(path);
    }
    json_decref(inputs);
    return list;
}

json_t *overview_sizes(struct store *store)
{
    json_t *sizes = json_object();
    char *sources = store_setting(store, SETTING_SOURCES), *rest = sources;
    for (char *word, *colon; (word = strsep(&rest, " ")) && (colon = strrchr(word, ':'));) {
        *colon = '\0';
        json_object_set_new(sizes, word, json_count(strtoull(colon + 1, NULL, 10)));
    }
    free(sources);
    return sizes;
}

static void add_change(struct store *store, json_t *overview)
{
    char *old = store_setting(store, SETTING_AGAINST),
         *path = store_path(store, STORE_CHANGED_LINES);
    const json_t *stage = json_object_get(json_object_get(overview, "stages"), "against");
    json_t *lines = json_load_file(path, 0, NULL);
    if (old && *old) {
        json_object_set_new(overview, "against",
                            json_pack("{so so so}", "program", json_text(old), "traced",
                                      flag_json(store, SETTING_OLD_IS_OURS), "compared",
                                      json_count(overview_all_executions(stage))));
        differences_describe(store, overview);
    }
    if (lines) {
        json_object_del(lines, "format");
        json_object_set_new(overview, "changed_lines", lines);
    }
    free(path);
    free(old);
}

static void add_given_up(struct store *store, json_t *overview)
{
    json_t *tests = json_array();
    sqlite3_stmt *rows = database_query(
        &store->db, "SELECT printf('" STORE_TEST "', id) FROM tests WHERE status = ? ORDER BY id",
        VALUES(INTEGER(GAVE_UP_STATUS)));
    while (database_next(&store->db, rows)) {
        char *path = store_path(store, database_text(rows, 0));
        if (folder_has(path, FAILURES_NAME))
            json_array_append_new(tests, json_text(path));
        free(path);
    }
    if (json_array_size(tests))
        json_object_set(overview, "given_up", tests);
    json_decref(tests);
}

static void add_unit(struct store *store, json_t *overview)
{
    char *path = store_path(store, STORE_UNIT);
    json_t *stored = json_load_file(path, 0, NULL);
    if (json_object_get(stored, "unit"))
        json_object_set(overview, "unit", json_object_get(stored, "unit"));
    json_decref(stored);
    free(path);
}

json_t *overview_json(struct store *store)
{
    struct database *db = &store->db;
    json_t *unconfirmed = unconfirmed_json(store);
    json_t *overview =
        json_pack("{si so}", "format", OVERVIEW_FORMAT, "out", json_text(store->path));
    json_t *figures = rows_json(db, FIGURES, NULL);
    json_object_update(overview, json_array_get(figures, 0));
    json_object_set_new(overview, "stages", stages_json(db));
    json_object_set_new(overview, "solver_queries", pairs_json(db, QUERIES));
    add_findings(store, overview);
    json_object_set_new(overview, "unconfirmed", json_count(json_array_size(unconfirmed)));
    json_object_set_new(overview, "unconfirmed_inputs", unconfirmed);
    json_object_set_new(overview, "sizes", overview_sizes(store));
    json_object_set_new(overview, "exhausted", flag_json(store, SETTING_EXHAUSTED));
    json_object_set_new(overview, "varies", flag_json(store, SETTING_VARIES));
    json_object_set_new(overview, "needs_forks", flag_json(store, SETTING_NEEDS_FORKS));
    json_object_set_new(overview, "mutator_failed", flag_json(store, SETTING_MUTATOR_FAILED));
    json_object_set_new(overview, "losses", rows_json(db, LOSSES, NULL));
    for (enum notice_kind kind = NOTICE_loss + 1; kind < NOTICE_KIND_COUNT; kind++)
        json_object_set_new(overview, notice_kind_key(kind),
                            rows_json(db, NOTICES, VALUES(TEXT(notice_kind_key(kind)))));
    add_given_up(store, overview);
    add_unit(store, overview);
    add_change(store, overview);
    /* Either may hide what a path does. */
    if (json_number_at(overview, "unconfirmed") > 0 || json_flag_at(overview, "varies"))
        json_object_set_new(overview, "exhausted", json_false());
    json_decref(figures);
    return overview;
}

/* An input of no known kind may be of any. */
static bool is_among(const json_t *finding, uint32_t kinds)
{
    for (enum outcome outcome = OUTCOME_CRASH; outcome < OUTCOME_COUNT; outcome++)
        if (finding_is(finding, outcome))
            return kinds >> outcome & 1;
    return kinds != 0;
}

bool overview_has_failed(const json_t *overview, uint32_t kinds)
{
    const json_t *unconfirmed = json_object_get(overview, "unconfirmed_inputs");
    const json_t *findings = json_object_get(overview, "findings");
    bool has_failed = kinds >> OUTCOME_DIFFERENCE & 1 &&
                      json_array_size(json_object_get(overview, "differences")) > 0;
    for (size_t i = 0; i < json_array_size(unconfirmed); i++)
        has_failed |= finding_fails_campaign(json_array_get(unconfirmed, i)) &&
                      is_among(json_array_get(unconfirmed, i), kinds);
    for (size_t i = 0; i < json_array_size(findings); i++)
        has_failed |= !finding_is_old(json_array_get(findings, i)) &&
                      is_among(json_array_get(findings, i), kinds);
    return has_failed;
}

uint64_t overview_all_executions(const json_t *figures)
{
    return (uint64_t)json_number_at(figures, "executions") +
           (uint64_t)json_number_at(figures, "fast_executions");
}

json_t *overview_reach(struct store *store, const index_array *branches)
{
    json_t *list = json_array();
    ARRAY_EACH(branch, *branches)
        json_array_append_new(list, json_count(*branch));
    char *prefix = store_path(store, ""), *text = json_dumps(list, JSON_COMPACT);
    json_t *rows = rows_json(&store->db, REACH, VALUES(TEXT(prefix), TEXT(text)));
    json_t *reach = json_pack("{sb sn}", "reached", json_array_size(rows) > 0, "test");
    json_object_update(reach, json_array_get(rows, 0));
    json_decref(rows);
    json_decref(list);
    free(text);
    free(prefix);
    return reach;
}
