#include "compiler/driver.h"

#include "compiler/clang.h"
#include "compiler/compile.h"
#include "compiler/linker.h"
#include "compiler/probe.h"

#include <stdio.h>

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
            status = compile_source(job, file,
                                    arguments->output
                                        ? arguments->output
                                        : job_with_suffix(job, basename(file->text), suffix));
        worst = MAX(worst, status);
    }
    return worst;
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
    return linker_run(job);
}

static int hand_over(struct job *job)
{
    clang_begin(job);
    ARRAY_EACH(word, job->arguments.words)
        JOB_ADD(job, *word);
    if (job->arguments.file_count && !job->arguments.lacks_value)
        clang_add_preprocessor_flags(job);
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
    clang_add_headers(job);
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
