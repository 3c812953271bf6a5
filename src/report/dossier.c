#include "report/dossier.h"

#include "base/bitset.h"
#include "base/label.h"
#include "base/map.h"
#include "store/finding.h"
#include "store/overview.h"
#include "store/relocation.h"

static bool load_program(struct dossier *dossier, struct error *err)
{
    byte_array maps = {0};
    store_maps(&dossier->store, &maps);
    const bool ok =
        database_check(&dossier->store.db, err) && program_load(&dossier->program, &maps, err);
    ARRAY_FREE(maps);
    return ok;
}

/* NULL if the folder has no test in it. */
static struct exhibit *add_exhibit(struct dossier *dossier, const char *name)
{
    struct exhibit exhibit = {0};
    struct error ignored;
    char *path = store_path(&dossier->store, name);
    const bool ok = test_read(&exhibit.test, path, &ignored) && exhibit.test.files.count > 0;
    free(path);
    if (!ok) {
        test_release(&exhibit.test);
        return NULL;
    }
    exhibit.name = memory_format("%s", name);
    test_make_input(&exhibit.test, &dossier->commission.command->layout, &exhibit.input);
    ARRAY_EACH(file, exhibit.test.files)
        dossier->has_variables |= file->kind == SOURCE_VARIABLES;
    ARRAY_PUSH(dossier->exhibits, exhibit);
    return &dossier->exhibits.items[dossier->exhibits.count - 1];
}

/* Gives the number of tests that are gone. `by_id` gets the exhibit of each other one. */
static size_t add_tests(struct dossier *dossier, struct map *by_id)
{
    struct database *db = &dossier->store.db;
    size_t gone = 0;
    sqlite3_stmt *rows = database_query(
        db, "SELECT id, printf('" STORE_TEST "', id), status FROM tests ORDER BY id", NULL);
    while (database_next(db, rows)) {
        struct exhibit *exhibit = add_exhibit(dossier, database_text(rows, 1));
        gone += !exhibit;
        if (!exhibit)
            continue;
        exhibit->is_test = true;
        exhibit->status = sqlite3_column_int(rows, 2);
        *map_insert(by_id, (uint64_t)sqlite3_column_int64(rows, 0)) = dossier->exhibits.count - 1;
    }
    return gone;
}

static bool add_finding(struct dossier *dossier, const char *name)
{
    char *folder = store_path(&dossier->store, name);
    json_t *finding = finding_load(folder);
    struct exhibit *exhibit = finding ? add_exhibit(dossier, name) : NULL;
    string_array others = {0};
    struct error ignored;
    if (exhibit) {
        exhibit->owner = exhibit->finding = json_incref(finding);
        folder_list(folder, &others, &ignored);
    }
    ARRAY_EACH(other, others) {
        char *inner = folder_join(name, *other);
        struct exhibit *variant = add_exhibit(dossier, inner);
        if (variant)
            variant->owner = finding;
        free(inner);
    }
    strings_free(&others);
    json_decref(finding);
    free(folder);
    return exhibit != NULL;
}

static size_t add_findings(struct dossier *dossier)
{
    struct database *db = &dossier->store.db;
    size_t gone = 0;
    sqlite3_stmt *rows = database_query(
        db, "SELECT name FROM findings WHERE NOT instr(name, '.') ORDER BY id", NULL);
    while (database_next(db, rows))
        gone += !add_finding(dossier, database_text(rows, 0));
    return gone;
}

static void load_coverage(struct dossier *dossier, struct map *by_id)
{
    struct database *db = &dossier->store.db;
    const uint32_t count = dossier->program.branch_count;
    dossier->covered = memory_new(bitset_words(count), sizeof *dossier->covered);
    dossier->witnesses = memory_new(count, sizeof *dossier->witnesses);
    for (uint32_t branch = 0; branch < count; branch++)
        dossier->witnesses[branch] = NO_EXHIBIT;
    sqlite3_stmt *rows =
        database_query(db, "SELECT branch, test FROM coverage WHERE branch BETWEEN 0 AND ? - 1",
                       VALUES(INTEGER(count)));
    while (database_next(db, rows)) {
        const size_t branch = (size_t)sqlite3_column_int64(rows, 0);
        const uint64_t *exhibit = map_find(by_id, (uint64_t)sqlite3_column_int64(rows, 1));
        bitset_add(dossier->covered, branch);
        if (exhibit)
            dossier->witnesses[branch] = (uint32_t)*exhibit;
    }
}

static void load_results(struct dossier *dossier)
{
    struct map by_id = {0};
    size_t gone = add_tests(dossier, &by_id);
    gone += add_findings(dossier);
    if (gone)
        DOSSIER_LACKS(dossier, "the output folder has lost %zu kept input%s", gone,
                      label_plural(gone));
    load_coverage(dossier, &by_id);
    dossier->overview = overview_json(&dossier->store);
    if (json_flag_at(dossier->overview, "varies"))
        DOSSIER_LACKS(dossier, "%s",
                      "the program varies from run to run, so its tests may not repeat");
    map_free(&by_id);
}

bool dossier_open(struct dossier *dossier, const struct commission *commission, struct error *err)
{
    *dossier = (struct dossier){.commission = *commission};
    if (!store_open_to_read(&dossier->store, commission->out, err))
        return false;
    /* The campaign may be running. One transaction sees it at one moment. */
    database_execute(&dossier->store.db, "BEGIN", NULL);
    bool ok = load_program(dossier, err);
    if (ok) {
        atlas_init(&dossier->atlas, &dossier->program);
        relocation_update_atlas(&dossier->atlas, &dossier->store, commission->folder,
                                commission->here);
        load_results(dossier);
        ok = database_check(&dossier->store.db, err);
    }
    if (!ok)
        dossier_close(dossier);
    return ok;
}

void dossier_close(struct dossier *dossier)
{
    ARRAY_EACH(exhibit, dossier->exhibits) {
        free(exhibit->name);
        test_release(&exhibit->test);
        ARRAY_FREE(exhibit->input);
        json_decref(exhibit->finding);
    }
    ARRAY_FREE(dossier->exhibits);
    strings_free(&dossier->gaps);
    free(dossier->witnesses);
    free(dossier->covered);
    json_decref(dossier->overview);
    atlas_free(&dossier->atlas);
    program_free(&dossier->program);
    store_close(&dossier->store);
}

const char *dossier_program_name(const struct dossier *dossier)
{
    return basename(dossier->commission.command->argv[0]);
}

static bool reads_as(const char *text, const char *in_json)
{
    json_t *json = json_text(text);
    const bool is_same = strcmp(json_string_value(json), in_json) == 0;
    json_decref(json);
    return is_same;
}

/* A location has been through JSON, which has '?' for the bytes of a name that is not UTF-8. */
static bool find_garbled(const struct atlas *atlas, const char *name, uint32_t *file)
{
    size_t matches = 0;
    for (uint32_t i = 0; strchr(name, '?') && i < atlas->files.count; i++) {
        const struct atlas_file *candidate = &atlas->files.items[i];
        if (reads_as(candidate->name, name) || reads_as(candidate->built_path, name)) {
            *file = i;
            matches++;
        }
    }
    return matches == 1;
}

const struct place *dossier_start(const struct dossier *dossier)
{
    const uint32_t start = program_find_main(&dossier->program);
    if (start != NOT_IN_PROGRAM && dossier->atlas.entries[start].count)
        return dossier->atlas.entries[start].items;
    for (size_t i = 0; i < dossier->program.functions.count; i++)
        if (dossier->atlas.entries[i].count)
            return dossier->atlas.entries[i].items;
    return NULL;
}

bool dossier_locate(const struct dossier *dossier, const char *location, uint32_t *file,
                    uint32_t *line)
{
    const char *colon = location ? strrchr(location, ':') : NULL;
    *line = colon ? (uint32_t)strtoul(colon + 1, NULL, 10) : 0;
    if (!colon)
        return false;
    char *name = memory_format("%.*s", (int)(colon - location), location);
    const bool is_found =
        find_garbled(&dossier->atlas, name, file) || atlas_find(&dossier->atlas, name, file);
    free(name);
    return is_found;
}
