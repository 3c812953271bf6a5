/* Calls a function of glibc or its model, with arguments that a recipe takes from an input. */
#pragma once

#include "recipes.h"
#include "runtime/term.h"

#include <wchar.h>

enum { TEXT_SIZE = 24, WIDE_SIZE = 8, OUTPUT_SIZE = 128 };

/* The bytes that may be symbolic, at their offsets in the channel's input. */
struct input {
    char texts[2][TEXT_SIZE];
    wchar_t wides[2][WIDE_SIZE];
    int64_t numbers[2];
    char output[OUTPUT_SIZE];
    char file[TEXT_SIZE];
    uint8_t file_length;
    uint8_t sizes[2], offset, character;
};

/* What a function may write to. */
struct memory {
    struct input input;
    char *rest, *end, *line, *words[4];
    wchar_t *wide_rest;
    size_t room;
    char allocated[OUTPUT_SIZE]; /* A copy of what it put on the heap. */
    int64_t file_size;           /* From stat. */
    char *option_argument;
    int64_t option_index;
};

struct outcome {
    struct term results[2];
    struct memory memory;
    /* These have no shadows, and so cannot be predicted. */
    int64_t error, position, unknown_option;
};

struct experiment {
    const char *name;
    const struct recipe *recipe;
    uint64_t random_seed; /* Decides the arguments that are not input. */
};

extern struct memory calls_memory;

/* Opens the file. Returns its descriptor. */
int calls_setup(void);
/* Calls the model while the runtime is tracing, and otherwise glibc. `input` is put into
 * calls_memory, whose shadows stay. */
struct outcome calls_make(const struct experiment *experiment, const struct input *input);
