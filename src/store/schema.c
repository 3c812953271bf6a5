/* Creates the tables, and tells our databases from others by SQLite's two header fields. */
#include "store/schema.h"

enum { APPLICATION_ID = 0x50736d68 };

static const char TABLES[] =
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);"
    "CREATE TABLE arguments (position INTEGER PRIMARY KEY, word TEXT NOT NULL);"
    "CREATE TABLE program (id INTEGER PRIMARY KEY, maps BLOB);"
    "CREATE TABLE invocations (id INTEGER PRIMARY KEY, started TEXT, seconds REAL,"
    "  cpu_seconds REAL);"
    "CREATE TABLE tests (id INTEGER PRIMARY KEY, executions INTEGER, seconds REAL,"
    "  status INTEGER);"
    "CREATE TABLE coverage (branch INTEGER PRIMARY KEY, executions INTEGER, seconds REAL,"
    "  test INTEGER REFERENCES tests, finding TEXT);"
    "CREATE TABLE findings (id INTEGER PRIMARY KEY, name TEXT UNIQUE, cause TEXT UNIQUE,"
    "  kind TEXT, location TEXT, function TEXT, signal TEXT, detail TEXT, inputs INTEGER,"
    "  executions INTEGER, seconds REAL);"
    "CREATE TABLE symptoms (symptom INTEGER PRIMARY KEY, finding INTEGER REFERENCES findings,"
    "  examinations INTEGER);"
    "CREATE TABLE rounds (round INTEGER PRIMARY KEY, samples INTEGER, top INTEGER,"
    "  checks INTEGER, budget INTEGER);"
    "CREATE TABLE trials (id INTEGER PRIMARY KEY, identity INTEGER UNIQUE, phase TEXT,"
    "  round INTEGER, position INTEGER, strategy TEXT, weights TEXT, seed INTEGER, budget INTEGER,"
    "  finished INTEGER, covered INTEGER, executions INTEGER, divergences INTEGER,"
    "  restarts INTEGER, truncations INTEGER, seconds REAL, cpu_seconds REAL,"
    "  program_cpu_seconds REAL, solver_cpu_seconds REAL, peak_memory INTEGER, branches BLOB);"
    "CREATE TABLE curves (trial INTEGER REFERENCES trials ON DELETE CASCADE, executions INTEGER,"
    "  seconds REAL, covered INTEGER, PRIMARY KEY (trial, executions)) WITHOUT ROWID;"
    "CREATE TABLE queries (trial INTEGER REFERENCES trials ON DELETE CASCADE, stage TEXT,"
    "  count INTEGER, PRIMARY KEY (trial, stage)) WITHOUT ROWID;"
    "CREATE TABLE losses (trial INTEGER REFERENCES trials ON DELETE CASCADE, site TEXT,"
    "  count INTEGER, PRIMARY KEY (trial, site)) WITHOUT ROWID;"
    "CREATE TABLE trial_findings (trial INTEGER REFERENCES trials ON DELETE CASCADE,"
    "  finding INTEGER REFERENCES findings, PRIMARY KEY (trial, finding)) WITHOUT ROWID;";

/* Tables that the first release did not have. Its campaigns get them, empty, when they are opened.
 */
static const struct {
    const char *name, *definition;
} later_tables[] = {
    {"notices", "(trial INTEGER REFERENCES trials ON DELETE CASCADE, kind TEXT, site TEXT,"
                "  count INTEGER, PRIMARY KEY (trial, kind, site)) WITHOUT ROWID"},
    {"stages", "(trial INTEGER REFERENCES trials ON DELETE CASCADE, stage TEXT, executions INTEGER,"
               "  fast_executions INTEGER, cpu_seconds REAL, PRIMARY KEY (trial, stage))"
               "  WITHOUT ROWID"},
    {"gains", "(stage TEXT PRIMARY KEY, branches INTEGER)"},
};

/* A reader changes nothing, so its tables are temporary. */
static void add_later_tables(struct database *db, bool is_writer)
{
    for (size_t i = 0; i < LENGTH(later_tables); i++) {
        const char *name = later_tables[i].name;
        if (database_integer(db, "SELECT count(*) FROM sqlite_schema WHERE name = ?",
                             VALUES(TEXT(name))))
            continue;
        char *script = memory_format("CREATE %s TABLE %s %s", is_writer ? "" : "TEMP", name,
                                     later_tables[i].definition);
        database_script(db, script);
        free(script);
    }
}

static void create_tables(struct database *db)
{
    char *script =
        memory_format("BEGIN; %s PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT",
                      TABLES, APPLICATION_ID, SCHEMA_VERSION);
    database_script(db, script);
    free(script);
}

bool schema_prepare(struct database *db, bool create, struct error *err)
{
    const int64_t application = database_integer(db, "PRAGMA application_id", NULL);
    const int64_t version = database_integer(db, "PRAGMA user_version", NULL);
    const bool empty = database_integer(db, "SELECT count(*) FROM sqlite_schema", NULL) == 0;
    if (!database_check(db, err))
        return false;
    if (empty ? !create : application != APPLICATION_ID)
        return FAIL(err, "%s holds no Pathsmith campaign; name another folder", db->path);
    if (version > SCHEMA_VERSION)
        return FAIL(err, "%s has format %lld, and this Pathsmith reads format %d; use a newer one",
                    db->path, (long long)version, SCHEMA_VERSION);
    /* With a write-ahead log a commit is one write, and survives the death of the process. */
    if (create)
        database_script(db, "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                            "PRAGMA foreign_keys = ON");
    if (empty)
        create_tables(db);
    add_later_tables(db, create);
    return database_check(db, err);
}
