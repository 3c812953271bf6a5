#include "compiler/repair.h"

#include "compiler/clang.h"
#include "compiler/labels.h"

static bool preprocess(struct job *job, const struct argument *source, byte_array *text)
{
    const char *path = job_temporary(job, "preprocessed", ".i"), *messages;
    struct error err;
    if (strcmp(source->language, "cpp-output") == 0)
        return file_read(source->text, text, &err);
    clang_begin_front_end(job);
    clang_add_dependency_flags(job, source->text);
    JOB_ADD(job, "-E", "-x", source->language, source->text, "-o", path);
    return job_run_quietly(job, &messages) == 0 && file_read(path, text, &err);
}

/* Starts a command on preprocessed text, which would get warnings that macros are spared. */
static bool begin_on_text(struct job *job, const void *text, size_t size)
{
    const char *path = job_temporary(job, "mended", ".i");
    struct error err;
    clang_begin_front_end(job);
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
bool repair_and_retry(struct job *job, const struct argument *source, const char *bitcode)
{
    byte_array text = {0};
    const bool is_mended = strcmp(source->text, "-") != 0 && preprocess(job, source, &text) &&
                           mend(job, &text) && begin_on_text(job, text.items, text.count);
    ARRAY_FREE(text);
    clang_add_bitcode_flags(job, bitcode);
    return is_mended && job_run(job) == 0;
}
