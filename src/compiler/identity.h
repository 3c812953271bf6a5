/* What tells one module's code from another's, and from its own after a change. */
#pragma once

#include "base/file.h"
#include "compiler/arguments.h"

/* How a marked variable starts in the text. What pathsmith.h does to describe one is no part of it.
 */
#define IDENTITY_MARK "__pathsmith_symbolic(&("

/* For the preprocessor: they blank the macros that say where and when a file was compiled. */
extern const char *const identity_flags[];

/* `flag` without the path of the tree that holds `source` and the current folder, if it defines a
 * macro. The caller frees it. */
char *identity_neutral_flag(const char *flag, const char *source);

/* `text` is the source, preprocessed with all those. */
uint64_t identity_of(const byte_array *text, const char *source, const struct arguments *arguments);
/* Appends the real paths of the files that went into that text, but for the machine's own. */
void identity_list_files(const byte_array *text, string_array *paths);
