/* Opens the output folder. The database is made first and marks the folder as a campaign's, so one
 * that was killed at any moment can be resumed. The lock is the kernel's, and dies with us. */
#include "store/store.h"

#include "store/integrity.h"
#include "store/schema.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

char *store_path(const struct store *store, const char *name)
{
    return folder_join(store->path, name);
}

bool store_exists(const char *path)
{
    return folder_has(path, STORE_DATABASE);
}

bool store_check_unused(const char *path, bool resume, struct error *err)
{
    if (access(path, F_OK) != 0)
        return true;
    if (!folder_exists(path))
        return FAIL(err, "%s is not a folder; name another with -o", path);
    if (store_exists(path))
        return resume
                   ? integrity_check(path, err)
                   : FAIL(err,
                          "%s already holds a campaign; continue it with --resume, or name another "
                          "folder with -o",
                          path);
    if (resume && !integrity_check(path, err))
        return false;
    string_array names = {0};
    const bool ok =
        folder_list(path, &names, err) &&
        (names.count == 0 ||
         FAIL(err, "%s is not empty and holds no campaign; name another folder with -o", path));
    strings_free(&names);
    return ok;
}

static bool lock(struct store *store, struct error *err)
{
    store->lock = open(store->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (store->lock < 0)
        return FAIL(err, "cannot open %s: %s", store->path, strerror(errno));
    /* Some network file systems have no locks; a campaign runs there all the same. */
    if (flock(store->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return FAIL(err,
                    "another campaign is running in %s; wait for it, or name another folder "
                    "with -o",
                    store->path);
    return true;
}

static bool open_database(struct store *store, bool writable, struct error *err)
{
    char *path = store_path(store, STORE_DATABASE);
    database_open(&store->db, path, writable);
    free(path);
    return schema_prepare(&store->db, writable, err);
}

static bool make_subfolder(const struct store *store, const char *name, struct error *err)
{
    char *path = store_path(store, name);
    const bool ok = folder_make(path, err);
    free(path);
    return ok;
}

static void release(struct store *store)
{
    database_close(&store->db);
    if (store->lock >= 0)
        close(store->lock);
    free(store->path);
    *store = (struct store){.lock = -1};
}

bool store_open(struct store *store, const char *path, bool resume, struct error *err)
{
    *store = (struct store){.path = memory_format("%s", path), .lock = -1};
    const bool ok = folder_make(path, err) && lock(store, err) &&
                    store_check_unused(path, resume, err) && open_database(store, true, err) &&
                    make_subfolder(store, STORE_TESTS, err) &&
                    make_subfolder(store, STORE_FINDINGS, err);
    if (!ok)
        release(store);
    return ok;
}

bool store_open_to_read(struct store *store, const char *path, struct error *err)
{
    *store = (struct store){.path = memory_format("%s", path), .lock = -1};
    const bool ok = open_database(store, false, err);
    if (!ok)
        release(store);
    return ok;
}

void store_close(struct store *store)
{
    /* At rest the database is one file, which can be copied, or read in a read-only folder. */
    if (store->lock >= 0)
        database_script(&store->db, "PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE");
    release(store);
}

char *store_setting(struct store *store, const char *name)
{
    char *value = NULL;
    sqlite3_stmt *rows =
        database_query(&store->db, "SELECT value FROM settings WHERE name = ?", VALUES(TEXT(name)));
    while (database_next(&store->db, rows))
        value = value ? value : memory_format("%s", database_text(rows, 0));
    return value;
}

void store_set(struct store *store, const char *name, const char *value)
{
    database_execute(&store->db, "REPLACE INTO settings VALUES (?, ?)",
                     VALUES(TEXT(name), TEXT(value)));
}

void store_set_arguments(struct store *store, const char *const *words)
{
    database_script(&store->db, "SAVEPOINT arguments; DELETE FROM arguments");
    for (size_t i = 0; words[i]; i++)
        database_execute(&store->db, "INSERT INTO arguments VALUES (?, ?)",
                         VALUES(INTEGER(i), TEXT(words[i])));
    database_script(&store->db, "RELEASE arguments");
}

void store_arguments(struct store *store, string_array *words)
{
    sqlite3_stmt *rows =
        database_query(&store->db, "SELECT word FROM arguments ORDER BY position", NULL);
    while (database_next(&store->db, rows))
        ARRAY_PUSH(*words, memory_format("%s", database_text(rows, 0)));
}

void store_set_maps(struct store *store, const byte_array *maps)
{
    database_execute(&store->db, "REPLACE INTO program VALUES (1, ?)",
                     VALUES(BLOB(maps->items, maps->count)));
}

void store_maps(struct store *store, byte_array *maps)
{
    sqlite3_stmt *rows = database_query(&store->db, "SELECT maps FROM program", NULL);
    while (database_next(&store->db, rows)) {
        const size_t size = (size_t)sqlite3_column_bytes(rows, 0);
        ARRAY_ASSIGN(*maps, sqlite3_column_blob(rows, 0), size);
    }
}
