#include "compiler/linker.h"

#include "compiler/clang.h"
#include "compiler/wrap.h"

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

/* In a static program nothing stands behind it. A sanitizer has an allocator of its own, and --wrap
 * would take the runtime's calls past it. */
static bool suits_interposer(const struct arguments *arguments, const struct wraps *wraps)
{
    static const char *const obstacles[] = {"-static", "--static", "-static-pie", "-nostdlib",
                                            "-nodefaultlibs"};
    static const char *const sanitizers[] = {"address", "memory", "leak", "thread"};
    bool suits = !wraps->has_heap;
    for (size_t i = 0; i < LENGTH(obstacles); i++)
        suits &= !arguments_have(arguments, obstacles[i]);
    for (size_t i = 0; i < LENGTH(sanitizers); i++)
        suits &= !arguments_sanitize(arguments, sanitizers[i]);
    return suits;
}

/* A harness in C may be linked with C++, which libFuzzer would have brought. */
static void add_cxx_library(struct job *job)
{
    const struct arguments *arguments = &job->arguments;
    if (arguments->has_cxx)
        JOB_ADD(job, CXX_MODE);
    else if (arguments->is_for_fuzzer)
        JOB_ADD(job, "-Wl,--push-state,--as-needed", "-lstdc++", "-lm", "-Wl,--pop-state");
}

int linker_run(struct job *job)
{
    const struct arguments *arguments = &job->arguments;
    const char *folder = JOB_FORMAT(job, "%slib/pathsmith", job->prefix);
    const bool is_partial = arguments_have(arguments, "-r");
    const bool is_program = !is_partial && !arguments_have(arguments, "-shared");
    struct wraps wraps;
    const int status =
        wrap_prepare(job, is_program ? JOB_FORMAT(job, "%s/runtime.o", folder) : NULL, &wraps);
    clang_begin(job);
    ARRAY_EACH(argument, arguments->list) {
        if (argument->language)
            JOB_ADD(job, "-x", argument->language);
        JOB_ADD(job, argument->text);
    }
    clang_add_preprocessor_flags(job);
    JOB_ADD(job, "-x", "none");
    ARRAY_EACH(flag, wraps.flags)
        JOB_ADD(job, *flag);
    ARRAY_FREE(wraps.flags);
    if (!is_partial) {
        add_cxx_library(job);
        add_runtime(job, folder, wraps.runtime);
    }
    if (is_program && suits_interposer(arguments, &wraps))
        JOB_ADD(job, JOB_FORMAT(job, "%s/interposer.o", folder));
    if (arguments->output)
        JOB_ADD(job, "-o", arguments->output);
    return status ? status : job_run(job);
}
