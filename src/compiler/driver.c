/* A source takes three steps: clang's front end, our instrumentation, clang's code generator. Both
 * runs of clang get the user's flags, so diagnostics, dependencies and code models are as usual. */
#include "compiler/driver.h"

#include "base/process.h"
#include "compiler/arguments.h"
#include "compiler/labels.h"
#include "compiler/module.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_COMMAND_SIZE = 1 << 17 };

struct driver {
    struct arguments arguments;
    const char *prefix;    /* The folder above our bin, with a slash at its end. */
    const char *temporary; /* A folder of our own, once one is needed. */
    uint32_t temporary_count;
    word_array command;
};

static volatile sig_atomic_t interruption; /* The signal that asked us to stop, or 0. */

static int complain(const char *what, const char *cause)
{
    fprintf(stderr, "pathsmith-cc: %s%s%s\n", what, cause ? ": " : "", cause ? cause : "");
    return 2;
}

/* `text` is freed with the driver. */
static char *keep(struct driver *driver, char *text)
{
    ARRAY_PUSH(driver->arguments.owned, text);
    return text;
}

static void add_words(struct driver *driver, const char *const *words)
{
    for (; *words; words++)
        ARRAY_PUSH(driver->command, *words);
}

#define ADD(driver, ...) add_words(driver, (const char *const[]){__VA_ARGS__, NULL})

/* Builds are often written for gcc: with its warnings, and with old C that it only warns of. */
static void begin(struct driver *driver)
{
    driver->command.count = 0;
    ADD(driver, PATHSMITH_CLANG, "-Qunused-arguments", "-Wno-unknown-warning-option",
        "-Wno-ignored-optimization-argument");
    if (process_refuses_colour()) /* Older clangs do not look. */
        ADD(driver, "-fno-color-diagnostics");
    if (!arguments_have(&driver->arguments, "-Werror"))
        ADD(driver, "-Wno-error=return-type", "-Wno-error=return-mismatch",
            "-Wno-error=implicit-int", "-Wno-error=implicit-function-declaration",
            "-Wno-error=int-conversion", "-Wno-error=incompatible-function-pointer-types");
    /* Expressions wrap around, so the code must too, unless a sanitizer is to see it happen. */
    if (!arguments_have(&driver->arguments, "-fsanitize=*"))
        ADD(driver, "-fwrapv");
}

/* A path in our temporary folder, or NULL. */
static const char *temporary_path(struct driver *driver, const char *name, const char *suffix)
{
    struct error err;
    if (!driver->temporary)
        driver->temporary = keep(driver, file_temporary_folder(&err));
    if (!driver->temporary) {
        complain(err.message, NULL);
        return NULL;
    }
    return keep(driver, memory_format("%s/%u-%s%s", driver->temporary, driver->temporary_count++,
                                      name, suffix));
}

/* Moves the arguments of a command that the kernel might refuse into a response file. */
static bool shorten(struct driver *driver)
{
    size_t size = 0;
    ARRAY_EACH(word, driver->command)
        size += strlen(*word) + 1 + sizeof *word;
    if (size < MAX_COMMAND_SIZE)
        return true;
    const char *path = temporary_path(driver, "arguments", "");
    struct error err;
    if (!path)
        return false;
    if (!arguments_write(path, driver->command.items + 1, driver->command.count - 1, &err)) {
        complain(err.message, NULL);
        return false;
    }
    driver->command.count = 1;
    ADD(driver, keep(driver, memory_format("@%s", path)));
    return true;
}

/* Runs the command. Its messages go to the file `log`, unless that is NULL. */
static int run_logged(struct driver *driver, const char *log)
{
    if (interruption || !shorten(driver))
        return 2;
    ARRAY_PUSH(driver->command, NULL);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (log)
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log, O_WRONLY | O_CREAT, 0600);
    pid_t pid;
    const int failure = posix_spawn(&pid, PATHSMITH_CLANG, &actions, NULL,
                                    (char *const *)driver->command.items, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        return complain("cannot run " PATHSMITH_CLANG "; install clang", strerror(failure));
    int status;
    while (waitpid(pid, &status, 0) < 0) {
        if (errno != EINTR)
            return complain("lost track of clang", strerror(errno));
        kill(pid, interruption);
    }
    if (interruption)
        return 2;
    return WIFEXITED(status) ? WEXITSTATUS(status)
                             : complain("clang died", strsignal(WTERMSIG(status)));
}

static int finish(struct driver *driver)
{
    return run_logged(driver, NULL);
}

/* Like finish, but holds clang's messages back. They live as long as the driver. */
static int finish_quietly(struct driver *driver, const char **messages)
{
    const char *log = temporary_path(driver, "messages", "");
    const int status = log ? run_logged(driver, log) : 2;
    byte_array text = {0};
    struct error err;
    *messages = log && file_read(log, &text, &err) ? (const char *)text.items : "";
    keep(driver, (char *)text.items);
    return status;
}

static void add_role(struct driver *driver, enum role role)
{
    ARRAY_EACH(argument, driver->arguments.list)
        if (argument->role == role)
            ADD(driver, argument->text);
}

/* With optimisation on, glibc's headers would put their own code and branches in place of calls. */
static void add_preprocessor_flags(struct driver *driver)
{
    ADD(driver, "-O0", "-U_FORTIFY_SOURCE", "-Wp,-U_FORTIFY_SOURCE", "-Wno-error=#warnings",
        "-D__PATHSMITH__=1", ("-Dcrest_skip=annotate(\"" SKIP_ANNOTATION "\")"), "-idirafter",
        keep(driver, memory_format("%slib/pathsmith/include", driver->prefix)));
}

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static const char *with_suffix(struct driver *driver, const char *path, const char *suffix)
{
    const char *dot = strrchr(base_name(path), '.');
    const size_t length = dot ? (size_t)(dot - path) : strlen(path);
    return keep(driver, memory_format("%.*s%s", (int)length, path, suffix));
}

/* Left alone, clang would name the dependency file and its target after our bitcode. */
static void add_dependency_flags(struct driver *driver, const char *source)
{
    const struct arguments *arguments = &driver->arguments;
    const char *target =
        arguments->output ? arguments->output : with_suffix(driver, base_name(source), ".o");
    const bool is_driven = arguments_have(arguments, "-MD") || arguments_have(arguments, "-MMD");
    add_role(driver, ROLE_DEPENDENCY);
    if (is_driven && !arguments_have(arguments, "-MF*"))
        ADD(driver, "-MF", with_suffix(driver, target, ".d"));
    if ((is_driven || arguments_have(arguments, "-Wp,-M*")) && !arguments_have(arguments, "-MT*") &&
        !arguments_have(arguments, "-MQ*"))
        ADD(driver, "-MQ", target);
}

/* The same goes for the files of --coverage. */
static void add_coverage_flags(struct driver *driver, const char *source)
{
    const struct arguments *arguments = &driver->arguments;
    if (!arguments_have(arguments, "--coverage") && !arguments_have(arguments, "-fprofile-arcs") &&
        !arguments_have(arguments, "-ftest-coverage"))
        return;
    const char *stem = with_suffix(
        driver,
        arguments->output && arguments->goal != GOAL_LINK ? arguments->output : base_name(source),
        "");
    const char *folder = keep(driver, getcwd(NULL, 0));
    if (folder && stem[0] != '/')
        stem = keep(driver, memory_format("%s/%s", folder, stem));
    ADD(driver, "-Xclang", keep(driver, memory_format("-coverage-notes-file=%s.gcno", stem)),
        "-Xclang", keep(driver, memory_format("-coverage-data-file=%s.gcda", stem)));
}

static void begin_front_end(struct driver *driver)
{
    begin(driver);
    /* Test suites run programs under Valgrind, which before 3.20 gives up on clang's DWARF 5. */
    ADD(driver, "-gline-tables-only", "-fdebug-default-version=4");
    if (isatty(STDERR_FILENO) && !process_refuses_colour())
        ADD(driver, "-fcolor-diagnostics");
    add_role(driver, ROLE_FLAG);
    add_preprocessor_flags(driver);
}

static void add_bitcode_flags(struct driver *driver, const char *bitcode)
{
    ADD(driver, "-fno-discard-value-names", "-ffp-contract=off", "-Xclang", "-disable-O0-optnone",
        "-Xclang", "-disable-llvm-passes", "-c", "-emit-llvm", "-o", bitcode);
}

static bool preprocess(struct driver *driver, const struct argument *source, byte_array *text)
{
    const char *path = temporary_path(driver, "preprocessed", ".i"), *messages;
    struct error err;
    if (strcmp(source->language, "cpp-output") == 0)
        return file_read(source->text, text, &err);
    begin_front_end(driver);
    add_dependency_flags(driver, source->text);
    ADD(driver, "-E", "-x", source->language, source->text, "-o", path);
    return finish_quietly(driver, &messages) == 0 && file_read(path, text, &err);
}

/* Starts a command on preprocessed text, which would get warnings that macros are spared. */
static bool begin_on_text(struct driver *driver, const void *text, size_t size)
{
    const char *path = temporary_path(driver, "mended", ".i");
    struct error err;
    begin_front_end(driver);
    ADD(driver, "-w", "-fdouble-square-bracket-attributes", path);
    return file_write(path, text, size, &err);
}

/* True if clang accepts the text in the end. One error can hide the next, hence the loop. */
static bool mend(struct driver *driver, byte_array *text)
{
    const char *messages;
    do {
        const char *bare = keep(driver, labels_without_markers(text));
        if (!begin_on_text(driver, bare, strlen(bare)))
            return false;
        ADD(driver, "-fsyntax-only", "-ferror-limit=0", "-fno-color-diagnostics",
            "-fno-caret-diagnostics", "-fshow-column", "-fdiagnostics-format=msvc");
        if (finish_quietly(driver, &messages) == 0)
            return true;
    } while (labels_mend(text, messages));
    return false;
}

/* gcc takes labels before declarations and [[attributes]] in any C, and an older clang does not.
 * True if those were all that stood in the way. */
static bool retry_as_gcc(struct driver *driver, const struct argument *source, const char *bitcode)
{
    byte_array text = {0};
    const bool is_mended = strcmp(source->text, "-") != 0 && preprocess(driver, source, &text) &&
                           mend(driver, &text) && begin_on_text(driver, text.items, text.count);
    ARRAY_FREE(text);
    add_bitcode_flags(driver, bitcode);
    return is_mended && finish(driver) == 0;
}

static int run_front_end(struct driver *driver, const struct argument *source, const char *bitcode)
{
    begin_front_end(driver);
    add_dependency_flags(driver, source->text);
    add_coverage_flags(driver, source->text);
    add_bitcode_flags(driver, bitcode);
    ADD(driver, "-x", source->language, source->text);
    const char *messages;
    const int status = finish_quietly(driver, &messages);
    if (status == 1 && strstr(messages, "expected ") && retry_as_gcc(driver, source, bitcode))
        return 0;
    fputs(messages, stderr);
    return status;
}

static const char *goal_flag(const struct driver *driver)
{
    return driver->arguments.goal == GOAL_ASSEMBLY ? "-S" : "-c";
}

static int run_back_end(struct driver *driver, const char *bitcode, const char *output)
{
    begin(driver);
    add_role(driver, ROLE_FLAG);
    if (driver->arguments.needs_passes)
        ADD(driver, "-O0");
    else
        ADD(driver, "-O1", "-Xclang", "-disable-llvm-passes");
    /* Otherwise the calls of abort in one function become one, and so do their findings. */
    ADD(driver, "-mllvm", "-enable-tail-merge=false");
    ADD(driver, goal_flag(driver), "-x", "ir", bitcode, "-o", output);
    return finish(driver);
}

static int compile_source(struct driver *driver, const struct argument *source, const char *output)
{
    const char *bitcode = temporary_path(driver, base_name(source->text), ".bc");
    const int status = bitcode ? run_front_end(driver, source, bitcode) : 2;
    if (status)
        return status;
    struct error err;
    if (!module_instrument(bitcode, &err))
        return complain(source->text, err.message);
    return run_back_end(driver, bitcode, output);
}

static int compile_other(struct driver *driver, const struct argument *input)
{
    begin(driver);
    add_role(driver, ROLE_FLAG);
    add_role(driver, ROLE_DEPENDENCY);
    add_preprocessor_flags(driver);
    ADD(driver, goal_flag(driver), "-x", input->language, input->text);
    if (driver->arguments.output)
        ADD(driver, "-o", driver->arguments.output);
    return finish(driver);
}

static int compile_each(struct driver *driver)
{
    const struct arguments *arguments = &driver->arguments;
    const char *suffix = arguments->goal == GOAL_ASSEMBLY ? ".s" : ".o";
    int worst = 0;
    ARRAY_EACH(file, arguments->list) {
        int status = 0;
        if (file->role == ROLE_INPUT)
            status = compile_other(driver, file);
        else if (file->role == ROLE_SOURCE)
            status = compile_source(driver, file,
                                    arguments->output
                                        ? arguments->output
                                        : with_suffix(driver, base_name(file->text), suffix));
        worst = MAX(worst, status);
    }
    return worst;
}

/* An executable holds the runtime and exports it. A shared library asks for the shared runtime,
 * which stays idle if the executable has one. So a process has one runtime, however it was put
 * together. */
static void add_runtime(struct driver *driver)
{
    const char *folder = keep(driver, memory_format("%slib/pathsmith", driver->prefix));
    if (arguments_have(&driver->arguments, "-r"))
        return;
    ADD(driver, "-x", "none");
    if (arguments_have(&driver->arguments, "-shared")) {
        ADD(driver, keep(driver, memory_format("%s/libpathsmith-runtime.so", folder)), "-Xlinker",
            "-rpath", "-Xlinker", folder);
        return;
    }
    ADD(driver, keep(driver, memory_format("%s/runtime.o", folder)), "-Wl,-z,now");
    if (!arguments_have(&driver->arguments, "-static-pie")) /* It has no loader to bind exports. */
        ADD(driver, "-Xlinker", keep(driver, memory_format("--dynamic-list=%s/exports", folder)));
}

static int compile_and_link(struct driver *driver)
{
    ARRAY_EACH(file, driver->arguments.list) {
        if (file->role != ROLE_SOURCE)
            continue;
        const char *object = temporary_path(driver, base_name(file->text), ".o");
        const int status = object ? compile_source(driver, file, object) : 2;
        if (status)
            return status;
        *file = (struct argument){object, ROLE_INPUT, "none"};
    }
    begin(driver);
    ARRAY_EACH(argument, driver->arguments.list) {
        if (argument->language)
            ADD(driver, "-x", argument->language);
        ADD(driver, argument->text);
    }
    add_preprocessor_flags(driver);
    add_runtime(driver);
    if (driver->arguments.output)
        ADD(driver, "-o", driver->arguments.output);
    return finish(driver);
}

static int hand_over(struct driver *driver)
{
    begin(driver);
    ARRAY_EACH(word, driver->arguments.words)
        ADD(driver, *word);
    if (driver->arguments.file_count)
        add_preprocessor_flags(driver);
    return finish(driver);
}

static int dispatch(struct driver *driver)
{
    const struct arguments *arguments = &driver->arguments;
    driver->prefix = keep(driver, process_installed(""));
    if (!driver->prefix)
        return complain("cannot tell where it is installed; mount /proc", strerror(errno));

    if (arguments_have(arguments, "--print-replay-flags"))
        return printf("-I%slib/pathsmith/include %slib/pathsmith/libpathsmith.a\n", driver->prefix,
                      driver->prefix) < 0;
    if (arguments->goal == GOAL_LINK)
        return compile_and_link(driver);
    if (arguments->goal == GOAL_OTHER || (arguments->output && arguments->file_count > 1))
        return hand_over(driver);
    return compile_each(driver);
}

static void note_interruption(int signal)
{
    interruption = signal;
}

/* These signals wait until the temporary folder is gone. */
static void defer_interruptions(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction action = {.sa_handler = note_interruption,
                                     .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < LENGTH(signals); i++) {
        struct sigaction old;
        if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    }
}

int driver_run(char *const *words)
{
    defer_interruptions();
    struct driver driver = {0};
    struct error err;
    const int status = arguments_parse(&driver.arguments, words, &err)
                           ? dispatch(&driver)
                           : complain(err.message, NULL);
    if (driver.temporary)
        file_remove_tree(AT_FDCWD, driver.temporary);
    ARRAY_FREE(driver.command);
    arguments_free(&driver.arguments);
    if (interruption)
        raise(interruption);
    return status;
}
