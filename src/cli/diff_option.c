#include "cli/diff_option.h"

#include "cli/terminal.h"
#include "report/changed_lines.h"

#include <errno.h>
#include <unistd.h>

enum { CHANGED_LINES_FORMAT = 1 };

/* The reasons for what is missed get this share of -t, and at most so many seconds. */
static const double ACCOUNT_SHARE = 0.03, MOST_ACCOUNT_SECONDS = 5;

bool diff_option_read(struct diff_option *self, const struct options *options, struct error *err)
{
    if (!options->diff)
        return true;
    const bool is_piped = strcmp(options->diff, "-") == 0;
    byte_array bytes = {0};
    bool ok = !is_piped || !isatty(STDIN_FILENO) ||
              FAIL(err, "--diff - reads standard input, which is a terminal; pipe a diff into it");
    ok = ok && (is_piped ? file_read_all(STDIN_FILENO, &bytes) ||
                               FAIL(err, "cannot read standard input: %s", strerror(errno))
                         : file_read(options->diff, &bytes, err));
    ok = ok && diff_parse(&self->diff, is_piped ? "standard input" : options->diff, &bytes, err);
    ARRAY_FREE(bytes);
    return ok || FAIL(err, "--diff: %s", err->message);
}

static bool is_same_code(const struct subject *subject)
{
    return reference_is_ours(&subject->reference) &&
           subject->reference.program.hash == subject->program.hash;
}

/* It leaves out the files' names, which may be those of another tree. */
static uint64_t hash_texts(const struct program *program)
{
    struct source_map sources;
    source_map_init(&sources, program);
    uint64_t sum = 0;
    ARRAY_EACH(file, sources.files)
        sum += file->hash;
    ARRAY_EACH(header, sources.headers)
        sum += header->hash;
    source_map_free(&sources);
    return sum;
}

static bool check_old_build(const struct change *change, const struct options *options,
                            const struct subject *subject, struct error *err)
{
    if (options->against && options->tty)
        terminal_note("warning: with --tty, only how the two builds end is compared");
    if (!is_same_code(subject))
        return true;
    if (!options->diff)
        terminal_note("warning: %s has the same code as the program", options->against);
    return !change->lines.count ||
           hash_texts(&subject->reference.program) != hash_texts(&subject->program) ||
           FAIL(err,
                "--against %s: it has the same code as the program, though the diff changes that; "
                "build it from before the change",
                options->against);
}

bool diff_option_locate(struct diff_option *self, const struct options *options,
                        struct subject *subject, struct error *err)
{
    if (!options->diff)
        return check_old_build(&self->change, options, subject, err);
    struct program *program = &subject->program;
    struct change *change = &self->change;
    struct source_map sources;
    source_map_init(&sources, program);
    const bool ok =
        change_locate(change, &self->diff, program, &sources, &program->user_tokens, err);
    if (ok)
        changed_code_locate(&subject->change, program, &sources, change->places.items,
                            change->places.count);
    source_map_free(&sources);
    if (ok && !self->diff.sections.count)
        terminal_note("warning: the diff is empty");
    return ok && check_old_build(change, options, subject, err);
}

double diff_option_seconds(const struct options *options)
{
    return options->diff ? MIN(ACCOUNT_SHARE * options->seconds, MOST_ACCOUNT_SECONDS) : 0;
}

static bool write_account(const struct diff_option *self, const struct options *options,
                          const struct subject *subject, struct store *store, const char *path,
                          struct error *err)
{
    char *here = getcwd(NULL, 0);
    const struct report_request request = {
        store->path,       store->path,       here ? here : ".",
        here ? here : ".", &subject->command, .is_interrupted = terminal_interrupted};
    struct report_model report;
    bool ok = report_model_open(&report, &request, err);
    if (ok) {
        const double seconds =
            options->seconds > 0 ? diff_option_seconds(options) : MOST_ACCOUNT_SECONDS;
        json_t *json = changed_lines_json(&report, &self->change, &subject->change, store, seconds);
        json_object_set_new(json, "format", json_integer(CHANGED_LINES_FORMAT));
        ok = json_write(path, json, err);
        json_decref(json);
        report_model_close(&report);
    }
    free(here);
    return ok;
}

/* A campaign may be resumed with another diff, or with none. */
bool diff_option_account(const struct diff_option *self, const struct options *options,
                         const struct subject *subject, struct store *store, struct error *err)
{
    char *path = store_path(store, STORE_CHANGED_LINES);
    unlink(path);
    const bool ok = !options->diff || write_account(self, options, subject, store, path, err);
    free(path);
    return ok;
}

void diff_option_free(struct diff_option *self)
{
    change_free(&self->change);
    diff_free(&self->diff);
}
