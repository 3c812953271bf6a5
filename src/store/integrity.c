/* A campaign names its next test and finding from the database. With one that is blank, damaged or
 * behind, it would write over those that it has, and report none of them. */
#include "store/integrity.h"

#include "store/database.h"
#include "store/folder.h"
#include "store/names.h"

#include <sys/stat.h>

static bool has_entries(const char *path, const char *name)
{
    char *folder = folder_join(path, name);
    string_array names = {0};
    struct error ignored;
    folder_list(folder, &names, &ignored);
    const bool has_any = names.count > 0;
    strings_free(&names);
    free(folder);
    return has_any;
}

/* None of these is written before the database has its tables. */
static bool has_results(const char *path)
{
    return has_entries(path, STORE_TESTS) || has_entries(path, STORE_FINDINGS) ||
           has_entries(path, STORE_UNCONFIRMED) || folder_has(path, STORE_HEURISTIC) ||
           folder_has(path, STORE_COMPARISON);
}

static bool fail_orphaned(const char *path, const char *state, struct error *err)
{
    return FAIL(err,
                "%s has results, but its " STORE_DATABASE " is %s; restore that, or start a new "
                "campaign from them, with -i %s -o NEW",
                path, state, path);
}

static bool is_intact(struct database *db)
{
    return database_integer(db, "SELECT quick_check = 'ok' FROM pragma_quick_check(1)", NULL) &&
           database_integer(db, "SELECT count(*) FROM sqlite_schema", NULL) > 0;
}

/* How many entries of the folder `name` the database does not know: `sql` is true of those. */
static size_t count_unknown(struct database *db, const char *path, const char *name,
                            const char *sql)
{
    char *folder = folder_join(path, name);
    string_array entries = {0};
    struct error ignored;
    size_t count = 0;
    folder_list(folder, &entries, &ignored);
    ARRAY_EACH(entry, entries)
        count += database_integer(db, sql, VALUES(TEXT(*entry))) != 0;
    strings_free(&entries);
    free(folder);
    return count;
}

/* A campaign that is killed may leave one input that the database has yet to hear of. There are
 * more if the database is an old copy, or has lost its log. */
static bool is_up_to_date(struct database *db, const char *path)
{
    const size_t tests =
        count_unknown(db, path, STORE_TESTS,
                      "SELECT CAST(? AS INTEGER) > (SELECT ifnull(max(id), 0) FROM tests)");
    const size_t findings =
        count_unknown(db, path, STORE_FINDINGS,
                      "SELECT ?1 GLOB '*-[0-9][0-9][0-9]' AND NOT EXISTS"
                      " (SELECT 1 FROM findings WHERE name = '" STORE_FINDINGS "/' || ?1)");
    return tests + findings <= 1;
}

/* An empty database is not even opened, since SQLite would delete its log. Nor would SQLite notice
 * that the last page is cut short. */
bool integrity_check(const char *path, struct error *err)
{
    enum { PAGE_SIZE = 4096 };
    if (!has_results(path))
        return true;
    if (!folder_has(path, STORE_DATABASE))
        return fail_orphaned(path, "missing", err);
    struct database db = {0};
    struct stat status = {0};
    char *file = folder_join(path, STORE_DATABASE);
    stat(file, &status);
    const bool is_cut = status.st_size == 0 || (status.st_size % PAGE_SIZE != 0 &&
                                                !folder_has(path, STORE_DATABASE "-wal"));
    if (!is_cut)
        database_open(&db, file, true);
    bool ok = !is_cut && is_intact(&db);
    if (db.failed && !db.is_damaged)
        database_check(&db, err);
    else if (!ok)
        fail_orphaned(path, status.st_size ? "damaged" : "empty", err);
    else
        ok = is_up_to_date(&db, path) || fail_orphaned(path, "older than they are", err);
    database_close(&db);
    free(file);
    return ok;
}
