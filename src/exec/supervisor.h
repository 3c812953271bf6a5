/* Starts the program under a supervisor: a process outside the confinement that outlives it. When
 * the supervisor is dismissed, or its owner dies, it ends everything that the program started. */
#pragma once

#include "exec/confinement.h"

#include <sys/types.h>

/* The descriptor `from` of ours becomes the program's `to`. */
struct handover {
    int32_t from, to;
};

struct launch {
    const struct command *command;
    struct scratch *scratch;
    struct confinement confinement;
    const char *executable;
    char *const *argv, *const *environment;
    struct handover descriptors[6]; /* Standard streams that are not here get /dev/null. */
    size_t descriptor_count;
    int32_t terminal;      /* The master side of the program's terminal, to be drained; or -1. */
    uint64_t memory_limit; /* 0 leaves it to the runtime. */
    bool awaits_debugger;
    bool is_server; /* It makes many runs, each of which must be undone. */
};

struct supervisor {
    pid_t pid; /* 0 if there is none. */
    pid_t program;
    int32_t socket; /* Becomes readable when the program has ended. */
    struct scratch *scratch;
};

/* Returns once the program's file has been executed, or it awaits its debugger. */
bool supervisor_start(struct supervisor *supervisor, const struct launch *launch,
                      struct error *err);
/* Waits for the program's status, as from wait(2). False if it is still running after `seconds`. */
bool supervisor_wait(const struct supervisor *supervisor, double seconds, int32_t *status);
void supervisor_dismiss(struct supervisor *supervisor);
