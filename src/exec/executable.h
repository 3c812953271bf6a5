/* What can be told of a program that may not be ours, from its file and from how it ends. */
#pragma once

#include "base/process.h"
#include "exec/command.h"

enum { CANNOT_EXECUTE = 126 }; /* As a shell exits; for a missing file, with PROCESS_CANNOT_RUN. */

struct executable_traits {
    bool is_program; /* It is machine code, or a script. */
    bool may_be_ours;
    bool checks_addresses, checks_initialisation, checks_undefined,
        checks_leaks; /* Its sanitizers. */
};

struct executable_traits executable_traits(const char *program);

/* The limit on private memory that leaves `bytes` beside its static data; 0 if it can have none. */
uint64_t executable_memory_limit(const char *program, uint64_t bytes);

/* True if a run that exited with `status`, and whose errors began with the line `said`, was ended
 * by the loader, or by a wrapper that could not execute the program proper. */
bool executable_never_started(const struct command *command, int32_t status, const char *said);

/* True of a shared library, which cannot be started. */
bool executable_is_library(const byte_array *file);
