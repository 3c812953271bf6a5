/* A source takes three steps: clang's front end, our instrumentation, clang's code generator. Both
 * runs of clang get the user's flags, so diagnostics, dependencies and code models are as usual. */
#include "compiler/compile.h"

#include "base/hash.h"
#include "compiler/clang.h"
#include "compiler/identity.h"
#include "compiler/module.h"
#include "compiler/repair.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_for_gcov(const struct arguments *arguments)
{
    return arguments_have(arguments, "--coverage") || arguments_have(arguments, "-coverage") ||
           arguments_have(arguments, "-fprofile-arcs") ||
           arguments_have(arguments, "-ftest-coverage");
}

/* The same goes for the files of --coverage. */
static void add_coverage_flags(struct job *job, const char *source)
{
    const struct arguments *arguments = &job->arguments;
    if (!is_for_gcov(arguments))
        return;
    const char *stem = job_with_suffix(
        job,
        arguments->output && arguments->goal != GOAL_LINK ? arguments->output : basename(source),
        "");
    const char *folder = job_keep(job, getcwd(NULL, 0));
    if (folder && stem[0] != '/')
        stem = JOB_FORMAT(job, "%s/%s", folder, stem);
    JOB_ADD(job, "-Xclang", JOB_FORMAT(job, "-coverage-notes-file=%s.gcno", stem), "-Xclang",
            JOB_FORMAT(job, "-coverage-data-file=%s.gcda", stem));
}

static bool mentions(const byte_array *text, const char *words)
{
    return text->count && memmem(text->items, text->count, words, strlen(words));
}

/* A source that asks whether AFL's macros are defined does without them, as it would with gcc. The
 * types of marked variables are read from the debug information. */
static int run_front_end(struct job *job, const struct argument *source, const byte_array *text,
                         const char *bitcode)
{
    clang_begin_front_end(job);
    if (mentions(text, "__AFL_"))
        JOB_ADD(job, "-include", "afl-persistent.h");
    if (mentions(text, IDENTITY_MARK))
        JOB_ADD(job, "-g");
    clang_add_dependency_flags(job, source->text);
    add_coverage_flags(job, source->text);
    clang_add_bitcode_flags(job, bitcode);
    JOB_ADD(job, "-x", source->language, source->text);
    const char *messages;
    const int status = job_run_quietly(job, &messages);
    if (status == 1 && !argument_is_cxx(source) && strstr(messages, "expected ") &&
        repair_and_retry(job, source, bitcode))
        return 0;
    fputs(messages, stderr);
    return status;
}

static const char *goal_flag(const struct job *job)
{
    return job->arguments.goal == GOAL_ASSEMBLY ? "-S" : "-c";
}

/* In a step of their own: clang would either optimise the traced bodies too, or make poor code. */
static int run_passes(struct job *job, const char *bitcode)
{
    clang_begin(job);
    clang_add_role(job, ROLE_FLAG);
    JOB_ADD(job, "-O0", "-c", "-emit-llvm", "-x", "ir", bitcode, "-o", bitcode);
    return job_run(job);
}

static int run_back_end(struct job *job, const char *bitcode, const char *output)
{
    const int status = job->arguments.needs_passes ? run_passes(job, bitcode) : 0;
    if (status)
        return status;
    clang_begin(job);
    clang_add_role(job, ROLE_FLAG);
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
    clang_begin(job);
    bool is_definition = false; /* The word before was a bare -D. */
    ARRAY_EACH(flag, job->arguments.list) {
        if (flag->role != ROLE_FLAG)
            continue;
        const char *word = is_definition ? JOB_FORMAT(job, "-D%s", flag->text) : flag->text;
        is_definition = strcmp(word, "-D") == 0;
        if (!is_definition)
            JOB_ADD(job, job_keep(job, identity_neutral_flag(word, source->text)));
    }
    clang_add_preprocessor_flags(job);
    job_add_words(job, identity_flags);
    JOB_ADD(job, "-E", "-x", source->language, source->text, "-o", path);
    return job_run_quietly(job, &messages) == 0 && file_read(path, text, &err);
}

/* False of a source that cannot be read twice, such as a pipe. */
static bool read_neutrally(struct job *job, const struct argument *source, byte_array *text)
{
    struct stat status;
    return strcmp(source->text, "-") != 0 && stat(source->text, &status) == 0 &&
           S_ISREG(status.st_mode) &&
           (argument_is_preprocessed(source) ? file_read_regular(source->text, text)
                                             : preprocess_neutrally(job, source, text));
}

/* Runs the front end. A source without a text is known by its bitcode. */
static int translate(struct job *job, const struct argument *source, const char *bitcode,
                     struct module_settings *settings)
{
    byte_array *text = &settings->text;
    const bool has_text = read_neutrally(job, source, text);
    const int status = run_front_end(job, source, text, bitcode);
    if (has_text)
        identity_list_files(text, &settings->files);
    else
        file_read_regular(bitcode, text);
    settings->identity = has_text ? identity_of(text, source->text, &job->arguments)
                                  : hash_bytes(text->items, text->count);
    text->count *= has_text;
    return status;
}

int compile_source(struct job *job, const struct argument *source, const char *output)
{
    const char *bitcode = job_temporary(job, basename(source->text), ".bc");
    struct error err;
    /* gcov's notes cannot hold a function twice. */
    struct module_settings settings = {
        .is_cxx = argument_is_cxx(source),
        .has_fast_bodies = !is_for_gcov(&job->arguments),
        .has_address_sanitizer = arguments_sanitize(&job->arguments, "address"),
        .may_drop_data = arguments_have(&job->arguments, "-fdata-sections")};
    int status = bitcode ? translate(job, source, bitcode, &settings) : 2;
    if (!status)
        status = module_instrument(bitcode, settings, &err)
                     ? run_back_end(job, bitcode, output)
                     : job_complain(source->text, err.message);
    strings_free(&settings.files);
    ARRAY_FREE(settings.text);
    return status;
}

int compile_other(struct job *job, const struct argument *input)
{
    clang_begin(job);
    clang_add_role(job, ROLE_FLAG);
    clang_add_role(job, ROLE_DEPENDENCY);
    clang_add_preprocessor_flags(job);
    JOB_ADD(job, goal_flag(job), "-x", input->language, input->text);
    if (job->arguments.output)
        JOB_ADD(job, "-o", job->arguments.output);
    return job_run(job);
}
