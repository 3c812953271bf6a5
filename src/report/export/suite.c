/* A regression suite that needs only sh. What it expects is recorded as run.sh will see it: in a
 * folder that holds just the files that ARGS names, in the C locale, without a terminal. */
#include "base/map.h"
#include "base/process.h"
#include "exec/environment.h"
#include "protocol/failures.h"
#include "protocol/peer.h"
#include "report/behaviour.h"
#include "report/embed.h"
#include "report/export/addition.h"
#include "report/export/cover.h"
#include "report/export/fixtures.h"
#include "report/memstream.h"
#include "report/rebuild.h"
#include "report/shell.h"

#include <errno.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SLOWNESS = 5 }; /* A test may take this many times the campaign's limit. */

EMBED_FILE(suite_runner, "src/report/export/suite/run.sh");
EMBED_FILE(suite_cmake, "src/report/export/suite/CMakeLists.txt");

struct suite {
    struct export_job *job;
    const char *const *argv; /* With the marks of its files. */
    struct portable_command portable;
    struct fixtures fixtures;
    char *settings;
    index_array chosen;
    struct behaviour *behaviours;
    size_t unsteady; /* Streams. */
    size_t strays;   /* Tests that end otherwise than in the campaign. */
};

/* Writes a file of the suite, and the folders above it. */
static bool put(const struct suite *suite, const char *folder, const char *name, const void *bytes,
                size_t size)
{
    struct error *err = suite->job->err;
    char *path = memory_format("%s/%s/%s", suite->job->folder, folder, name);
    char *parent = memory_format("%.*s", (int)(strrchr(path, '/') - path), path);
    const bool ok = folder_make(parent, err) && file_write(path, bytes, size, err);
    free(parent);
    free(path);
    return ok;
}

static bool copy_in(const struct suite *suite, const char *from, const char *folder,
                    const char *name)
{
    byte_array bytes = {0};
    const bool ok = file_read(from, &bytes, suite->job->err) &&
                    put(suite, folder, name, bytes.items, bytes.count);
    ARRAY_FREE(bytes);
    return ok;
}

static bool take_fixtures(struct suite *suite)
{
    bool ok = folder_make(suite->fixtures.files, suite->job->err);
    for (size_t i = 1; ok && suite->portable.argv.items[i]; i++) {
        char **word = &suite->portable.argv.items[i];
        ok = strcmp(*word, suite->argv[i]) != 0 || fixtures_take(&suite->fixtures, word);
    }
    return ok;
}

/* The campaign's own build has mended none of its findings. */
static void choose_faults(struct suite *suite)
{
    const struct report_model *report = suite->job->report;
    const bool is_other = report->request.other || !rebuild_check(report, NULL, &(struct error){0});
    for (uint32_t i = 0; i < report->inputs.count; i++) {
        const struct kept_input *kept = &report->inputs.items[i];
        if (kept_input_is_fault(kept) && (is_other || !kept->finding))
            ARRAY_PUSH(suite->chosen, i);
    }
}

/* What the user names is taken, whatever it covers. */
static bool choose_part(struct suite *suite)
{
    const struct report_model *report = suite->job->report;
    for (uint32_t i = 0; i < report->inputs.count; i++) {
        const struct kept_input *kept = &report->inputs.items[i];
        if (kept_input_is_within(kept, suite->job->part) &&
            (kept->is_test || kept_input_is_fault(kept) ||
             strcmp(kept->name, suite->job->part) == 0))
            ARRAY_PUSH(suite->chosen, i);
    }
    return suite->chosen.count ||
           FAIL(suite->job->err, "%s/%s holds no test of the campaign; name one that does",
                report->request.out_as_given, suite->job->part);
}

static void drop_present(struct suite *suite, const test_list *present)
{
    struct map hashes = {0};
    size_t count = 0;
    ARRAY_EACH(test, *present)
        map_add(&hashes, test_hash(test));
    ARRAY_EACH(index, suite->chosen)
        if (map_add(&hashes, test_hash(&suite->job->report->inputs.items[*index].test)))
            suite->chosen.items[count++] = *index;
    suite->chosen.count = count;
    map_free(&hashes);
}

static bool choose(struct suite *suite)
{
    struct export_job *job = suite->job;
    test_list present = {0};
    if (job->suite)
        suite_list_tests(job->suite, suite->settings, &present);
    if (!*job->part) {
        cover_choose(&suite->chosen, job->report, present.items, present.count);
        choose_faults(suite);
    }
    const bool ok = !*job->part || choose_part(suite);
    drop_present(suite, &present);
    ARRAY_EACH(test, present)
        test_release(test);
    ARRAY_FREE(present);
    return ok;
}

static bool observe(struct suite *suite)
{
    struct error *err = suite->job->err;
    const char *files = suite->fixtures.files;
    setenv("LC_ALL", "C", true);
    suite->portable.command.tty = false;
    suite->portable.command.needs_view = true;
    return (chdir(files) == 0 || FAIL(err, "cannot enter %s: %s", files, strerror(errno))) &&
           behaviour_establish(suite->behaviours, suite->job->report, &suite->chosen,
                               &suite->portable, err);
}

/* The caller frees it. */
static char *name_of(const struct kept_input *kept)
{
    char *name = memory_format("%s%s", kept->is_test ? "" : "mended-", strchr(kept->name, '/') + 1);
    for (char *slash; (slash = strchr(name, '/'));)
        *slash = '-';
    return name;
}

static bool lacks_failures(const struct suite *suite, const struct kept_input *kept)
{
    ARRAY_EACH(file, kept->test.files)
        if (file->kind == SOURCE_FAILURES)
            return !layout_failures(&suite->portable.command.layout);
    return false;
}

static bool put_test(struct suite *suite, uint32_t index)
{
    static const char exited[] = "exit ";
    struct report_model *report = suite->job->report;
    const struct kept_input *kept = &report->inputs.items[index];
    const struct behaviour *behaviour = &suite->behaviours[index];
    if (lacks_failures(suite, kept)) {
        REPORT_LACKS(report, "%s is left out: it needs a campaign with --fail", kept->name);
        return true;
    }
    if (strncmp(behaviour->ending.text, exited, strlen(exited)) != 0) {
        REPORT_LACKS(report, "%s is left out: %s", kept->name,
                     kept->is_test ? "it does not always exit, with one status"
                                   : "it is not mended in this build");
        return true;
    }
    suite->strays +=
        kept->is_test && kept->status != strtol(behaviour->ending.text + strlen(exited), NULL, 10);
    char *name = name_of(kept), *test = folder_join("tests", name),
         *expected = folder_join("expected", name);
    char *status = memory_format("%s\n", behaviour->ending.text + strlen(exited));
    bool ok = put(suite, expected, "status", status, strlen(status));
    ARRAY_EACH(file, kept->test.files)
        ok = ok && put(suite, test, file->name, file->bytes.items, file->bytes.count);
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        const struct stream *stream = &behaviour->streams[i];
        suite->unsteady += !stream->is_steady && kept->status != GAVE_UP_STATUS;
        if (stream->is_steady)
            ok = ok &&
                 put(suite, expected, stream_names[i], stream->bytes.items, stream->bytes.count);
    }
    suite->job->count++;
    free(status);
    free(expected);
    free(test);
    free(name);
    return ok;
}

/* Only their names: run.sh takes the values from its own environment. */
static void put_variables(FILE *out, const struct command *command)
{
    fputs("with_variables() {\n    \"$@\"", out);
    for (const char *const *name = environment_inherited; *name; name++)
        fprintf(out, " %s", *name);
    for (const char *const *name = command->passed; *name; name++) {
        fputc(' ', out);
        shell_put_word(out, *name);
    }
    fputs("\n}\n", out);
}

/* An argument that a test does not give is not set. */
static void put_arguments(FILE *out, const struct command *command)
{
    command_line words = command_words(command);
    fputs("\nwith_arguments() {\n    \"$@\"", out);
    for (const struct word *word = words.items + 1; word < words.items + words.count; word++) {
        fputc(' ', out);
        if (word->text)
            shell_put_word(out, word->text);
        else if (word->source->rank)
            fprintf(out, "${%s+\"$%s\"}", word->source->name, word->source->name);
        else
            fprintf(out, "\"$%s\"", word->source->name);
    }
    fputs("\n}\n", out);
    ARRAY_FREE(words);
}

static char *make_settings(const struct suite *suite)
{
    const struct source *variables = layout_variables(&suite->portable.command.layout);
    struct memstream buffer;
    FILE *out = memstream_open(&buffer);
    fprintf(out, "# What run.sh needs to know of the program.\nformat=%d\nseconds=%.0f\nname=",
            SUITE_FORMAT, ceil(SLOWNESS * suite->portable.command.limits.seconds));
    shell_put_word(out, basename(suite->portable.argv.items[0]));
    if (variables->ends_run)
        fprintf(out, "\nmost_variables=%u", variables->capacity);
    put_arguments(out, &suite->portable.command);
    put_variables(out, &suite->portable.command);
    fixtures_put_function(&suite->fixtures, out);
    return memstream_take(&buffer);
}

static bool put_runners(const struct suite *suite)
{
    char *script = folder_join(suite->job->folder, "run.sh");
    const bool ok = put(suite, ".", "run.sh", suite_runner, strlen(suite_runner)) &&
                    put(suite, ".", "CMakeLists.txt", suite_cmake, strlen(suite_cmake));
    chmod(script, 0755);
    free(script);
    return ok && put(suite, ".", SUITE_SETTINGS, suite->settings, strlen(suite->settings));
}

/* Copies one of our files, without the first folder of its name. */
static bool put_support(const struct suite *suite, const char *name)
{
    char *place = folder_join("lib/pathsmith", name), *path = process_installed(place);
    const char *slash = strchr(name, '/');
    const bool ok = copy_in(suite, path ? path : place, "support", slash ? slash + 1 : name);
    free(path);
    free(place);
    return ok;
}

/* What an ordinary build of a harness needs. */
static bool support_harness(const struct suite *suite)
{
    static const char *const names[] = {"include/pathsmith.h", "include/crest.h",
                                        "include/klee/klee.h", "libpathsmith.a"};
    bool ok = true;
    for (size_t i = 0; ok && i < LENGTH(names); i++)
        ok = put_support(suite, names[i]);
    return ok;
}

static bool write_suite(struct suite *suite)
{
    struct report_model *report = suite->job->report;
    const bool is_harness =
        report->has_variables || program_find_main(&report->program) == NOT_IN_PROGRAM;
    bool ok = take_fixtures(suite);
    suite->settings = make_settings(suite);
    ok = ok && choose(suite) && observe(suite);
    fixtures_give_back(&suite->fixtures);
    ARRAY_EACH(index, suite->chosen)
        ok = ok && put_test(suite, *index);
    if (ok && !suite->job->count && *suite->job->part && suite->chosen.count)
        return FAIL(suite->job->err, "%s/%s does not end well on %s; mend it, and build that again",
                    report->request.out_as_given, suite->job->part, suite->portable.argv.items[0]);
    if (ok && !suite->job->count && !suite->job->suite)
        return FAIL(suite->job->err, "no test makes %s exit; see `pathsmith replay %s`",
                    suite->portable.argv.items[0], report->request.out_as_given);
    if (suite->strays)
        REPORT_LACKS(report,
                     "%zu test%s ended otherwise than in the campaign; the program may "
                     "need a file that its arguments do not name",
                     suite->strays, label_plural(suite->strays));
    if (suite->unsteady)
        REPORT_LACKS(report,
                     "%zu stream%s of output varied from run to run, and will not be compared",
                     suite->unsteady, label_plural(suite->unsteady));
    return ok && put_runners(suite) && (!is_harness || support_harness(suite)) &&
           (!layout_find(&suite->portable.command.layout, SOURCE_SOCKET) ||
            put_support(suite, PEER_LIBRARY)) &&
           (!layout_failures(&suite->portable.command.layout) ||
            (put_support(suite, INJECTOR_LIBRARY) && put_support(suite, INJECTOR_SOURCE)));
}

bool export_suite(struct export_job *job)
{
    const struct report_request *request = &job->report->request;
    const struct command *command = request->other ? request->other : request->command;
    const size_t count = job->report->inputs.count;
    const char *origin = request->other ? request->here : request->folder;
    char *files = folder_join(job->folder, "files");
    struct suite suite = {
        .job = job,
        .argv = command->argv,
        .fixtures = {.job = job, .origin = origin, .files = files},
        .behaviours = memory_new(count, sizeof *suite.behaviours),
    };
    portable_command_init(&suite.portable, command, origin);
    const bool ok = write_suite(&suite);
    for (size_t i = 0; i < count; i++)
        behaviour_free(&suite.behaviours[i]);
    free(suite.behaviours);
    free(suite.settings);
    ARRAY_FREE(suite.chosen);
    portable_command_free(&suite.portable);
    fixtures_free(&suite.fixtures);
    free(files);
    return ok;
}
