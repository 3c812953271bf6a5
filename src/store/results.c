/* Keeps inputs. Each is published, and then entered in the
 * database. A campaign killed between the two steps gives the same name to the next input that
 * it keeps, so folders and database agree again.
 *
 * Inputs that crash or hang stay out of tests/, so that it can serve as a regression suite. */
#include "store/results.h"

#include "base/bitset.h"
#include "store/differences.h"
#include "triage/diagnose.h"

#include <assert.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define FIELD(key) TEXT(json_text_at(json, key))

/* A symptom that this many examinations failed to repeat is examined no more for its own sake. */
enum { MOST_EXAMINATIONS = 3 };

void results_open(struct results *results, struct store *store, const struct subject *subject)
{
    struct database *db = &store->db;
    const uint32_t branch_count = subject->program.branch_count;
    *results = (struct results){
        .store = store,
        .subject = subject,
        .covered = memory_new(bitset_words(branch_count), sizeof *results->covered),
        .tested = memory_new(bitset_words(branch_count), sizeof *results->tested),
        .test_count = (uint32_t)database_integer(db, "SELECT max(id) FROM tests", NULL),
        .finding_count = (uint32_t)database_integer(db, "SELECT max(id) FROM findings", NULL),
    };
    sqlite3_stmt *rows =
        database_query(db, "SELECT branch, test FROM coverage WHERE branch BETWEEN 0 AND ? - 1",
                       VALUES(INTEGER(branch_count)));
    while (database_next(db, rows)) {
        const size_t branch = (size_t)sqlite3_column_int64(rows, 0);
        results->covered_count += bitset_add(results->covered, branch);
        if (sqlite3_column_int64(rows, 1))
            bitset_add(results->tested, branch);
    }
}

void results_close(struct results *results)
{
    free(results->covered);
    free(results->tested);
}

static struct publication at(const struct results *results, const char *name)
{
    return (struct publication){results->store, &results->subject->command.layout, name};
}

static bool adds_to(const uint64_t *set, const struct offer *offer)
{
    for (size_t i = 0; i < offer->branch_count; i++)
        if (!bitset_has(set, offer->branches[i]))
            return true;
    return false;
}

/* `test` is 0 for a finding, and `folder` is then where its input is. */
static void record_coverage(struct results *results, const struct offer *offer, uint32_t test,
                            const char *folder)
{
    struct database *db = &results->store->db;
    const uint32_t before = results->covered_count;
    for (size_t i = 0; i < offer->branch_count; i++) {
        const uint32_t branch = offer->branches[i];
        if (bitset_add(results->covered, branch)) {
            results->covered_count++;
            database_execute(db, "INSERT INTO coverage VALUES (?, ?, ?, NULL, ?)",
                             VALUES(INTEGER(branch), INTEGER(offer->executions),
                                    REAL(offer->seconds), TEXT(folder)));
        }
        if (test && bitset_add(results->tested, branch))
            database_execute(db, "UPDATE coverage SET test = ? WHERE branch = ?",
                             VALUES(INTEGER(test), INTEGER(branch)));
    }
    if (offer->stage && results->covered_count > before)
        database_execute(db,
                         "INSERT INTO gains VALUES (?, ?)"
                         " ON CONFLICT DO UPDATE SET branches = branches + excluded.branches",
                         VALUES(TEXT(offer->stage), INTEGER(results->covered_count - before)));
}

static bool keep_test(struct results *results, const struct offer *offer, struct error *err)
{
    assert(offer->outcome != OUTCOME_REJECTED); /* A run that broke an assumption is no test. */
    struct database *db = &results->store->db;
    char name[32];
    snprintf(name, sizeof name, STORE_TEST, results->test_count + 1);
    if (!publication_make(at(results, name), &offer->input, NULL, err))
        return false;
    const uint32_t id = ++results->test_count;
    database_execute(db, "BEGIN", NULL);
    database_execute(db, "INSERT INTO tests VALUES (?, ?, ?, nullif(?, -1))",
                     VALUES(INTEGER(id), INTEGER(offer->executions), REAL(offer->seconds),
                            INTEGER(offer->outcome == OUTCOME_EXIT ? offer->status : -1)));
    record_coverage(results, offer, id, NULL);
    database_execute(db, "COMMIT", NULL);
    return true;
}

bool results_offer(struct results *results, const struct offer *offer, struct error *err)
{
    const bool is_new = results->test_count == 0 || adds_to(results->tested, offer);
    return (!is_new || keep_test(results, offer, err)) && database_check(&results->store->db, err);
}

/* The caller frees it. */
static char *cause_of(const struct diagnosis *diagnosis)
{
    return memory_format("%s%s", diagnosis->cause, diagnosis->age == AGE_SURELY_NEW ? ", new" : "");
}

static void enter_finding(struct results *results, const struct offer *offer, const char *name,
                          const struct finding *finding)
{
    json_t *json = finding_json(finding);
    char *cause = cause_of(&finding->diagnosis);
    database_execute(&results->store->db,
                     "INSERT INTO findings VALUES (?, ?, ?, ?, ?, ?, ?, ?, 1, ?, ?)",
                     VALUES(INTEGER(results->finding_count), TEXT(name), TEXT(cause), FIELD("kind"),
                            FIELD("location"), FIELD("function"), FIELD("signal"), FIELD("detail"),
                            INTEGER(offer->executions), REAL(offer->seconds)));
    free(cause);
    json_decref(json);
}

static bool keep_new_finding(struct results *results, const struct offer *offer,
                             const struct finding *finding, struct error *err)
{
    struct database *db = &results->store->db;
    const char *kind = outcome_name(finding->diagnosis.outcome);
    const int64_t earlier =
        database_integer(db, "SELECT count(*) FROM findings WHERE kind = ?", VALUES(TEXT(kind)));
    char name[64];
    snprintf(name, sizeof name, STORE_FINDINGS "/%s-%03u", kind, (uint32_t)earlier + 1);
    if (!publication_make(at(results, name), &offer->input, finding, err))
        return false;
    results->finding_count++;
    database_execute(db, "BEGIN", NULL);
    enter_finding(results, offer, name, finding);
    char *original = folder_join(name, PUBLICATION_ORIGINAL);
    record_coverage(results, offer, 0,
                    publication_has_original(&offer->input, finding) ? original : name);
    free(original);
    database_execute(db, "COMMIT", NULL);
    return true;
}

char *results_finding_name(struct results *results, uint32_t id)
{
    struct database *db = &results->store->db;
    char *name = NULL;
    sqlite3_stmt *rows =
        database_query(db, "SELECT name FROM findings WHERE id = ?", VALUES(INTEGER(id)));
    while (database_next(db, rows))
        name = name ? name : memory_format("%s", database_text(rows, 0));
    return name ? name : memory_format("%s", STORE_FINDINGS);
}

static void record_variant(struct results *results, const struct offer *offer, uint32_t id,
                           const char *name, bool is_new)
{
    struct database *db = &results->store->db;
    database_execute(db, "BEGIN", NULL);
    database_execute(db, "UPDATE findings SET inputs = inputs + ? WHERE id = ?",
                     VALUES(INTEGER(is_new), INTEGER(id)));
    record_coverage(results, offer, 0, name);
    database_execute(db, "COMMIT", NULL);
}

/* Another way to a known finding goes into a folder inside the finding's own. It may be there
 * already: one that a review found has no coverage until a trial runs its input. */
static bool keep_variant(struct results *results, const struct offer *offer, uint32_t id,
                         struct error *err)
{
    struct database *db = &results->store->db;
    const int64_t inputs =
        database_integer(db, "SELECT inputs FROM findings WHERE id = ?", VALUES(INTEGER(id)));
    char *own = results_finding_name(results, id),
         *original = folder_join(own, PUBLICATION_ORIGINAL);
    char *fresh = memory_format("%s/also-%03u", own, (uint32_t)inputs);
    const char *name = publication_holds(at(results, own), &offer->input)        ? own
                       : publication_holds(at(results, original), &offer->input) ? original
                                                                                 : fresh;
    const bool ok =
        database_check(db, err) &&
        (name != fresh || publication_make(at(results, name), &offer->input, NULL, err));
    if (ok)
        record_variant(results, offer, id, name, name == fresh);
    free(fresh);
    free(original);
    free(own);
    return ok;
}

bool results_recognises(struct results *results, const struct offer *offer, uint32_t *id)
{
    struct database *db = &results->store->db;
    sqlite3_stmt *rows = database_query(
        db, "SELECT finding FROM symptoms WHERE symptom = ? AND (finding OR examinations >= ?)",
        VALUES(INTEGER(offer->symptom), INTEGER(MOST_EXAMINATIONS)));
    bool is_known = false;
    for (; database_next(db, rows); is_known = true)
        *id = (uint32_t)sqlite3_column_int64(rows, 0);
    return is_known && !adds_to(results->covered, offer);
}

/* The first release's causes, "KIND at FILE:LINE", "KIND after branch N..." and "hang in FUNCTION
 * of FILE", had no fault. Until such a finding has been revised, it stands for all at its place. */
static uint32_t find_unrevised(struct results *results, const struct diagnosis *diagnosis)
{
    const struct frame *culprit = &diagnosis->culprit;
    return (uint32_t)database_integer(
        &results->store->db,
        "SELECT min(id) FROM findings WHERE kind = ?1 AND cause LIKE kind || ' %'"
        " AND ifnull(function, '') = ?2 AND (cause LIKE 'hang in %'"
        " OR substr('/' || location, -length(?3 || ?4) - 2) = '/' || ?3 || ':' || ?4)",
        VALUES(TEXT(outcome_name(diagnosis->outcome)), TEXT(culprit->function),
               TEXT(basename(culprit->file)), INTEGER(culprit->line)));
}

static uint32_t find_cause(struct results *results, const struct diagnosis *diagnosis)
{
    char *cause = cause_of(diagnosis);
    const int64_t id = database_integer(
        &results->store->db, "SELECT id FROM findings WHERE cause = ?", VALUES(TEXT(cause)));
    free(cause);
    return id ? (uint32_t)id : find_unrevised(results, diagnosis);
}

bool results_know_cause(struct results *results, const struct diagnosis *diagnosis)
{
    return diagnosis->outcome == OUTCOME_DIFFERENCE ? differences_have(results->store, diagnosis)
                                                    : find_cause(results, diagnosis) != 0;
}

/* The caller frees it. */
static char *unconfirmed_name(const struct offer *offer)
{
    return memory_format(STORE_UNCONFIRMED "/%016" PRIx64, offer->symptom);
}

void results_drop_unconfirmed(struct results *results, const char *name)
{
    char *path = store_path(results->store, name);
    file_remove_tree(AT_FDCWD, path);
    *strrchr(path, '/') = '\0';
    rmdir(path);
    free(path);
}

bool results_keep_finding(struct results *results, const struct offer *offer,
                          const struct finding *finding, uint32_t *id, struct error *err)
{
    *id = 0;
    if (finding->diagnosis.outcome == OUTCOME_DIFFERENCE)
        return differences_keep(results->store, &results->subject->command.layout, &offer->input,
                                finding, err);
    *id = find_cause(results, &finding->diagnosis);
    const struct misused_object *object = &finding->diagnosis.object;
    const bool is_near_miss = offer->suspected && !suspicion_is_leak(offer->suspected) &&
                              violation_is_near(object->offset, object->size);
    if (*id)
        return !(is_near_miss || adds_to(results->covered, offer)) ||
               keep_variant(results, offer, *id, err);
    *id = results->finding_count + 1;
    return database_check(&results->store->db, err) &&
           keep_new_finding(results, offer, finding, err);
}

static bool keep_examined(struct results *results, const struct offer *offer,
                          const struct finding *finding, uint32_t *id, struct error *err)
{
    const enum outcome outcome = finding->diagnosis.outcome;
    if (!outcome_is_finding(outcome) && offer->outcome == OUTCOME_CRASH && !offer->suspected &&
        !finding->diagnosis.has_slept)
        return results_set_aside(results, offer, CONFIRMATION_FAILED, err);
    const bool gives_no_test = outcome == OUTCOME_REJECTED ||
                               offer->outcome == OUTCOME_DIFFERENCE ||
                               (offer->suspected && !offer->branch_count);
    const bool ok = outcome_is_finding(outcome)
                        ? results_keep_finding(results, offer, finding, id, err)
                        : gives_no_test || results_offer(results, offer, err);
    char *name = unconfirmed_name(offer);
    if (ok)
        results_drop_unconfirmed(results, name);
    free(name);
    return ok;
}

bool results_settle(struct results *results, const struct offer *offer,
                    const struct finding *finding, uint32_t *id, struct error *err)
{
    *id = 0;
    if (!keep_examined(results, offer, finding, id, err))
        return false;
    database_execute(
        &results->store->db,
        "INSERT INTO symptoms VALUES (?, nullif(?, 0), 1) ON CONFLICT DO UPDATE SET"
        " finding = ifnull(finding, excluded.finding), examinations = examinations + 1",
        VALUES(INTEGER(offer->symptom), INTEGER(*id)));
    return database_check(&results->store->db, err);
}

bool results_set_aside(struct results *results, const struct offer *offer,
                       enum confirmation confirmation, struct error *err)
{
    struct finding finding = {offer->input, .confirmation = confirmation};
    const struct program *program = &results->subject->program;
    if (offer->suspected)
        diagnose_unexamined(&finding.diagnosis,
                            suspicion_is_leak(offer->suspected) ? OUTCOME_LEAK : OUTCOME_CRASH,
                            SIGABRT, UINT32_MAX, program);
    else
        diagnose_unexamined(&finding.diagnosis, offer->outcome, offer->status, offer->last_branch,
                            program);
    char *folder = store_path(results->store, STORE_UNCONFIRMED);
    char *name = unconfirmed_name(offer);
    const bool ok = folder_make(folder, err) &&
                    publication_make(at(results, name), &offer->input, &finding, err);
    free(name);
    free(folder);
    return ok;
}

/* Two findings of the first release may have one cause now; the second then keeps its old one. */
bool results_revise(struct results *results, const char *name, const struct input *old,
                    const struct finding *finding, struct error *err)
{
    struct database *db = &results->store->db;
    json_t *json = finding_json(finding);
    char *cause = cause_of(&finding->diagnosis);
    database_execute(db, "UPDATE OR IGNORE findings SET cause = ? WHERE name = ?",
                     VALUES(TEXT(cause), TEXT(name)));
    free(cause);
    database_execute(
        db, "UPDATE findings SET location = ?, function = ?, signal = ?, detail = ? WHERE name = ?",
        VALUES(FIELD("location"), FIELD("function"), FIELD("signal"), FIELD("detail"), TEXT(name)));
    json_decref(json);
    if (!database_check(db, err) || !publication_revise(at(results, name), old, finding, err))
        return false;
    if (publication_has_original(old, finding))
        database_execute(db,
                         "UPDATE coverage SET finding = finding || '/" PUBLICATION_ORIGINAL "'"
                         " WHERE finding = ?",
                         VALUES(TEXT(name)));
    return database_check(db, err);
}
