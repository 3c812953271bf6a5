#include "report/export/destination.h"

#include "report/page/page.h"

#include <fnmatch.h>
#include <sys/stat.h>

// clang-format off
static const char *const of_campaigns[] = {
    (STORE_DATABASE "*"), STORE_TESTS, STORE_FINDINGS, STORE_UNCONFIRMED, STORE_MENDED, STORE_EXPECTED,
    STORE_HEURISTIC, STORE_COMPARISON, PAGE_FILE, NULL,
};

/* The branch maps know only the files that have code. */
static const char *const of_sources[] = {
    "*.[chCHsSyl]", "*.cc", "*.hh", "*.[ch]pp", "*.[ch]xx", "*.inc", "*.def", "*.in", "*.a[cm]",
    "[Mm]akefile", "*.mk", "CMakeLists.txt", "*.cmake", "meson.build", NULL,
};

static const char *const of_programs[] = {"*.[ao]", "*.so", "*.so.[0-9]*", NULL};
// clang-format on

static bool matches(const char *name, const char *const *patterns)
{
    while (*patterns && fnmatch(*patterns, name, 0) != 0)
        patterns++;
    return *patterns != NULL;
}

/* Looks at each folder above the path, also above where a link on the way leads. */
static bool is_of_a_campaign(const char *path)
{
    char *folder = memory_format("%s", path);
    bool found = false;
    for (char *slash; !found && (slash = strrchr(folder, '/')) && slash > folder;) {
        *slash = 0;
        found = matches(slash + 1, of_campaigns) && store_exists(folder);
        char *real = realpath(folder, NULL);
        if (real) {
            free(folder);
            folder = real;
        }
    }
    free(folder);
    return found;
}

static bool is_file(const char *folder, const char *name, const struct stat *file)
{
    char *path = folder_resolve(folder, name);
    struct stat other;
    const bool is_same =
        stat(path, &other) == 0 && other.st_ino == file->st_ino && other.st_dev == file->st_dev;
    free(path);
    return is_same;
}

static bool is_source(const struct report_model *report, const char *path, const struct stat *file)
{
    bool found = matches(basename(path), of_sources);
    ARRAY_EACH(source, report->sources.files)
        found = found || is_file(report->request.folder, source->path, file);
    return found;
}

static bool is_program(const char *path)
{
    byte_array bytes = {0};
    const bool found =
        matches(basename(path), of_programs) ||
        (file_read_regular(path, &bytes) && strncmp((const char *)bytes.items, "\177ELF", 4) == 0);
    ARRAY_FREE(bytes);
    return found;
}

static bool is_in_command(struct report_model *report, const struct stat *file)
{
    string_array words = {0};
    store_arguments(&report->store, &words);
    bool found = false;
    ARRAY_EACH(word, words) {
        const char *folder = report->request.folder, *equals = strchr(*word, '=');
        found =
            found || is_file(folder, *word, file) || (equals && is_file(folder, equals + 1, file));
    }
    strings_free(&words);
    return found;
}

/* NULL if the path is free for an export. */
static const char *what_is_at(struct report_model *report, const char *path)
{
    struct stat file;
    if (is_of_a_campaign(path))
        return "part of a campaign";
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return NULL;
    if (is_source(report, path, &file))
        return "a source file";
    if (is_program(path))
        return "compiled code";
    return is_in_command(report, &file) ? "named in the campaign's command" : NULL;
}

bool destination_check(struct report_model *report, const char *path, struct error *err)
{
    const char *what = what_is_at(report, path);
    return !what || FAIL(err, "%s is %s; name another place for the export", path, what);
}
