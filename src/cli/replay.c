/* pathsmith replay: runs kept inputs again, confined, with the recorded command or another.
 *
 * The sources of input are taken from each test's own files, so a test that was copied out of its
 * campaign, or edited, runs too. One test shows the program's output; many give a line each. */
#include "exec/replay.h"

#include "base/process.h"
#include "cli/report.h"
#include "cli/settings.h"
#include "cli/setup.h"
#include "cli/terminal.h"
#include "exec/environment.h"
#include "store/finding.h"
#include "store/overview.h"
#include "store/test.h"

#include "triage/recheck.h"
#include <errno.h>
#include <signal.h>
#include <unistd.h>

struct replayed {
    char *path;
    struct test test;
};

struct replay {
    struct options *options;
    ARRAY(struct replayed) tests;
    bool single; /* The user named one test. */
    char *out;   /* The absolute path of the tests' campaign, or NULL. */
    struct recorded_command recorded;
    string_array writable; /* Absolute. */
    json_t *runs;
    size_t failures;
};

static bool gather(struct replay *replay, const char *folder, struct error *err)
{
    string_array names = {0};
    bool ok = folder_list(folder, &names, err);
    if (ok && test_exists(folder)) {
        struct replayed replayed = {.path = memory_format("%s", folder)};
        ok = test_read(&replayed.test, folder, err);
        ARRAY_PUSH(replay->tests, replayed);
    }
    for (size_t i = 0; ok && !replay->single && i < names.count; i++) {
        char *path = folder_join(folder, names.items[i]);
        ok = !folder_exists(path) || gather(replay, path, err);
        free(path);
    }
    strings_free(&names);
    return ok;
}

/* Keeps paths valid when the working folder changes. */
static void allow(struct replay *replay, const word_list *paths, const char *base)
{
    ARRAY_EACH(path, *paths)
        ARRAY_PUSH(replay->writable, folder_resolve(base, *path));
}

/* The recorded command runs as it did, but for what the user says now. Another program gets only
 * its terminal, limits and variables, and none of its freedoms. */
static bool inherit(struct replay *replay, struct error *err)
{
    struct options *options = replay->options;
    const struct options *recorded = &replay->recorded.options;
    options->out = replay->out;
    options->tty |= recorded->tty;
    if (!options->variables_size)
        options->variables_size = recorded->variables_size;
    if (!options_given(options, "timeout"))
        options->limits.seconds = recorded->limits.seconds;
    if (!options_given(options, "memory"))
        options->limits.memory = recorded->limits.memory;
    ARRAY_EACH(name, recorded->passed)
        ARRAY_PUSH(options->passed, *name);
    if (options->program)
        return true;

    char *here = getcwd(NULL, 0);
    allow(replay, &options->writable, here ? here : ".");
    allow(replay, &recorded->writable, replay->recorded.folder);
    free(here);
    ARRAY_ASSIGN(options->writable, replay->writable.items, replay->writable.count);
    options->unconfined |= recorded->unconfined;
    options->program = recorded->program;
    options->libraries = recorded->libraries;
    environment_anchor();
    return chdir(replay->recorded.folder) == 0 ||
           FAIL(err, "cannot enter %s, where the campaign ran: %s; name the program after `--`",
                replay->recorded.folder, strerror(errno));
}

static bool prepare(struct replay *replay, struct error *err)
{
    const char *path = replay->options->operand;
    if (!folder_exists(path))
        return FAIL(err, "%s is not a folder; name an output folder, or a test's folder", path);
    replay->single = test_exists(path);
    if (replay->options->gdb && (!replay->single || replay->options->json))
        return FAIL(err,
                    "--gdb is for one test, without --json; name a test's or a finding's folder");
    if (!gather(replay, path, err))
        return false;
    if (replay->tests.count == 0)
        return FAIL(err, "%s holds no test; name an output folder, or a test's folder", path);
    replay->out = settings_find_campaign(path);
    if (replay->out)
        return settings_recall(&replay->recorded, replay->out, err) && inherit(replay, err);
    return replay->options->program ||
           FAIL(err, "%s is in no output folder, so its command is unknown; add `-- PROGRAM ARGS`",
                path);
}

/* Makes the options name the test's sources. Arguments are in ARGS already. */
static void declare_sources(struct options *options, const struct test *test)
{
    options->stdin_size = options->socket_size = options->files.size = options->failure_kinds = 0;
    variable_list_free(&options->environment);
    variable_list_free(&options->files.named);
    ARRAY_EACH(file, test->files) {
        const uint32_t size = (uint32_t)MIN(MAX(file->bytes.count, 1), MAX_INPUT_SIZE);
        const char *dot = strchr(file->name, '.');
        if (file->kind == SOURCE_STDIN)
            options->stdin_size = size;
        else if (file->kind == SOURCE_FAILURES)
            options->failure_kinds = UINT32_MAX;
        else if (file->kind == SOURCE_SOCKET)
            options->socket_size = size;
        else if (file->kind == SOURCE_FILE && !dot)
            options->files.size = size;
        else if (dot)
            ARRAY_PUSH(*(file->kind == SOURCE_ENV ? &options->environment : &options->files.named),
                       (struct variable){memory_format("%s", dot + 1), size});
    }
}

static bool check_arguments(const struct options *options, const char *path, struct error *err)
{
    if (setup_names_file(options->program) == (options->files.size > 0))
        return true;
    return options->files.size
               ? FAIL(err, "%s has a file for the program; put @@ in ARGS where its path goes",
                      path)
               : FAIL(err, "ARGS has @@, but %s has no file; leave out @@", path);
}

static bool build_input(struct input *input, const struct layout *layout,
                        const struct replayed *replayed, struct error *err)
{
    input_clear(input, layout);
    ARRAY_EACH(file, replayed->test.files) {
        const struct source *source = test_source(file, layout);
        if (!source || !input_set(input, source, file->bytes.items, file->bytes.count))
            return FAIL(err, "ARGS has no room for %s of %s; put @arg:%zu where it goes",
                        file->name, replayed->path, MAX(file->bytes.count, 1));
    }
    test_count_arguments(&replayed->test, layout, input);
    return true;
}

/* `violation` is the heading of one that the run survived, or NULL. */
static void report_run(struct replay *replay, const char *path, struct replay_result result,
                       const char *violation)
{
    if (violation)
        result = (struct replay_result){OUTCOME_CRASH, .status = SIGABRT};
    const bool exited = result.outcome == OUTCOME_EXIT;
    char *signal = result.outcome == OUTCOME_CRASH ? finding_signal_name(result.status) : NULL;
    replay->failures += outcome_is_finding(result.outcome);
    json_array_append_new(replay->runs,
                          json_pack("{so ss so so}", "test", json_text(path), "outcome",
                                    outcome_name(result.outcome), "status",
                                    exited ? json_integer(result.status) : json_null(), "signal",
                                    json_text(signal)));
    if (!replay->options->json) {
        FILE *stream = replay->single ? stderr : stdout;
        terminal_put_safely(path, stream);
        fprintf(stream, ": %s", outcome_name(result.outcome));
        if (exited)
            fprintf(stream, " %d", result.status);
        else if (signal)
            fprintf(stream, " by %s", violation ? violation : signal);
        fputc('\n', stream);
    }
    free(signal);
}

static void look_at_children(const struct command *command, const struct input *input,
                             struct replay_result *result)
{
    const int32_t signal = recheck_child(command, input);
    if (signal)
        *result = (struct replay_result){OUTCOME_CRASH, .status = signal};
    else
        terminal_note("the finding is the crash of a child, which a replay sees only on a build "
                      "by pathsmith-cc");
}

static void note_injector(void)
{
    char *source = process_installed("lib/pathsmith/" INJECTOR_SOURCE);
    terminal_note(
        "the finding needs calls to fail, which a static build prevents, and an optimiser may "
        "renumber; if this build has clang's sanitizers, link %s into it",
        source);
    free(source);
}

static bool run_test(struct replay *replay, const struct replayed *replayed, struct error *err)
{
    const int out = replay->options->json ? STDERR_FILENO : STDOUT_FILENO;
    json_t *finding = finding_load(replayed->path);
    const bool is_leak = finding_is(finding, OUTCOME_LEAK);
    const bool is_violation = json_object_get(finding, FINDING_OBJECT) && !is_leak;
    const bool is_in_child = json_flag_at(finding, FINDING_IN_CHILD) && !is_violation;
    const struct replay_setting setting = {
        .out = replay->single ? out : -1,
        .errors = replay->single ? STDERR_FILENO : -1,
        .speed = json_flag_at(finding, FINDING_OPTIMISED) ? SPEED_FAST : SPEED_TRACED,
        .under_gdb = replay->options->gdb,
    };
    struct command command;
    struct replay_result result;
    struct input input = {0};
    declare_sources(replay->options, &replayed->test);
    const bool needs_failures = finding && replay->options->failure_kinds && replay->single;
    const bool may_give_up = !finding && replay->options->failure_kinds;
    json_decref(finding);
    bool ok = check_arguments(replay->options, replayed->path, err) &&
              setup_command(&command, replay->options, err) &&
              build_input(&input, &command.layout, replayed, err);
    command.seeks_leaks = is_leak;
    ok = ok && replay_run(&command, &input, setting, &result, err);
    if (ok && may_give_up)
        replay_allow_giving_up(&result);
    const char *heading = ok && is_violation && result.outcome == OUTCOME_EXIT && !setting.under_gdb
                              ? recheck_memory(&command, &input)
                              : NULL;
    if (ok && is_in_child && result.outcome == OUTCOME_EXIT && !setting.under_gdb)
        look_at_children(&command, &input, &result);
    if (ok && needs_failures && !heading && result.outcome == OUTCOME_EXIT && !setting.under_gdb)
        note_injector();
    if (ok && result.is_output_cut)
        terminal_note("warning: the program wrote too much, and the rest is not shown");
    if (ok && !setting.under_gdb)
        report_run(replay, replayed->path, result, heading);
    ARRAY_FREE(input);
    return ok;
}

static void report_all(const struct replay *replay)
{
    const size_t count = json_array_size(replay->runs);
    if (replay->options->json) {
        json_t *json =
            json_pack("{si so so sO}", "format", OVERVIEW_FORMAT, "tests", json_count(count),
                      "failures", json_count(replay->failures), "runs", replay->runs);
        terminal_put_json(json);
        json_decref(json);
    } else if (!replay->single) {
        printf("%zu input%s; %zu crashed or hung\n", count, label_plural(count), replay->failures);
    }
}

static void replay_free(struct replay *replay)
{
    ARRAY_EACH(replayed, replay->tests) {
        test_release(&replayed->test);
        free(replayed->path);
    }
    ARRAY_FREE(replay->tests);
    settings_free(&replay->recorded);
    strings_free(&replay->writable);
    json_decref(replay->runs);
    free(replay->out);
}

enum status verb_replay(struct options *options, struct error *err)
{
    if (options->check)
        return report_check(options, err);
    struct replay replay = {.options = options, .runs = json_array()};
    bool ok = prepare(&replay, err);
    terminal_catch_interrupts();
    if (ok)
        setup_warn_of_gaps(options);
    ARRAY_EACH(replayed, replay.tests)
        ok = ok &&
             (!terminal_interrupted() || FAIL(err, "interrupted before %s", replayed->path)) &&
             run_test(&replay, replayed, err);
    if (ok)
        report_all(&replay);
    replay_free(&replay);
    return !ok ? STATUS_ERROR : replay.failures ? STATUS_FINDINGS : STATUS_DONE;
}
