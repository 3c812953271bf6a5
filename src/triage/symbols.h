/* Turns the addresses of a run into functions and source lines, with libdw. */
#pragma once

#include "base/map.h"
#include "program/program.h"
#include "protocol/crash_context.h"
#include "triage/diagnosis.h"

#include <elfutils/libdwfl.h>

typedef ARRAY(struct frame) frame_array;

/* Start with symbols_open. What libdw has read is kept for as long as the same code is mapped. */
struct symbols {
    Dwfl *dwfl;           /* NULL before the first crash context. */
    uint64_t code_hash;   /* Of the mappings that it knows. */
    struct map functions; /* Hashes of the names that the program defines... */
    struct map sources;   /* ...and of those of its source files. */
};

void symbols_open(struct symbols *symbols, const struct program *program);
void symbols_close(struct symbols *symbols);

/* Takes up the crash context's mappings. False if they make no sense. */
bool symbols_load(struct symbols *symbols, const struct crash_context *crash);

/* Finds the innermost local of this name at `address`. False if there is none. */
bool symbols_find_local(struct symbols *symbols, uint64_t address, const char *name,
                        Dwarf_Die *local);

/* Appends the frames for the instruction at `address`: first those inlined there. The runtime's own
 * are left out, but for a model, which gets the name of its function in libc. */
void symbols_describe(struct symbols *symbols, uint64_t address, frame_array *frames);
