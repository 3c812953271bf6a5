/* Reads a C compiler's command line, as far as is needed to step into the compilation. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <stdint.h>

/* Where the compiler is asked to stop. An earlier one wins. */
enum goal {
    GOAL_OTHER, /* Preprocessing, a syntax check, a question: nothing to instrument. */
    GOAL_ASSEMBLY,
    GOAL_OBJECT,
    GOAL_LINK,
};

enum role {
    ROLE_FLAG,
    ROLE_DEPENDENCY, /* Asks for a makefile's dependencies, which only the front end can write. */
    ROLE_SOURCE,     /* C or C++, to be instrumented. */
    ROLE_INPUT,      /* Any other file. */
};

struct argument {
    const char *text;
    enum role role;
    const char *language; /* Of a file: what -x said, or "none". */
};

static inline bool argument_is_cxx(const struct argument *file)
{
    return strncmp(file->language, "c++", strlen("c++")) == 0;
}

static inline bool argument_is_preprocessed(const struct argument *file)
{
    return strstr(file->language, "cpp-output");
}

/* What makes clang a compiler of C++. */
#define CXX_MODE "--driver-mode=g++"

typedef ARRAY(const char *) word_array;

struct arguments {
    word_array given;            /* With response files read in. */
    word_array words;            /* Those without the dropped flags. */
    ARRAY(struct argument) list; /* Those but -o, -x, -c and -S. */
    string_array owned;
    enum goal goal;
    const char *output; /* Or NULL. */
    size_t file_count;
    bool has_cxx;       /* Some file is C++. */
    bool is_for_fuzzer; /* clang would link libFuzzer, and the libraries that it needs. */
    bool lacks_value;   /* The last word is a flag that takes one. */
    bool needs_passes;  /* For a sanitizer, or other instrumentation of clang's. */
};

/* `words` must outlive `arguments`. Response files are read in. Free it even after a failure. */
bool arguments_parse(struct arguments *arguments, char *const *words, struct error *err);
void arguments_free(struct arguments *arguments);

/* True if a flag is `pattern`, or starts like it if that ends with '*'. */
bool arguments_have(const struct arguments *arguments, const char *pattern);

/* True if a flag asks for the sanitizer of this name. */
bool arguments_sanitize(const struct arguments *arguments, const char *name);

/* Appends the words that the command passes on to the linker, with its response files read in. */
void arguments_for_linker(struct arguments *arguments, word_array *words);

/* Writes a response file. */
bool arguments_write(const char *path, const char *const *words, size_t count, struct error *err);
