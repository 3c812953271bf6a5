/* Each command has a file of settings. A test of any but the first names it, in its folder of
 * expected/. */
#include "report/export/addition.h"

#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define OWN_SETTINGS "settings"

enum { OLDEST_FORMAT = 2 };

/* Empty if there is none. The caller frees it. */
static char *text_at(const char *folder, const char *name)
{
    char *path = folder_join(folder, name);
    byte_array bytes = {0};
    char *text = memory_format("%s", file_read_regular(path, &bytes) ? (char *)bytes.items : "");
    ARRAY_FREE(bytes);
    free(path);
    return text;
}

/* 0 if it is no suite. */
static long format_of(const char *suite)
{
    char *settings = text_at(suite, SUITE_SETTINGS);
    const char *line = strstr(settings, "\nformat=");
    const long format = line ? strtol(strchr(line, '=') + 1, NULL, 10) : 0;
    free(settings);
    return format;
}

bool suite_exists(const char *path)
{
    return folder_has(path, "run.sh") && format_of(path);
}

/* It follows the name of the program. The user may have given the tests more time or variables. */
static bool has_same_command(const char *one, const char *other)
{
    const char *a = strstr(one, "\nname="), *b = strstr(other, "\nname=");
    a = a ? strchr(a + 1, '\n') : NULL;
    b = b ? strchr(b + 1, '\n') : NULL;
    const char *end = a ? strstr(a, "\n}\n") : NULL;
    return end && b && strncmp(a, b, (size_t)(end - a) + strlen("\n}")) == 0;
}

/* The name of the file that has the command, or else one that is free. The caller frees it. */
static char *name_settings(const char *suite, const char *settings)
{
    for (uint32_t number = 1;; number++) {
        char *name =
            number > 1 ? memory_format("settings-%u.sh", number) : memory_format(SUITE_SETTINGS);
        char *text = text_at(suite, name);
        const bool fits = !folder_has(suite, name) || has_same_command(settings, text);
        free(text);
        if (fits)
            return name;
        free(name);
    }
}

static bool is_run_with(const char *suite, const char *test, const char *settings)
{
    char *name = memory_format("expected/%s/" OWN_SETTINGS, test), *own = text_at(suite, name);
    own[strcspn(own, "\r\n")] = '\0';
    const bool is = strcmp(*own ? own : SUITE_SETTINGS, settings) == 0;
    free(own);
    free(name);
    return is;
}

void suite_list_tests(const char *suite, const char *settings, test_list *tests)
{
    char *folder = folder_join(suite, "tests"), *file = name_settings(suite, settings);
    string_array names = {0};
    struct error ignored;
    folder_list(folder, &names, &ignored);
    ARRAY_EACH(name, names) {
        char *path = folder_join(folder, *name);
        struct test test = {0};
        if (is_run_with(suite, *name, file) && test_read(&test, path, &ignored))
            ARRAY_PUSH(*tests, test);
        else
            test_release(&test);
        free(path);
    }
    strings_free(&names);
    free(file);
    free(folder);
}

/* Moving */

static bool move(const struct export_job *job, const char *folder, const char *name,
                 const char *new_name)
{
    char *from = memory_format("%s/%s/%s", job->folder, folder, name),
         *parent = folder_join(job->suite, folder), *to = folder_join(parent, new_name);
    const bool ok =
        folder_make(parent, job->err) &&
        (rename(from, to) == 0 || FAIL(job->err, "cannot write %s: %s", to, strerror(errno)));
    free(to);
    free(parent);
    free(from);
    return ok;
}

/* The caller frees it. */
static char *name_test(const char *suite, const char *name)
{
    char *tests = folder_join(suite, "tests"), *expected = folder_join(suite, "expected");
    char *free_name = memory_format("%s", name);
    for (uint32_t number = 2; folder_has(tests, free_name) || folder_has(expected, free_name);
         number++) {
        free(free_name);
        free_name = memory_format("%s-%u", name, number);
    }
    free(expected);
    free(tests);
    return free_name;
}

static bool move_tests(const struct export_job *job, const char *settings)
{
    char *folder = folder_join(job->folder, "tests"), *line = memory_format("%s\n", settings);
    string_array names = {0};
    bool ok = !job->count || folder_list(folder, &names, job->err);
    ARRAY_EACH(name, names) {
        char *own = memory_format("%s/expected/%s/" OWN_SETTINGS, job->folder, *name),
             *new_name = name_test(job->suite, *name);
        ok = ok &&
             (strcmp(settings, SUITE_SETTINGS) == 0 ||
              file_write(own, line, strlen(line), job->err)) &&
             move(job, "expected", *name, new_name) && move(job, "tests", *name, new_name);
        free(new_name);
        free(own);
    }
    strings_free(&names);
    free(line);
    free(folder);
    return ok;
}

/* Copies what the folder `name` of one suite has, and that of the other lacks. */
static bool copy_missing(const char *from, const char *to, const char *name, struct error *err)
{
    char *source = memory_format("%s/%s/.", from, name), *target = folder_join(to, name);
    byte_array said = {0};
    const bool ok = !folder_exists(source) ||
                    process_run((const char *[]){"cp", "-RLn", source, target, NULL}, &said) == 0 ||
                    FAIL(err, "%.*s", (int)strcspn((char *)said.items, "\n"), said.items);
    ARRAY_FREE(said);
    free(target);
    free(source);
    return ok;
}

/* The user may have edited the old one. */
static bool renew_runner(const struct export_job *job)
{
    char *runner = text_at(job->suite, "run.sh"), *copy = folder_join(job->suite, "run.sh.old");
    const bool is_old = !strstr(runner, "/" OWN_SETTINGS "\"");
    const bool ok = !is_old || (file_write(copy, runner, strlen(runner), job->err) &&
                                move(job, ".", "run.sh", "run.sh"));
    if (is_old)
        REPORT_LACKS(job->report, "%s", "the suite has a new run.sh; the one before is run.sh.old");
    free(copy);
    free(runner);
    return ok;
}

static bool merge(const struct export_job *job)
{
    char *text = text_at(job->folder, SUITE_SETTINGS), *settings = name_settings(job->suite, text);
    const bool ok =
        renew_runner(job) && copy_missing(job->folder, job->suite, "files", job->err) &&
        copy_missing(job->folder, job->suite, "support", job->err) &&
        (folder_has(job->suite, settings) || move(job, ".", SUITE_SETTINGS, settings)) &&
        move_tests(job, settings);
    free(settings);
    free(text);
    return ok;
}

bool suite_add(struct export_job *job, export_writer *write, const char *path)
{
    const long format = format_of(path);
    if (format < OLDEST_FORMAT || format > SUITE_FORMAT)
        return FAIL(job->err,
                    "%s is a suite of format %ld, which cannot be added to; name a new folder",
                    path, format);
    char *folder = folder_join(path, ".adding-XXXXXX");
    const bool has_folder =
        mkdtemp(folder) || FAIL(job->err, "cannot write in %s: %s", path, strerror(errno));
    job->suite = path;
    job->folder = folder;
    const bool ok = has_folder && copy_missing(path, folder, "files", job->err) && write(job) &&
                    (!job->count || merge(job));
    if (has_folder)
        file_remove_tree(AT_FDCWD, folder);
    free(folder);
    return ok;
}
