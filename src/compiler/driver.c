/* A source takes three steps: clang's front end, our instrumentation, clang's code generator. Both
 * runs of clang get the user's flags, so diagnostics, dependencies and code models are as usual. */
#include "compiler/driver.h"

#include "base/hash.h"
#include "base/process.h"
#include "compiler/identity.h"
#include "compiler/labels.h"
#include "compiler/module.h"
#include "compiler/probe.h"
#include "compiler/wrap.h"

#include <llvm/Config/llvm-config.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* Builds are often written for gcc: with its warnings, and with old C that it only warns of. */
static void begin(struct job *job)
{
    JOB_BEGIN(job, PATHSMITH_CLANG, "-Qunused-arguments", "-Wno-unknown-warning-option",
              "-Wno-ignored-optimization-argument");
    if (process_refuses_colour()) /* Older clangs do not look. */
        JOB_ADD(job, "-fno-color-diagnostics");
    if (!arguments_have(&job->arguments, "-Werror"))
        JOB_ADD(job,
                LLVM_VERSION_MAJOR < 19 ? "-Wno-error=return-type" : "-Wno-error=return-mismatch",
                "-Wno-error=implicit-int", "-Wno-error=implicit-function-declaration",
                "-Wno-error=int-conversion", "-Wno-error=incompatible-function-pointer-types");
    /* Expressions wrap around, so the code must too, unless a sanitizer is to see it happen. */
    if (!arguments_have(&job->arguments, "-fsanitize=*"))
        JOB_ADD(job, "-fwrapv");
}

static void add_role(struct job *job, enum role role)
{
    ARRAY_EACH(argument, job->arguments.list)
        if (argument->role == role)
            JOB_ADD(job, argument->text);
}

/* What a harness needs. */
static void add_headers(struct job *job)
{
    JOB_ADD(job, "-D__PATHSMITH__=1", ("-Dcrest_skip=annotate(\"" SKIP_ANNOTATION "\")"),
            "-idirafter", JOB_FORMAT(job, "%slib/pathsmith/include", job->prefix));
}

/* With optimisation on, glibc's headers would put their own code and branches in place of calls. */
static void add_preprocessor_flags(struct job *job)
{
    JOB_ADD(job, "-O0", "-U_FORTIFY_SOURCE", "-Wp,-U_FORTIFY_SOURCE", "-Wno-error=#warnings");
    add_headers(job);
}

static const char *with_suffix(struct job *job, const char *path, const char *suffix)
{
    const char *dot = strrchr(basename(path), '.');
    const size_t length = dot ? (size_t)(dot - path) : strlen(path);
    return JOB_FORMAT(job, "%.*s%s", (int)length, path, suffix);
}

/* Left alone, clang would name the dependency file and its target after our bitcode. */
static void add_dependency_flags(struct job *job, const char *source)
{
    const struct arguments *arguments = &job->arguments;
    const char *target =
        arguments->output ? arguments->output : with_suffix(job, basename(source), ".o");
    const bool is_driven = arguments_have(arguments, "-MD") || arguments_have(arguments, "-MMD");
    add_role(job, ROLE_DEPENDENCY);
    if (is_driven && !arguments_have(arguments, "-MF*"))
        JOB_ADD(job, "-MF", with_suffix(job, target, ".d"));
    if ((is_driven || arguments_have(arguments, "-Wp,-M*")) && !arguments_have(arguments, "-MT*") &&
        !arguments_have(arguments, "-MQ*"))
        JOB_ADD(job, "-MQ", target);
}

/* The same goes for the files of --coverage. */
static void add_coverage_flags(struct job *job, const char *source)
{
    const struct arguments *arguments = &job->arguments;
    if (!arguments_have(arguments, "--coverage") && !arguments_have(arguments, "-fprofile-arcs") &&
        !arguments_have(arguments, "-ftest-coverage"))
        return;
    const char *stem = with_suffix(
        job,
        arguments->output && arguments->goal != GOAL_LINK ? arguments->output : basename(source),
        "");
    const char *folder = job_keep(job, getcwd(NULL, 0));
    if (folder && stem[0] != '/')
        stem = JOB_FORMAT(job, "%s/%s", folder, stem);
    JOB_ADD(job, "-Xclang", JOB_FORMAT(job, "-coverage-notes-file=%s.gcno", stem), "-Xclang",
            JOB_FORMAT(job, "-coverage-data-file=%s.gcda", stem));
}

static void begin_front_end(struct job *job)
{
    begin(job);
    /* Test suites run programs under Valgrind, which before 3.20 gives up on clang's DWARF 5. */
    JOB_ADD(job, "-gline-tables-only", "-fdebug-default-version=4");
    if (isatty(STDERR_FILENO) && !process_refuses_colour())
        JOB_ADD(job, "-fcolor-diagnostics");
    add_role(job, ROLE_FLAG);
    add_preprocessor_flags(job);
}

static void add_bitcode_flags(struct job *job, const char *bitcode)
{
    JOB_ADD(job, "-fno-discard-value-names", "-ffp-contract=off", "-Xclang", "-disable-O0-optnone",
            "-Xclang", "-disable-llvm-passes", "-c", "-emit-llvm", "-o", bitcode);
}

static bool preprocess(struct job *job, const struct argument *source, byte_array *text)
{
    const char *path = job_temporary(job, "preprocessed", ".i"), *messages;
    struct error err;
    if (strcmp(source->language, "cpp-output") == 0)
        return file_read(source->text, text, &err);
    begin_front_end(job);
    add_dependency_flags(job, source->text);
    JOB_ADD(job, "-E", "-x", source->language, source->text, "-o", path);
    return job_run_quietly(job, &messages) == 0 && file_read(path, text, &err);
}

/* Starts a command on preprocessed text, which would get warnings that macros are spared. */
static bool begin_on_text(struct job *job, const void *text, size_t size)
{
    const char *path = job_temporary(job, "mended", ".i");
    struct error err;
    begin_front_end(job);
    JOB_ADD(job, "-w", "-fdouble-square-bracket-attributes", path);
    return file_write(path, text, size, &err);
}

/* True if clang accepts the text in the end. One error can hide the next, hence the loop. */
static bool mend(struct job *job, byte_array *text)
{
    const char *messages;
    do {
        const char *bare = job_keep(job, labels_without_markers(text));
        if (!begin_on_text(job, bare, strlen(bare)))
            return false;
        JOB_ADD(job, "-fsyntax-only", "-ferror-limit=0", "-fno-color-diagnostics",
                "-fno-caret-diagnostics", "-fshow-column", "-fdiagnostics-format=msvc");
        if (job_run_quietly(job, &messages) == 0)
            return true;
    } while (labels_mend(text, messages));
    return false;
}

/* gcc takes labels before declarations and [[attributes]] in any C, and an older clang does not.
 * True if those were all that stood in the way. */
static bool retry_as_gcc(struct job *job, const struct argument *source, const char *bitcode)
{
    byte_array text = {0};
    const bool is_mended = strcmp(source->text, "-") != 0 && preprocess(job, source, &text) &&
                           mend(job, &text) && begin_on_text(job, text.items, text.count);
    ARRAY_FREE(text);
    add_bitcode_flags(job, bitcode);
    return is_mended && job_run(job) == 0;
}

static int run_front_end(struct job *job, const struct argument *source, const char *bitcode)
{
    begin_front_end(job);
    add_dependency_flags(job, source->text);
    add_coverage_flags(job, source->text);
    add_bitcode_flags(job, bitcode);
    JOB_ADD(job, "-x", source->language, source->text);
    const char *messages;
    const int status = job_run_quietly(job, &messages);
    if (status == 1 && strstr(messages, "expected ") && retry_as_gcc(job, source, bitcode))
        return 0;
    fputs(messages, stderr);
    return status;
}

static const char *goal_flag(const struct job *job)
{
    return job->arguments.goal == GOAL_ASSEMBLY ? "-S" : "-c";
}

static int run_back_end(struct job *job, const char *bitcode, const char *output)
{
    begin(job);
    add_role(job, ROLE_FLAG);
    if (job->arguments.needs_passes)
        JOB_ADD(job, "-O0");
    else
        JOB_ADD(job, "-O1", "-Xclang", "-disable-llvm-passes");
    /* Otherwise the calls of abort in one function become one, and so do their findings. */
    JOB_ADD(job, "-mllvm", "-enable-tail-merge=false");
    JOB_ADD(job, goal_flag(job), "-x", "ir", bitcode, "-o", output);
    return job_run(job);
}

static bool preprocess_neutrally(struct job *job, const struct argument *source, byte_array *text)
{
    const char *path = job_temporary(job, "neutral", ".i"), *messages;
    struct error err;
    begin(job);
    bool is_definition = false; /* The word before was a bare -D. */
    ARRAY_EACH(flag, job->arguments.list) {
        if (flag->role != ROLE_FLAG)
            continue;
        const char *word = is_definition ? JOB_FORMAT(job, "-D%s", flag->text) : flag->text;
        is_definition = strcmp(word, "-D") == 0;
        if (!is_definition)
            JOB_ADD(job, job_keep(job, identity_neutral_flag(word, source->text)));
    }
    add_preprocessor_flags(job);
    job_add_words(job, identity_flags);
    JOB_ADD(job, "-E", "-x", source->language, source->text, "-o", path);
    return job_run_quietly(job, &messages) == 0 && file_read(path, text, &err);
}

/* A source that cannot be read twice, such as a pipe, is known by its bitcode. */
static uint64_t identify(struct job *job, const struct argument *source, const char *bitcode)
{
    byte_array text = {0};
    struct stat status;
    const bool has_text =
        strcmp(source->text, "-") != 0 && stat(source->text, &status) == 0 &&
        S_ISREG(status.st_mode) &&
        (strcmp(source->language, "cpp-output") == 0 ? file_read_regular(source->text, &text)
                                                     : preprocess_neutrally(job, source, &text));
    if (!has_text)
        file_read_regular(bitcode, &text);
    const uint64_t identity = has_text ? identity_of(&text, source->text, &job->arguments)
                                       : hash_bytes(text.items, text.count);
    ARRAY_FREE(text);
    return identity;
}

static int compile_source(struct job *job, const struct argument *source, const char *output)
{
    const char *bitcode = job_temporary(job, basename(source->text), ".bc");
    const int status = bitcode ? run_front_end(job, source, bitcode) : 2;
    if (status)
        return status;
    struct error err;
    if (!module_instrument(bitcode, identify(job, source, bitcode), &err))
        return job_complain(source->text, err.message);
    return run_back_end(job, bitcode, output);
}

static int compile_other(struct job *job, const struct argument *input)
{
    begin(job);
    add_role(job, ROLE_FLAG);
    add_role(job, ROLE_DEPENDENCY);
    add_preprocessor_flags(job);
    JOB_ADD(job, goal_flag(job), "-x", input->language, input->text);
    if (job->arguments.output)
        JOB_ADD(job, "-o", job->arguments.output);
    return job_run(job);
}

static int compile_each(struct job *job)
{
    const struct arguments *arguments = &job->arguments;
    const char *suffix = arguments->goal == GOAL_ASSEMBLY ? ".s" : ".o";
    int worst = 0;
    ARRAY_EACH(file, arguments->list) {
        int status = 0;
        if (file->role == ROLE_INPUT)
            status = compile_other(job, file);
        else if (file->role == ROLE_SOURCE)
            status =
                compile_source(job, file,
                               arguments->output ? arguments->output
                                                 : with_suffix(job, basename(file->text), suffix));
        worst = MAX(worst, status);
    }
    return worst;
}

/* An executable holds the runtime and exports it. A shared library asks for the shared runtime,
 * which stays idle if the executable has one. So a process has one runtime, however it was put
 * together. */
static void add_runtime(struct job *job, const char *folder, const char *object)
{
    if (arguments_have(&job->arguments, "-shared"))
        JOB_ADD(job, JOB_FORMAT(job, "%s/libpathsmith-runtime.so", folder), "-Xlinker", "-rpath",
                "-Xlinker", folder);
    if (!object)
        return;
    JOB_ADD(job, object, "-Wl,-z,now");
    if (arguments_have(&job->arguments, "-nostdlib") ||
        arguments_have(&job->arguments, "-nodefaultlibs"))
        JOB_ADD(job, "-Wl,--start-group", "-lc", "-lgcc", "-lgcc_eh", "-Wl,--end-group");
    if (!arguments_have(&job->arguments, "-static-pie")) /* It has no loader to bind exports. */
        JOB_ADD(job, "-Xlinker", JOB_FORMAT(job, "--dynamic-list=%s/exports", folder));
}

static int run_linker(struct job *job)
{
    const struct arguments *arguments = &job->arguments;
    const char *folder = JOB_FORMAT(job, "%slib/pathsmith", job->prefix);
    const bool is_partial = arguments_have(arguments, "-r");
    const bool is_program = !is_partial && !arguments_have(arguments, "-shared");
    struct wraps wraps;
    const int status =
        wrap_prepare(job, is_program ? JOB_FORMAT(job, "%s/runtime.o", folder) : NULL, &wraps);
    begin(job);
    ARRAY_EACH(argument, arguments->list) {
        if (argument->language)
            JOB_ADD(job, "-x", argument->language);
        JOB_ADD(job, argument->text);
    }
    add_preprocessor_flags(job);
    JOB_ADD(job, "-x", "none");
    ARRAY_EACH(flag, wraps.flags)
        JOB_ADD(job, *flag);
    ARRAY_FREE(wraps.flags);
    if (!is_partial)
        add_runtime(job, folder, wraps.runtime);
    if (arguments->output)
        JOB_ADD(job, "-o", arguments->output);
    return status ? status : job_run(job);
}

static int compile_and_link(struct job *job)
{
    ARRAY_EACH(file, job->arguments.list) {
        if (file->role != ROLE_SOURCE)
            continue;
        const char *object = job_temporary(job, basename(file->text), ".o");
        const int status = object ? compile_source(job, file, object) : 2;
        if (status)
            return status;
        *file = (struct argument){object, ROLE_INPUT, "none"};
    }
    return run_linker(job);
}

static int hand_over(struct job *job)
{
    begin(job);
    ARRAY_EACH(word, job->arguments.words)
        JOB_ADD(job, *word);
    if (job->arguments.file_count && !job->arguments.lacks_value)
        add_preprocessor_flags(job);
    return job_run(job);
}

static void begin_as_given(struct job *job)
{
    JOB_BEGIN(job, PATHSMITH_CLANG);
    ARRAY_EACH(word, job->arguments.given)
        JOB_ADD(job, *word);
}

/* A probe may look for our headers, or link with a library that is instrumented. One with -v is to
 * learn which libraries C needs, and would hand the runtime to the links of other languages. */
static int answer_probe(struct job *job)
{
    begin_as_given(job);
    if (!job->arguments.file_count || job->arguments.lacks_value)
        return job_run(job);
    JOB_ADD(job, "--start-no-unused-arguments");
    add_headers(job);
    if (!arguments_have(&job->arguments, "-v"))
        JOB_ADD(job, "-Xlinker", JOB_FORMAT(job, "%slib/pathsmith/libpathsmith.a", job->prefix));
    JOB_ADD(job, "--end-no-unused-arguments");
    return job_run(job);
}

/* Our steps each use only some of the flags, so only clang can say which the whole would not. */
static bool has_refused_flag(struct job *job)
{
    const char *messages;
    bool is_refused = false;
    begin_as_given(job);
    JOB_ADD(job, "-fno-color-diagnostics", "-###");
    job_run_quietly(job, &messages);
    for (const char *line = messages, *end; *line; line = end + (*end != 0)) {
        end = strchrnul(line, '\n');
        if (*line == ' ' || !memmem(line, (size_t)(end - line), ": error: ", strlen(": error: ")))
            continue;
        fprintf(stderr, "%.*s\n", (int)(end - line), line);
        is_refused = true;
    }
    return is_refused;
}

static int dispatch(struct job *job)
{
    const struct arguments *arguments = &job->arguments;
    if (arguments_have(arguments, "--print-replay-flags"))
        return printf("-I%slib/pathsmith/include %slib/pathsmith/libpathsmith.a\n", job->prefix,
                      job->prefix) < 0;
    if (probe_is_recognised(arguments))
        return answer_probe(job);
    if (probe_tests_flags(arguments) && has_refused_flag(job))
        return 1;
    if (arguments->goal == GOAL_LINK)
        return compile_and_link(job);
    if (arguments->goal == GOAL_OTHER || (arguments->output && arguments->file_count > 1))
        return hand_over(job);
    return compile_each(job);
}

int driver_run(char *const *words)
{
    struct job job;
    struct error err;
    const int status =
        job_open(&job, words, &err) ? dispatch(&job) : job_complain(err.message, NULL);
    job_close(&job);
    return status;
}
