/* A build is forgiven gcc's flags and old C. A probe must not be: its answer would differ from
 * clang's, and so would the program that is then built. Nothing in a command says that it is a
 * probe, but each build system gives its own away by where it makes them. */
#include "compiler/probe.h"

#include <unistd.h>

static bool is_scratch(const char *path)
{
    static const char *const folders[] = {"/CMakeFiles/CMakeScratch/", "/CMakeFiles/CMakeTmp",
                                          "/CMakeFiles/_CMakeLTOTest", "/meson-private"};
    for (size_t i = 0; path && i < LENGTH(folders); i++)
        if (strstr(path, folders[i]))
            return true;
    return false;
}

static bool is_autoconfs(const char *path)
{
    return strncmp(basename(path), "conftest", strlen("conftest")) == 0 &&
           access("confdefs.h", F_OK) == 0;
}

/* Meson preprocesses in a temporary folder of Python's. */
static bool is_mesons_question(const struct arguments *arguments, const char *path)
{
    return strcmp(basename(path), "testfile.c") == 0 && strstr(path, "/tmp") &&
           arguments->goal == GOAL_OTHER;
}

static bool is_probes_file(const char *path)
{
    return is_scratch(path) || is_autoconfs(path);
}

bool probe_is_recognised(const struct arguments *arguments)
{
    char *folder = getcwd(NULL, 0);
    bool is_probe = is_scratch(folder) || (arguments->output && is_probes_file(arguments->output));
    free(folder);
    ARRAY_EACH(file, arguments->list)
        is_probe |= file->language &&
                    (is_probes_file(file->text) || is_mesons_question(arguments, file->text) ||
                     (arguments->file_count == 1 && strcmp(file->text, "/dev/null") == 0));
    return is_probe;
}

bool probe_tests_flags(const struct arguments *arguments)
{
    return arguments_have(arguments, "-Werror=unknown-warning-option") ||
           arguments_have(arguments, "-Werror=unused-command-line-argument") ||
           arguments_have(arguments, "-Werror=ignored-optimization-argument");
}
