/* Prepares each statement once, binds its values, and remembers the first failure. */
#include "store/database.h"

enum { BUSY_MILLISECONDS = 5000 };

static bool succeeded(struct database *db, int code)
{
    if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE && !db->failed) {
        db->is_damaged = code == SQLITE_NOTADB || code == SQLITE_CORRUPT || code == SQLITE_ERROR;
        db->failed = true;
        error_set(&db->failure, "cannot use %s: %s; %s", db->path, sqlite3_errmsg(db->connection),
                  db->is_damaged ? "start a new campaign, with -i to keep the tests"
                  : code == SQLITE_BUSY
                      ? "wait for the report or export that is reading it"
                      : "check the disk's free space and permissions, then use --resume");
    }
    return !db->failed;
}

static bool has_locks(sqlite3 *connection)
{
    sqlite3_file *file = NULL;
    int is_held;
    sqlite3_file_control(connection, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    return !file || !file->pMethods ||
           file->pMethods->xCheckReservedLock(file, &is_held) == SQLITE_OK;
}

/* Some network file systems have no locks. There each process keeps its own index of the log. */
void database_open(struct database *db, const char *path, bool writable)
{
    /* SQLite would take a relative path that starts with "file:" for a URI. */
    char *plain = memory_format("%s%s", path[0] == '/' ? "" : "./", path);
    const int flags = writable ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
    *db = (struct database){.path = memory_format("%s", path)};
    if (succeeded(db, sqlite3_open_v2(plain, &db->connection, flags, NULL)) &&
        !has_locks(db->connection)) {
        sqlite3_close(db->connection);
        succeeded(db, sqlite3_open_v2(plain, &db->connection, flags, "unix-none"));
        database_script(db, "PRAGMA locking_mode = EXCLUSIVE");
    }
    if (!db->failed)
        sqlite3_busy_timeout(db->connection, BUSY_MILLISECONDS);
    free(plain);
}

void database_close(struct database *db)
{
    ARRAY_EACH(prepared, db->prepared)
        sqlite3_finalize(prepared->statement);
    ARRAY_FREE(db->prepared);
    sqlite3_close(db->connection);
    free(db->path);
    *db = (struct database){0};
}

bool database_check(const struct database *db, struct error *err)
{
    if (db->failed)
        *err = db->failure;
    return !db->failed;
}

void database_script(struct database *db, const char *sql)
{
    if (!db->failed)
        succeeded(db, sqlite3_exec(db->connection, sql, NULL, NULL, NULL));
}

static sqlite3_stmt *prepare(struct database *db, const char *sql)
{
    ARRAY_EACH(prepared, db->prepared)
        if (prepared->sql == sql)
            return prepared->statement;
    sqlite3_stmt *statement = NULL;
    if (succeeded(db, sqlite3_prepare_v2(db->connection, sql, -1, &statement, NULL)))
        ARRAY_PUSH(db->prepared, (struct prepared){sql, statement});
    return statement;
}

static int bind(sqlite3_stmt *statement, int index, const struct value *value)
{
    const sqlite3_destructor_type copy = SQLITE_TRANSIENT;
    switch (value->type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, index, value->integer);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(statement, index, value->real);
    case SQLITE_TEXT:
        return sqlite3_bind_text(statement, index, value->bytes, -1, copy);
    default:
        return sqlite3_bind_blob64(statement, index, value->bytes, value->size, copy);
    }
}

sqlite3_stmt *database_query(struct database *db, const char *sql, const struct value *values)
{
    sqlite3_stmt *statement = db->failed ? NULL : prepare(db, sql);
    for (int i = 0; values && i < sqlite3_bind_parameter_count(statement); i++)
        succeeded(db, bind(statement, i + 1, &values[i]));
    return statement;
}

bool database_next(struct database *db, sqlite3_stmt *rows)
{
    const int code = db->failed ? SQLITE_DONE : sqlite3_step(rows);
    if (code == SQLITE_ROW)
        return true;
    succeeded(db, code);
    sqlite3_reset(rows);
    return false;
}

int64_t database_integer(struct database *db, const char *sql, const struct value *values)
{
    int64_t integer = 0;
    for (sqlite3_stmt *rows = database_query(db, sql, values); database_next(db, rows);)
        integer = sqlite3_column_int64(rows, 0);
    return integer;
}

void database_execute(struct database *db, const char *sql, const struct value *values)
{
    database_integer(db, sql, values);
}

const char *database_text(sqlite3_stmt *rows, int column)
{
    const unsigned char *text = sqlite3_column_text(rows, column);
    return text ? (const char *)text : "";
}
