/* Builds a library from the user's words for the compiler, and programs that use it. */
#pragma once

#include "base/file.h"

typedef ARRAY(const char *) argument_array;

struct toolchain {
    const char *compiler;
    const char *const *flags; /* Ours, which come first. Both lists end with NULL. */
    const char *const *words; /* The user's. */
    const char *prefix;       /* Of the paths of what it makes. */
    string_array objects;
    byte_array output; /* Of the latest command. */
    double seconds;    /* That the sources took. */
};

/* Appends the words that bear on compiling. */
void toolchain_list_flags(const char *const *words, argument_array *arguments);

/* Compiles each source among the words. */
bool toolchain_compile(struct toolchain *toolchain, struct error *err);
/* `inputs` are more sources, objects and flags, and end with NULL. */
bool toolchain_link(struct toolchain *toolchain, const char *const *inputs, const char *program,
                    struct error *err);
/* Runs a command that ends with NULL. On failure, the message quotes its first error. */
bool toolchain_run(struct toolchain *toolchain, const char *const *argv, struct error *err);

/* True if the latest link has missed that symbol. */
bool toolchain_lacks(const struct toolchain *toolchain, const char *symbol);
void toolchain_free(struct toolchain *toolchain);
