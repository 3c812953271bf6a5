/* The output folder: what it keeps, what it remembers when reopened, and what it refuses. */
#include "store/overview.h"
#include "store/results.h"
#include "store/test.h"
#include "store/trial_log.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#define AWKWARD "a'); DROP TABLE findings; --.c"

struct fixture {
    char path[32];
    struct subject subject;
    struct store store;
    struct results results;
    struct finding finding;
    struct error err;
};

static void open_store(struct fixture *f)
{
    assert_true(store_open(&f->store, f->path, true, &f->err));
    results_open(&f->results, &f->store, &f->subject);
}

static void close_store(struct fixture *f)
{
    results_close(&f->results);
    store_close(&f->store);
}

static void begin(struct fixture *f)
{
    *f = (struct fixture){
        "/tmp/pathsmith-store-XXXXXX",
        .subject.program.branch_count = 4,
    };
    assert_non_null(mkdtemp(f->path));
    layout_init(&f->subject.command.layout);
    assert_true(layout_add(&f->subject.command.layout, SOURCE_STDIN, NULL, 8, &f->err));
    open_store(f);
}

static void end(struct fixture *f)
{
    close_store(f);
    ARRAY_FREE(f->finding.input);
    assert_true(file_remove_tree(AT_FDCWD, f->path));
}

static struct offer offer_of(struct fixture *f, const char *text, const uint32_t *branch)
{
    const struct layout *layout = &f->subject.command.layout;
    input_clear(&f->finding.input, layout);
    input_set(&f->finding.input, &layout->sources[0], (const uint8_t *)text, strlen(text));
    return (struct offer){f->finding.input, *branch, .last_branch = UINT32_MAX, .branches = branch,
                          .branch_count = 1};
}

/* Settles an input that takes one branch, and returns the id of its finding. The branch is its
 * symptom too, and its decision is the place of a finding. */
static uint32_t offer(struct fixture *f, const char *text, enum outcome outcome, uint32_t branch)
{
    const struct offer offered = offer_of(f, text, &branch);
    struct diagnosis *diagnosis = &f->finding.diagnosis;
    *diagnosis =
        (struct diagnosis){outcome, .signal = SIGSEGV, .culprit = {.file = AWKWARD, .line = 3}};
    snprintf(diagnosis->cause, sizeof diagnosis->cause, "%d at %u", outcome, branch / 2);
    uint32_t id;
    assert_true(results_settle(&f->results, &offered, &f->finding, &id, &f->err));
    return id;
}

static void assert_kept(struct fixture *f, const char *name, const char *text)
{
    char *path = store_path(&f->store, name);
    struct test test = {0};
    assert_true(test_exists(path) && test_read(&test, path, &f->err));
    assert_int_equal(test.files.count, 1);
    ARRAY_EACH(file, test.files) {
        assert_string_equal(file->name, "stdin");
        assert_string_equal(file->bytes.items, text);
    }
    test_release(&test);
    free(path);
}

static void keeps_what_adds_coverage_across_a_reopening(void **state)
{
    (void)state;
    struct fixture f;
    begin(&f);
    offer(&f, "one", OUTCOME_EXIT, 0);
    offer(&f, "same", OUTCOME_EXIT, 0);
    close_store(&f);
    open_store(&f);
    offer(&f, "again", OUTCOME_EXIT, 0);
    offer(&f, "two", OUTCOME_EXIT, 3);
    assert_true(f.results.test_count == 2 && f.results.covered_count == 2);
    assert_kept(&f, "tests/000001", "one");
    assert_kept(&f, "tests/000002", "two");
    end(&f);
}

static void replaces_a_test_that_a_kill_left_unrecorded(void **state)
{
    (void)state;
    struct fixture f;
    begin(&f);
    offer(&f, "lost", OUTCOME_EXIT, 0);
    database_script(&f.store.db, "DELETE FROM coverage; DELETE FROM tests");
    close_store(&f);
    open_store(&f);
    offer(&f, "found", OUTCOME_EXIT, 0);
    assert_kept(&f, "tests/000001", "found");
    end(&f);
}

static void groups_findings_by_cause(void **state)
{
    (void)state;
    struct fixture f;
    begin(&f);
    assert_int_equal(offer(&f, "first", OUTCOME_CRASH, 0), 1);
    assert_int_equal(offer(&f, "same", OUTCOME_CRASH, 0), 1);
    assert_int_equal(offer(&f, "other", OUTCOME_CRASH, 1), 1);
    assert_int_equal(offer(&f, "hang", OUTCOME_HANG, 0), 2);
    assert_int_equal(offer(&f, "line", OUTCOME_CRASH, 2), 3);
    assert_kept(&f, "findings/crash-001", "first");
    assert_kept(&f, "findings/crash-001/also-001", "other");
    assert_kept(&f, "findings/hang-001", "hang");
    assert_kept(&f, "findings/crash-002", "line");
    assert_int_equal(f.results.test_count, 0);

    json_t *overview = overview_json(&f.store);
    const json_t *first = json_array_get(json_object_get(overview, "findings"), 0);
    assert_string_equal(json_string_value(json_object_get(first, "location")), AWKWARD ":3");
    assert_string_equal(json_string_value(json_object_get(first, "signal")), "SIGSEGV");
    json_decref(overview);
    end(&f);
}

static void knows_a_cause_of_the_first_release_by_its_place(void **state)
{
    (void)state;
    struct fixture f;
    begin(&f);
    offer(&f, "old", OUTCOME_CRASH, 0);
    database_script(&f.store.db, "UPDATE findings SET cause = 'crash at /old/a.c:12',"
                                 " location = '/old/a.c:12', function = 'get'");
    struct diagnosis *diagnosis = &f.finding.diagnosis;
    diagnosis->culprit = (struct frame){"get", "/new/a.c", .line = 12};
    assert_true(results_know_cause(&f.results, diagnosis));
    diagnosis->culprit.line = 2;
    assert_false(results_know_cause(&f.results, diagnosis));
    end(&f);
}

static void knows_a_symptom_once_it_is_confirmed_or_has_often_failed(void **state)
{
    (void)state;
    struct fixture f;
    const uint32_t real = 0, elusive = 2;
    uint32_t id;
    begin(&f);
    struct offer offered = offer_of(&f, "real", &real);
    assert_true(results_set_aside(&f.results, &offered, CONFIRMATION_PENDING, &f.err));
    assert_kept(&f, "unconfirmed/0000000000000000", "real");
    assert_false(results_recognises(&f.results, &offered, &id));
    offer(&f, "real", OUTCOME_CRASH, real);
    assert_false(folder_has(f.path, STORE_UNCONFIRMED));
    close_store(&f);
    open_store(&f);
    assert_true(results_recognises(&f.results, &offered, &id) && id == 1);

    offered = offer_of(&f, "elusive", &elusive);
    for (uint32_t i = 0; i < 3; i++) {
        assert_false(results_recognises(&f.results, &offered, &id));
        offer(&f, "elusive", OUTCOME_EXIT, elusive);
    }
    assert_true(results_recognises(&f.results, &offered, &id) && id == 0);
    assert_kept(&f, "tests/000001", "elusive");
    end(&f);
}

static void recalls_only_the_same_finished_trial(void **state)
{
    (void)state;
    struct fixture f;
    begin(&f);
    const struct trial_record asked = {{.random_seed = UINT64_MAX}, PHASE_find, 1, 2};
    struct trial_record done = asked, recalled = asked;
    done.totals.covered = 2;
    ARRAY_PUSH(done.branches, 5);
    ARRAY_PUSH(done.findings, offer(&f, "crash", OUTCOME_CRASH, 0));
    trial_log_put(&f.store, &done);
    assert_false(trial_log_recall(&f.store, &recalled));

    done.finished = true;
    trial_log_put(&f.store, &done);
    assert_true(trial_log_recall(&f.store, &recalled));
    assert_true(recalled.totals.covered == 2 && recalled.branches.items[0] == 5);
    assert_int_equal(recalled.findings.count, 1);
    assert_int_equal(trial_log_begin(&f.store).trials, 1);

    trial_record_clear(&recalled);
    recalled.trial.heuristic.weights[7] = 0.5;
    assert_false(trial_log_recall(&f.store, &recalled));
    assert_true(database_check(&f.store.db, &f.err));
    trial_record_clear(&done);
    end(&f);
}

static void refuses_a_second_campaign_and_a_newer_format(void **state)
{
    (void)state;
    struct fixture f;
    struct store other;
    begin(&f);
    assert_false(store_open(&other, f.path, true, &f.err));
    assert_non_null(strstr(f.err.message, "another campaign"));
    database_script(&f.store.db, "PRAGMA user_version = 77");
    assert_false(store_open_to_read(&other, f.path, &f.err));
    assert_non_null(strstr(f.err.message, "format 77"));
    end(&f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keeps_what_adds_coverage_across_a_reopening),
        cmocka_unit_test(replaces_a_test_that_a_kill_left_unrecorded),
        cmocka_unit_test(groups_findings_by_cause),
        cmocka_unit_test(knows_a_cause_of_the_first_release_by_its_place),
        cmocka_unit_test(knows_a_symptom_once_it_is_confirmed_or_has_often_failed),
        cmocka_unit_test(recalls_only_the_same_finished_trial),
        cmocka_unit_test(refuses_a_second_campaign_and_a_newer_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
