/* What pathsmith-cc knows of compilers' flags. */
#pragma once

#include <stdbool.h>

/* True if `word` is `pattern`, or starts like it if that ends with '*'. */
bool flag_matches(const char *word, const char *pattern);

/* Its value is the next word. */
bool flag_takes_value(const char *flag);
/* It asks for a makefile's dependencies, beside the compilation. */
bool flag_is_for_dependencies(const char *flag);
/* It asks for something other than code. */
bool flag_asks_for_no_code(const char *flag);
/* It must not reach clang. */
bool flag_is_dropped(const char *flag);
/* It adds instrumentation of clang's own, which LLVM's passes must complete. */
bool flag_needs_passes(const char *flag);
/* The same source, once preprocessed, behaves otherwise with it. */
bool flag_changes_meaning(const char *flag);

/* A -fsanitize= flag without libFuzzer's parts, or NULL if it has no others. The caller frees it.
 */
char *flag_without_fuzzer(const char *flag);
