/* pathsmith report, pathsmith export and pathsmith replay --check. All three may run the recorded
 * command again, in the folder where it ran. It gets none of its recorded freedoms: looking at
 * someone's results must not hand them the machine. */
#include "cli/report.h"

#include "cli/settings.h"
#include "cli/setup.h"
#include "cli/terminal.h"
#include "report/check.h"
#include "report/export/addition.h"
#include "report/page/page.h"
#include "store/overview.h"

#include <errno.h>
#include <unistd.h>

enum { REPORT_SECONDS = 20 };

struct session {
    struct options *options;
    const char *path; /* As the user gave it. */
    bool is_open;
    char *here, *out, *out_as_given;
    char *operand; /* From the root. */
    struct recorded_command recorded;
    string_array writable;
    word_list setup; /* The recorded command, in its two parts. */
    const char *const *program;
    struct command command, other;
    struct report_model report;
};

typedef ARRAY(struct session) session_array;

/* Fills `json`, and prints the same for people unless that is what the user asked for. */
typedef enum status session_work(const session_array *sessions, json_t *json, struct error *err);

static bool is_for_suite(const struct options *options)
{
    return options->verb == VERB_export && options->format == FORMAT_suite;
}

/* Only --check and a suite may name a part of a campaign. */
static bool find_out(struct session *session, struct error *err)
{
    const char *path = session->path;
    session->here = getcwd(NULL, 0);
    session->operand = realpath(path, NULL);
    if (!session->here || !session->operand)
        return FAIL(err, "cannot find %s: %s; name an output folder", path, strerror(errno));
    session->out = settings_find_campaign(path);
    const bool is_whole = session->out && strcmp(session->out, session->operand) == 0;
    if (!session->out || !(is_whole || session->options->check || is_for_suite(session->options)))
        return FAIL(err, "%s holds no campaign; name an output folder, such as pathsmith-out",
                    path);
    const size_t inner = strlen(session->operand) - strlen(session->out);
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    const bool ends_alike =
        length > inner &&
        strncmp(path + length - inner, session->operand + strlen(session->out), inner) == 0;
    session->out_as_given = ends_alike ? memory_format("%.*s", (int)(length - inner), path)
                                       : memory_format("%s", session->out);
    return true;
}

static bool make_commands(struct session *session, struct error *err)
{
    const struct options *options = session->options;
    struct options *recorded = &session->recorded.options;
    session->program = recorded->program;
    ARRAY_EACH(path, options->writable)
        ARRAY_PUSH(session->writable, folder_resolve(session->here, *path));
    ARRAY_ASSIGN(recorded->writable, session->writable.items, session->writable.count);
    ARRAY_EACH(name, options->passed)
        ARRAY_PUSH(recorded->passed, *name);
    recorded->unconfined = options->unconfined;
    recorded->tty |= options->tty;
    recorded->out = session->out;
    if (options_given(options, "timeout"))
        recorded->limits.seconds = options->limits.seconds;
    if (options_given(options, "memory"))
        recorded->limits.memory = options->limits.memory;
    if (!setup_command(&session->command, recorded, err))
        return false;
    if (!options->program)
        return true;
    recorded->program = options->program;
    recorded->libraries = NULL;
    const struct layout *layout = &session->command.layout;
    return (setup_command(&session->other, recorded, err) &&
            memcmp(&session->other.layout, layout, sizeof *layout) == 0) ||
           FAIL(err,
                "ARGS needs @@, @arg:N and @args:K:N just as the campaign had; see `pathsmith show "
                "%s`",
                session->out_as_given);
}

static bool open_model(struct session *session, struct error *err)
{
    static const char *const of_campaign[] = {
        "time",  "executions", "mpi",      "seed",      "out",     "resume",
        "json",  "initial",    "strategy", "heuristic", "without", "target",
        "focus", "diff",       "against",  "sync",      NULL};
    const char *folder = session->recorded.folder;
    options_list_for_run(&session->recorded.options, of_campaign, &session->setup);
    ARRAY_PUSH(session->setup, NULL);
    const struct report_request request = {
        .out = session->out,
        .out_as_given = session->out_as_given,
        .here = session->here,
        .folder = chdir(folder) == 0 ? folder : session->here, /* The tree may have moved. */
        .command = &session->command,
        .other = session->options->program ? &session->other : NULL,
        .is_interrupted = terminal_interrupted,
        .setup = session->setup.items,
        .program = session->program,
    };
    return report_model_open(&session->report, &request, err);
}

static bool open_session(struct session *session, struct error *err)
{
    return session->is_open = settings_recall(&session->recorded, session->out, err) &&
                              make_commands(session, err) && open_model(session, err);
}

static void close_session(struct session *session)
{
    if (session->is_open)
        report_model_close(&session->report);
    strings_free(&session->writable);
    ARRAY_FREE(session->setup);
    settings_free(&session->recorded);
    free(session->operand);
    free(session->out_as_given);
    free(session->out);
    free(session->here);
}

/* What the user has named within the campaign, or "". */
static const char *part_of(const struct session *session)
{
    const char *part = session->operand + strlen(session->out);
    return part + (*part == '/');
}

static bool join(const session_array *sessions, struct error *err)
{
    for (size_t i = 1; i < sessions->count; i++)
        if (!report_model_join(&sessions->items->report, &sessions->items[i].report, err))
            return false;
    return true;
}

static void conclude(const session_array *sessions, json_t *json)
{
    json_t *warnings = json_array();
    const size_t count = sessions->items->report.partners.count ? 1 : sessions->count;
    for (const struct session *each = sessions->items; each < sessions->items + count; each++) {
        ARRAY_EACH(gap, each->report.gaps) {
            terminal_note("warning: %s", *gap);
            json_array_append_new(warnings, json_text(*gap));
        }
    }
    json_object_set_new(json, "warnings", warnings);
    if (sessions->items->options->json)
        terminal_put_json(json);
}

/* All paths are found before the first session leaves the user's folder. */
static enum status conduct(struct options *options, session_work *work, struct error *err)
{
    session_array sessions = {0};
    json_t *json = json_pack("{si}", "format", OVERVIEW_FORMAT);
    bool ok = true;
    terminal_catch_interrupts();
    ARRAY_PUSH(sessions, (struct session){options, .path = options->operand});
    ARRAY_EACH(path, options->partners)
        ARRAY_PUSH(sessions, (struct session){options, .path = *path});
    ARRAY_EACH(session, sessions)
        ok = ok && find_out(session, err);
    for (size_t i = sessions.count; i-- > 0;)
        ok = ok &&
             (chdir(sessions.items[i].here) == 0 ||
              FAIL(err, "cannot enter %s", sessions.items[i].here)) &&
             open_session(&sessions.items[i], err);
    if (ok)
        setup_warn_of_gaps(options);
    const enum status status = ok ? work(&sessions, json, err) : STATUS_ERROR;
    if (status != STATUS_ERROR)
        conclude(&sessions, json);
    ARRAY_EACH(session, sessions)
        close_session(session);
    ARRAY_FREE(sessions);
    json_decref(json);
    return status;
}

static enum status write_report(const session_array *sessions, json_t *json, struct error *err)
{
    struct session *session = sessions->items;
    const struct options *options = session->options;
    const double seconds = options_given(options, "time") ? options->seconds : REPORT_SECONDS;
    char *path = folder_join(session->out_as_given, PAGE_FILE);
    json_object_set_new(json, "report", json_text(path));
    const bool ok = join(sessions, err) && page_write(&session->report, seconds, json, err);
    if (ok && !options->json) {
        terminal_put_safely(path, stdout);
        putchar('\n');
    }
    free(path);
    return ok ? STATUS_DONE : STATUS_ERROR;
}

enum status verb_report(struct options *options, struct error *err)
{
    if (!options->program)
        return conduct(options, write_report, err);
    error_set(err, "report takes no command; leave out `--` and what follows it");
    return STATUS_ERROR;
}

static bool is_to_standard_output(const struct options *options)
{
    return strcmp(options->destination, "-") == 0;
}

/* A suite takes each campaign in turn, with its own command. */
static bool export_all(const session_array *sessions, const char *path, size_t *count,
                       struct error *err)
{
    const struct options *options = sessions->items->options;
    bool ok = is_for_suite(options) || join(sessions, err);
    for (size_t i = 0; ok && i < (is_for_suite(options) ? sessions->count : 1); i++) {
        struct session *session = &sessions->items[i];
        ok = export_write(&session->report, options->format, part_of(session), path, count, err);
    }
    return ok;
}

static enum status write_export(const session_array *sessions, json_t *json, struct error *err)
{
    const struct options *options = sessions->items->options;
    const struct export_info *info = &export_infos[options->format];
    char *path = is_to_standard_output(options)
                     ? NULL
                     : folder_resolve(sessions->items->here, options->destination);
    const bool adds = is_for_suite(options) && suite_exists(path);
    size_t count = 0;
    const bool ok = export_all(sessions, path, &count, err);
    json_object_update_new(json,
                           json_pack("{ss so so}", "export", info->name, "destination",
                                     json_text(options->destination), "count", json_count(count)));
    if (ok && path && !options->json) {
        terminal_put_safely(options->destination, stdout);
        printf(": %s %s%s%s\n", label_count(count).text, adds ? "more " : "", info->unit,
               label_plural(count));
    }
    free(path);
    return ok ? STATUS_DONE : STATUS_ERROR;
}

static bool check_export(const struct options *options, struct error *err)
{
    if (!options_given(options, "format") || !options->destination)
        return FAIL(err, "export needs a format and a destination; write `pathsmith export OUT "
                         "--format FORMAT DEST`, and see `pathsmith export --help`");
    if (is_to_standard_output(options) &&
        (export_infos[options->format].is_folder || options->json))
        return FAIL(err, "only one file, without --json, can go to standard output; name a path");
    if (options->partners.count && !is_for_suite(options) && options->format != FORMAT_lcov)
        return FAIL(err, "only --format suite and lcov take several campaigns; name one, and DEST");
    return !options->program || options->format == FORMAT_suite ||
           FAIL(err, "only --format suite takes a command; leave out `--` and what follows it");
}

enum status verb_export(struct options *options, struct error *err)
{
    return check_export(options, err) ? conduct(options, write_export, err) : STATUS_ERROR;
}

static enum status check(const session_array *sessions, json_t *json, struct error *err)
{
    struct session *session = sessions->items;
    json_t *runs = json_array();
    json_object_set_new(json, "runs", runs);
    if (!check_run(&session->report, part_of(session), runs, err))
        return STATUS_ERROR;
    const size_t count = json_array_size(runs);
    size_t differences = 0;
    for (size_t i = 0; i < count; i++) {
        const json_t *run = json_array_get(runs, i);
        const char *difference = json_text_at(run, "difference");
        differences += difference != NULL;
        if (!difference || session->options->json)
            continue;
        terminal_put_safely(json_text_at(run, "test"), stdout);
        fputs(": ", stdout);
        terminal_put_safely(difference, stdout);
        putchar('\n');
    }
    json_object_set_new(json, "tests", json_count(count));
    json_object_set_new(json, "differences", json_count(differences));
    if (!session->options->json)
        printf("%zu input%s; %zu behaved differently\n", count, label_plural(count), differences);
    return differences ? STATUS_FINDINGS : STATUS_DONE;
}

enum status report_check(struct options *options, struct error *err)
{
    if (!options->gdb)
        return conduct(options, check, err);
    error_set(err, "--check and --gdb do not go together; leave one out");
    return STATUS_ERROR;
}
