/* The text of the source files that a module's code comes from. */
#pragma once

#include "base/file.h"
#include "compiler/ir.h"

struct text_file {
    char *name, *directory; /* As the debug information has them. */
    byte_array bytes;       /* None if it cannot be read. */
    ARRAY(size_t) lines;    /* Where each starts. */
};

/* All zeros to start with. */
struct source_text {
    ARRAY(struct text_file) files;
    struct map indices; /* By the hash of a name; each holds one more than the answer. */
};

void source_text_free(struct source_text *text);

/* The file of an instruction or a function. The pointer lasts until the next call. */
const struct text_file *source_text_file(struct source_text *text, LLVMValueRef value);
/* Adds those of the real `paths` that gave no code, such as a header of macros. They are named from
 * the first file's folder, so a build that hides its place goes on doing so. */
void source_text_add_others(struct source_text *text, const string_array *paths);
/* The text from the start of a line on, or "". */
const char *source_text_line(const struct text_file *file, uint32_t line);
/* The text from where an instruction stands, or "". `line_start` may be NULL. */
const char *source_text_at(struct source_text *text, LLVMValueRef instruction,
                           const char **line_start);
