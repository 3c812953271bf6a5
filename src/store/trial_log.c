/* Writes trials to the database and finds them again, by a hash of all that decides their result.
 */
#include "store/trial_log.h"

#include "base/hash.h"
#include "store/heuristic_file.h"

const char *phase_name(enum phase phase)
{
#define X(name) #name,
    static const char *const names[] = {PHASES(X)};
#undef X
    return names[phase];
}

void trial_record_clear(struct trial_record *record)
{
    ARRAY_FREE(record->branches);
    ARRAY_FREE(record->findings);
    ARRAY_FREE(record->curve);
    ARRAY_FREE(record->notices);
    saved_model_free(&record->model);
    record->finished = record->has_loose_ends = false;
    record->totals = (struct trial_totals){0};
}

/* By their names, which last. 0 if there are none. The shift stays as parts are added, or stored
 * trials would not be found. */
static uint64_t omitted_stages(const struct trial *trial)
{
    uint64_t hash = 0;
    for (enum stage_kind stage = 0; stage < STAGE_COUNT; stage++)
        if (trial->omitted.stages >> stage & 1)
            hash ^= hash_bytes(stage_name(stage), strlen(stage_name(stage))) << 3;
    return hash;
}

static uint64_t identity(const struct trial_record *record)
{
    const struct trial *trial = &record->trial;
    const uint64_t parts[] = {record->phase,
                              record->round,
                              record->position,
                              trial->strategy,
                              trial->random_seed,
                              trial->executions,
                              trial->omitted.parts ^ omitted_stages(trial),
                              record->premises ^
                                  (trial->model ? saved_model_hash(trial->model) : 0),
                              heuristic_hash(&trial->heuristic)};
    return hash_bytes(parts, sizeof parts);
}

/* The caller frees it. NULL for a strategy that has none. */
static char *weights_text(const struct trial *trial)
{
    if (trial->strategy != STRATEGY_learned)
        return NULL;
    json_t *weights = heuristic_weights_json(&trial->heuristic);
    char *text = json_dumps(weights, JSON_COMPACT | JSON_DIGITS);
    json_decref(weights);
    return text;
}

static int64_t insert_trial(struct database *db, const struct trial_record *record)
{
    const struct trial *trial = &record->trial;
    const struct trial_totals *totals = &record->totals;
    char *weights = weights_text(trial);
    const int64_t id = database_integer(
        db,
        "INSERT INTO trials VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,"
        " ?) RETURNING id",
        VALUES(INTEGER(identity(record)), TEXT(phase_name(record->phase)), INTEGER(record->round),
               INTEGER(record->position), TEXT(strategy_name(trial->strategy)), TEXT(weights),
               INTEGER(trial->random_seed), INTEGER(trial->executions), INTEGER(record->finished),
               INTEGER(totals->covered), INTEGER(totals->executions), INTEGER(totals->divergences),
               INTEGER(totals->restarts), INTEGER(totals->truncations), REAL(totals->seconds),
               REAL(totals->cpu_seconds), REAL(totals->program_cpu_seconds),
               REAL(totals->solver_cpu_seconds), INTEGER(totals->peak_memory),
               BLOB(record->branches.items, record->branches.count * sizeof(uint64_t))));
    free(weights);
    return id;
}

static void insert_notice(struct database *db, int64_t id, const struct notice *notice)
{
    if (notice->kind == NOTICE_loss)
        database_execute(db, "INSERT INTO losses VALUES (?, ?, ?)",
                         VALUES(INTEGER(id), TEXT(notice->site), INTEGER(notice->count)));
    else
        database_execute(db, "INSERT INTO notices VALUES (?, ?, ?, ?)",
                         VALUES(INTEGER(id), TEXT(notice_kind_key(notice->kind)),
                                TEXT(notice->site), INTEGER(notice->count)));
}

/* CPU time is dear to read, so a trial's is divided as its wall-clock time was. */
static void insert_stages(struct database *db, int64_t id, const struct trial_totals *totals)
{
    double seconds = 0;
    for (enum stage_kind kind = 0; kind < STAGE_COUNT; kind++)
        seconds += totals->stages[kind].seconds;
    for (enum stage_kind kind = 0; kind < STAGE_COUNT; kind++) {
        const struct stage_totals *stage = &totals->stages[kind];
        const double share = seconds > 0 ? stage->seconds / seconds : 0;
        if (stage->executions + stage->fast_executions)
            database_execute(db, "INSERT INTO stages VALUES (?, ?, ?, ?, ?)",
                             VALUES(INTEGER(id), TEXT(stage_name(kind)), INTEGER(stage->executions),
                                    INTEGER(stage->fast_executions),
                                    REAL(share * totals->cpu_seconds)));
    }
}

static void insert_details(struct database *db, int64_t id, const struct trial_record *record)
{
#define X(name, help) #name,
    static const char *const tiers[] = {SOLVER_TIERS(X)};
#undef X
    for (size_t tier = 0; tier < TIER_COUNT; tier++)
        database_execute(
            db, "INSERT INTO queries VALUES (?, ?, ?)",
            VALUES(INTEGER(id), TEXT(tiers[tier]), INTEGER(record->totals.solver.answered[tier])));
    insert_stages(db, id, &record->totals);
    ARRAY_EACH(point, record->curve)
        database_execute(db, "REPLACE INTO curves VALUES (?, ?, ?, ?)",
                         VALUES(INTEGER(id), INTEGER(point->executions), REAL(point->seconds),
                                INTEGER(point->covered)));
    ARRAY_EACH(notice, record->notices)
        insert_notice(db, id, notice);
    ARRAY_EACH(finding, record->findings)
        database_execute(db, "INSERT INTO trial_findings VALUES (?, ?)",
                         VALUES(INTEGER(id), INTEGER(*finding)));
}

void trial_log_put(struct store *store, const struct trial_record *record)
{
    struct database *db = &store->db;
    database_execute(db, "BEGIN", NULL);
    database_execute(db, "DELETE FROM trials WHERE identity = ?",
                     VALUES(INTEGER(identity(record))));
    insert_details(db, insert_trial(db, record), record);
    database_execute(db, "COMMIT", NULL);
}

static void recall_findings(struct database *db, int64_t id, struct trial_record *record)
{
    sqlite3_stmt *rows = database_query(db, "SELECT finding FROM trial_findings WHERE trial = ?",
                                        VALUES(INTEGER(id)));
    while (database_next(db, rows))
        ARRAY_PUSH(record->findings, (uint32_t)sqlite3_column_int64(rows, 0));
}

bool trial_log_recall(struct store *store, struct trial_record *record)
{
    struct database *db = &store->db;
    sqlite3_stmt *rows =
        database_query(db,
                       "SELECT id, executions, covered, seconds, branches FROM trials"
                       " WHERE identity = ? AND finished",
                       VALUES(INTEGER(identity(record))));
    while (database_next(db, rows)) {
        record->finished = true;
        record->totals.executions = (uint64_t)sqlite3_column_int64(rows, 1);
        record->totals.covered = (uint32_t)sqlite3_column_int64(rows, 2);
        record->totals.seconds = sqlite3_column_double(rows, 3);
        const size_t words = (size_t)sqlite3_column_bytes(rows, 4) / sizeof(uint64_t);
        ARRAY_ASSIGN(record->branches, sqlite3_column_blob(rows, 4), words);
        recall_findings(db, sqlite3_column_int64(rows, 0), record);
    }
    return record->finished;
}

bool trial_log_has_had(struct store *store, enum phase phase)
{
    return database_integer(
               &store->db,
               "SELECT count(*) FROM trials WHERE phase = ? AND (finished OR budget = 0)",
               VALUES(TEXT(phase_name(phase)))) > 0;
}

void trial_log_put_round(struct store *store, uint32_t round, const struct round_size *size)
{
    database_execute(&store->db, "REPLACE INTO rounds VALUES (?, ?, ?, ?, ?)",
                     VALUES(INTEGER(round), INTEGER(size->samples), INTEGER(size->top),
                            INTEGER(size->checks), INTEGER(size->executions)));
}

bool trial_log_recall_round(struct store *store, uint32_t round, struct round_size *size)
{
    bool found = false;
    sqlite3_stmt *rows = database_query(
        &store->db,
        "SELECT samples, top, checks, budget FROM rounds WHERE round = ? AND samples > 0",
        VALUES(INTEGER(round)));
    for (; database_next(&store->db, rows); found = true)
        *size = (struct round_size){
            .samples = (uint32_t)sqlite3_column_int64(rows, 0),
            .top = (uint32_t)sqlite3_column_int64(rows, 1),
            .checks = (uint32_t)sqlite3_column_int64(rows, 2),
            .executions = (uint64_t)sqlite3_column_int64(rows, 3),
        };
    return found;
}

struct trial_log_past trial_log_begin(struct store *store)
{
    struct database *db = &store->db;
    struct trial_log_past past = {0};
    sqlite3_stmt *rows = database_query(
        db,
        "SELECT sum(executions), max(count(*), max(position) + 1),"
        " (SELECT sum(seconds) FROM invocations), (SELECT sum(fast_executions) FROM stages)"
        " FROM trials",
        NULL);
    while (database_next(db, rows))
        past = (struct trial_log_past){
            .executions = (uint64_t)sqlite3_column_int64(rows, 0),
            .trials = (uint32_t)sqlite3_column_int64(rows, 1),
            .seconds = sqlite3_column_double(rows, 2),
            .fast_executions = (uint64_t)sqlite3_column_int64(rows, 3),
        };
    database_execute(db, "INSERT INTO invocations VALUES (NULL, datetime('now'), 0, 0)", NULL);
    return past;
}

void trial_log_put_times(struct store *store, double seconds, double cpu_seconds)
{
    database_execute(&store->db,
                     "UPDATE invocations SET seconds = ?, cpu_seconds = ?"
                     " WHERE id = (SELECT max(id) FROM invocations)",
                     VALUES(REAL(seconds), REAL(cpu_seconds)));
}
