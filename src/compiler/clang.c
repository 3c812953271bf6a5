#include "compiler/clang.h"

#include "base/process.h"
#include "compiler/module.h"

#include <llvm/Config/llvm-config.h>
#include <unistd.h>

/* Builds are often written for gcc: with its warnings, and with old C that it only warns of. */
void clang_begin(struct job *job)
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

void clang_add_role(struct job *job, enum role role)
{
    ARRAY_EACH(argument, job->arguments.list)
        if (argument->role == role)
            JOB_ADD(job, argument->text);
}

/* What a harness needs. */
void clang_add_headers(struct job *job)
{
    JOB_ADD(job, "-D__PATHSMITH__=1", ("-Dcrest_skip=annotate(\"" SKIP_ANNOTATION "\")"),
            "-idirafter", JOB_FORMAT(job, "%slib/pathsmith/include", job->prefix));
}

/* With optimisation on, glibc's headers would put their own code and branches in place of calls. */
void clang_add_preprocessor_flags(struct job *job)
{
    JOB_ADD(job, "-O0", "-U_FORTIFY_SOURCE", "-Wp,-U_FORTIFY_SOURCE", "-Wno-error=#warnings");
    if (job->arguments.has_cxx) /* Or std::string would be the library's, and not instrumented. */
        JOB_ADD(job, "-isystem", JOB_FORMAT(job, "%slib/pathsmith/include/cxx", job->prefix),
                "-D_LIBCPP_DISABLE_EXTERN_TEMPLATE");
    clang_add_headers(job);
}

/* Left alone, clang would name the dependency file and its target after our bitcode. */
void clang_add_dependency_flags(struct job *job, const char *source)
{
    const struct arguments *arguments = &job->arguments;
    const char *target =
        arguments->output ? arguments->output : job_with_suffix(job, basename(source), ".o");
    const bool is_driven = arguments_have(arguments, "-MD") || arguments_have(arguments, "-MMD");
    clang_add_role(job, ROLE_DEPENDENCY);
    if (is_driven && !arguments_have(arguments, "-MF*"))
        JOB_ADD(job, "-MF", job_with_suffix(job, target, ".d"));
    if ((is_driven || arguments_have(arguments, "-Wp,-M*")) && !arguments_have(arguments, "-MT*") &&
        !arguments_have(arguments, "-MQ*"))
        JOB_ADD(job, "-MQ", target);
}

void clang_begin_front_end(struct job *job)
{
    clang_begin(job);
    /* Test suites run programs under Valgrind, which before 3.20 gives up on clang's DWARF 5. */
    JOB_ADD(job, "-gline-tables-only", "-fdebug-default-version=4");
    if (isatty(STDERR_FILENO) && !process_refuses_colour())
        JOB_ADD(job, "-fcolor-diagnostics");
    clang_add_role(job, ROLE_FLAG);
    clang_add_preprocessor_flags(job);
}

void clang_add_bitcode_flags(struct job *job, const char *bitcode)
{
    /* This check looks for a signature at the callee's address, where the entry has none. */
    JOB_ADD(job, "-fno-sanitize=function");
    JOB_ADD(job, "-fno-discard-value-names", "-ffp-contract=off", "-Xclang", "-disable-O0-optnone",
            "-Xclang", "-disable-llvm-passes", "-c", "-emit-llvm", "-o", bitcode);
}
