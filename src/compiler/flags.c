#include "compiler/flags.h"

#include "base/memory.h"

// clang-format off
static const char *const valued[] = {
    "-o", "-x", "-I", "-D", "-U", "-L", "-l", "-B", "-T", "-u", "-e", "-z", "-A",
    "-MF", "-MT", "-MQ", "-MJ", "-include", "-imacros", "-include-pch", "-isystem", "-iquote",
    "-idirafter", "-iprefix", "-iwithprefix", "-iwithprefixbefore", "-isysroot", "-imultilib",
    "--sysroot", "-Xlinker", "-Xassembler", "-Xpreprocessor", "-Xclang", "-mllvm", "-target",
    "--for-linker", "--param", "-rpath", "--serialize-diagnostics", NULL};

static const char *const for_dependencies[] = {
    "-MD", "-MMD", "-MP", "-MG", "-MF*", "-MT*", "-MQ*", "-MJ*", "-Wp,-M*", NULL};

static const char *const no_code[] = {
    "-E", "-M", "-MM", "-fsyntax-only", "-###", "-emit-llvm", "--analyze", NULL};

static const char *const dropped[] = {
    /* Link-time optimisation has nothing to gain. */
    "-flto*", "-ffat-lto-objects", "-fno-fat-lto-objects", "-fuse-linker-plugin",
    /* Branches need their source positions, and the front end must run in one step. */
    "-g0", "-ggdb0", "-save-temps*",
    /* Hardening and tuning of the code, which not every clang knows. */
    "-fhardened", "-fstrict-flex-arrays*", "-ftrivial-auto-var-init=*", "-fzero-call-used-regs=*",
    "-maccumulate-outgoing-args", "-mfunction-return=*", "-mindirect-branch*",
    "-mpreferred-stack-boundary=*",
    /* Our runtime stands in for these tools'. */
    "-lcrest", "-lkleeRuntest", "-lFuzzingEngine", "-fsanitize-coverage=*", NULL};

/* Flags that tune gcc's optimiser or its messages, and that clang refuses. "-fno-" counts as "-f". */
static const char *const gcc_only[] = {
    "aggressive-loop-optimizations", "allow-store-data-races", "analyzer*", "callgraph-info*",
    "code-hoisting", "conserve-stack", "crossjumping", "diagnostics-plain-output",
    "diagnostics-show-caret", "diagnostics-urls=*", "dump-*", "early-inlining",
    "expensive-optimizations", "gcse*", "gnu-unique", "graphite*", "guess-branch-probability",
    "if-conversion*", "ipa-*", "ira-*", "isolate-erroneous-paths-*", "lifetime-dse*", "loop-*",
    "merge-constants", "move-loop-invariants", "opt-info*", "optimize-strlen",
    "partial-inlining", "peephole*", "predictive-commoning", "printf-return-value", "reorder-*",
    "sched-*", "schedule-insns*", "shrink-wrap*", "stack-reuse=*", "strict-volatile-bitfields",
    "toplevel-reorder", "tree-*", "var-tracking*", "vect-cost-model*", NULL};

static const char *const with_passes[] = {
    "-fsanitize=*", "--coverage", "-coverage", "-fprofile-arcs", "-fprofile-generate*",
    "-fprofile-instr-generate*", "-finstrument-functions*", NULL};

static const char *const meaningful[] = {
    "-fsanitize=*", "-fno-sanitize=*", "-fsanitize-recover*", "-fno-sanitize-recover*",
    "-fsanitize-trap*", "-fsigned-char", "-funsigned-char", "-fno-signed-char", "-fshort-enums",
    "-fshort-wchar", "-fpack-struct*", "-mms-bitfields", "-mlong-double-*", "-ftrapv",
    "-ffast-math", "-ffinite-math-only", NULL};
// clang-format on

bool flag_matches(const char *word, const char *pattern)
{
    const size_t length = strlen(pattern);
    return pattern[length - 1] == '*' ? strncmp(word, pattern, length - 1) == 0
                                      : strcmp(word, pattern) == 0;
}

static bool matches_any(const char *word, const char *const *patterns)
{
    for (; *patterns; patterns++)
        if (flag_matches(word, *patterns))
            return true;
    return false;
}

bool flag_takes_value(const char *flag)
{
    return matches_any(flag, valued);
}

bool flag_is_for_dependencies(const char *flag)
{
    return matches_any(flag, for_dependencies);
}

bool flag_asks_for_no_code(const char *flag)
{
    return matches_any(flag, no_code);
}

bool flag_is_dropped(const char *flag)
{
    const char *feature = flag + strlen(flag_matches(flag, "-fno-*") ? "-fno-" : "-f");
    return matches_any(flag, dropped) || (flag[1] == 'f' && matches_any(feature, gcc_only));
}

bool flag_needs_passes(const char *flag)
{
    return matches_any(flag, with_passes);
}

bool flag_changes_meaning(const char *flag)
{
    return matches_any(flag, meaningful);
}

char *flag_without_fuzzer(const char *flag)
{
    char *kept = memory_new(strlen(flag) + 2, 1);
    const char *name = strchr(flag, '=') + 1;
    char *to = mempcpy(kept, flag, (size_t)(name - flag));
    while (*name) {
        const size_t length = strcspn(name, ",");
        if (!flag_matches(name, "fuzzer*"))
            to = stpcpy(mempcpy(to, name, length), ",");
        name += length + (name[length] != 0);
    }
    if (to[-1] == ',') {
        to[-1] = 0;
        return kept;
    }
    free(kept);
    return NULL;
}
