/* With --wrap=read, a linker sends calls of read to __wrap_read, and calls of __real_read to read.
 * Objects were compiled before that was known, and call the model in place of read. So the model is
 * wrapped too, under the names that redirect.c has given to the wrapper and to __real_read. And the
 * runtime is linked from a copy that says __real_read, since its own calls are for libc. */
#include "compiler/wrap.h"

#include "base/file.h"
#include "compiler/flags.h"
#include "compiler/redirect.h"
#include "protocol/hooks.h"

#include <stdio.h>

/* The name after --wrap, which a linker also takes with one dash, or cut short. It is "" if it is
 * the next word, and NULL for another option. */
static const char *wrapped_name(const char *word)
{
    const size_t dashes = strspn(word, "-"), length = strcspn(word + dashes, "=");
    const char *rest = word + dashes + length;
    const bool is_wrap = dashes && length >= 2 && strncmp(word + dashes, "wrap", length) == 0;
    return is_wrap ? rest + (*rest == '=') : NULL;
}

static void add_name(word_array *names, const char *name)
{
    ARRAY_EACH(known, *names)
        if (strcmp(*known, name) == 0)
            return;
    ARRAY_PUSH(*names, name);
}

static word_array find_names(struct arguments *arguments)
{
    word_array words = {0}, names = {0};
    arguments_for_linker(arguments, &words);
    for (size_t i = 0; i < words.count; i++) {
        const char *name = wrapped_name(words.items[i]);
        if (name && (*name || i + 1 < words.count))
            add_name(&names, *name ? name : words.items[++i]);
    }
    ARRAY_FREE(words);
    return names;
}

/* The runtime defines these, so there is nothing of libc's for it to call. */
static bool is_runtimes_own(const char *name)
{
    static const char *const patterns[] = {"__pathsmith_*",    "__Crest*",
                                           "__VERIFIER_*",     "klee_*",
                                           "LLVMFuzzerMutate", "LLVMFuzzerRunDriver"};
    for (size_t i = 0; i < LENGTH(patterns); i++)
        if (flag_matches(name, patterns[i]))
            return true;
    return false;
}

static int copy_runtime(struct job *job, const word_array *names, struct wraps *wraps)
{
    const char *copy = job_temporary(job, "runtime", ".o");
    JOB_BEGIN(job, "objcopy", wraps->runtime, copy);
    ARRAY_EACH(name, *names)
        if (!is_runtimes_own(*name))
            JOB_ADD(job, "--redefine-sym", JOB_FORMAT(job, "%s=__real_%s", *name, *name));
    wraps->runtime = copy;
    return copy ? job_run(job) : 2;
}

/* A wrapper from another compiler lacks its second name. This one reports that its arguments have
 * left the instrumented code, through the gate of the hook `escaped`, and goes on to the wrapper.
 */
static void put_stub(FILE *out, const char *name, uint32_t parameters)
{
    fprintf(out, ".section .rodata\n1: .asciz \"__wrap_%s\"\n.text\n", name);
    fprintf(out, ".weak __wrap_%s, __wrap_" REDIRECT_PREFIX "%s\n", name, name);
    fprintf(out, ".type __wrap_" REDIRECT_PREFIX "%s, @function\n", name);
    fprintf(out, "__wrap_" REDIRECT_PREFIX "%s:\n", name);
    fprintf(out, "push %s\npush %s\n", parameters > 1 ? "%rsi" : "$0", parameters ? "%rdi" : "$0");
    fprintf(out, "push $%u\npush $0\n", (1u << parameters) - 1);
    fputs("lea 1b(%rip), %r11\npush %r11\npush $1\n", out);
    fputs("call *" HOOK_PREFIX "escaped_gate@GOTPCREL(%rip)\npop %r11\n", out);
    fprintf(out, "jmp *__wrap_%s@GOTPCREL(%%rip)\n", name);
}

static bool write_stubs(const char *path, const word_array *names)
{
    FILE *out = fopen(path, "w");
    if (!out)
        return false;
    uint32_t parameters;
    ARRAY_EACH(name, *names)
        if (redirect_has_model(*name, &parameters))
            put_stub(out, *name, parameters);
    fputs(".section .note.GNU-stack, \"\", @progbits\n", out);
    return fclose(out) == 0;
}

/* In an archive, so that they are linked only if they are missed. */
static int add_stubs(struct job *job, const word_array *names, struct wraps *wraps)
{
    const char *source = job_temporary(job, "stubs", ".s");
    if (!source || !write_stubs(source, names))
        return job_complain("cannot write a temporary file; check TMPDIR", NULL);
    const char *object = JOB_FORMAT(job, "%s.o", source),
               *archive = JOB_FORMAT(job, "%s.a", source);
    JOB_BEGIN(job, PATHSMITH_CLANG, "-c", source, "-o", object);
    const int status = job_run(job);
    JOB_BEGIN(job, "ar", "rcs", archive, object);
    ARRAY_PUSH(wraps->flags, archive);
    return status ? status : job_run(job);
}

int wrap_prepare(struct job *job, const char *runtime, struct wraps *wraps)
{
    word_array names = find_names(&job->arguments);
    uint32_t parameters;
    *wraps = (struct wraps){.runtime = runtime};
    ARRAY_EACH(name, names) {
        if (redirect_has_model(*name, &parameters))
            ARRAY_PUSH(wraps->flags, JOB_FORMAT(job, "-Wl,--wrap=" REDIRECT_PREFIX "%s", *name));
        wraps->has_heap |= strcmp(*name, "free") == 0 || strcmp(*name, "realloc") == 0;
    }
    int status = wraps->flags.count ? add_stubs(job, &names, wraps) : 0;
    if (!status && runtime && names.count)
        status = copy_runtime(job, &names, wraps);
    ARRAY_FREE(names);
    return status;
}
