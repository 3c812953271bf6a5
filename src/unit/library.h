/* The library under test: its headers, how it is built, and what they declare. */
#pragma once

#include "unit/api.h"
#include "unit/toolchain.h"

#include <stdio.h>

struct library {
    const char *const *words; /* For the compiler; ends with NULL. */
    string_array headers;     /* Those that parse, from the root. */
    string_array complaints;  /* One for each that does not. */
    struct api api;
    char *scratch; /* A temporary folder. */
};

/* Reads the headers in turn, and guesses the rules. Close it even after a failure. */
bool library_open(struct library *library, const char *const *headers, size_t count,
                  const char *const *words, struct error *err);
void library_close(struct library *library);

/* Lines that include the headers, for a file in `folder`, which exists. With NULL, for any. */
void library_put_includes(const struct library *library, const char *folder, FILE *out);
