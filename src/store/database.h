/* A thin layer over SQLite. Values are always bound, never spliced into SQL.
 *
 * The first failure sticks: later calls do nothing, so a caller checks once, after a run of them.
 */
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <sqlite3.h>
#include <stdint.h>

struct value {
    int type; /* SQLITE_INTEGER and so on. */
    int64_t integer;
    double real;
    const void *bytes;
    size_t size;
};

#define INTEGER(x) ((struct value){.type = SQLITE_INTEGER, .integer = (int64_t)(x)})
#define REAL(x) ((struct value){.type = SQLITE_FLOAT, .real = (x)})
#define TEXT(x) ((struct value){.type = SQLITE_TEXT, .bytes = (x)}) /* NULL gives NULL. */
#define BLOB(x, n) ((struct value){.type = SQLITE_BLOB, .bytes = (x), .size = (n)})
/* One for each `?` of a statement. Pass NULL for a statement that has none. */
#define VALUES(...) ((const struct value[]){__VA_ARGS__})

struct prepared {
    const char *sql;
    sqlite3_stmt *statement;
};

struct database {
    sqlite3 *connection;
    char *path;
    ARRAY(struct prepared) prepared;
    bool failed;
    bool is_damaged; /* The failure lies in what the file holds. */
    struct error failure;
};

/* Close it even if opening failed. */
void database_open(struct database *db, const char *path, bool writable);
void database_close(struct database *db);
/* False if anything has failed since the database was opened. */
bool database_check(const struct database *db, struct error *err);

/* Runs any number of statements that take no values. */
void database_script(struct database *db, const char *sql);

/* In these, `sql` is one statement and a string constant: it is prepared only once. */
void database_execute(struct database *db, const char *sql, const struct value *values);
/* The first column of the last row, or 0. */
int64_t database_integer(struct database *db, const char *sql, const struct value *values);
/* Call database_next on the result until it returns false. */
sqlite3_stmt *database_query(struct database *db, const char *sql, const struct value *values);
bool database_next(struct database *db, sqlite3_stmt *rows);

/* A column of the current row; "" for NULL. */
const char *database_text(sqlite3_stmt *rows, int column);
