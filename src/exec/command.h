/* How to run the program under test. */
#pragma once

#include "exec/build.h"
#include "input/input.h"

struct limits {
    uint64_t branches; /* A run that takes more is a hang. This repeats exactly... */
    double seconds;    /* ...and this is the backstop. */
    uint64_t memory;   /* In bytes. */
};

/* Of a confined run. Threads are counted over all its processes. */
enum { MAX_THREADS = 512, MAX_FILE_SIZE = 64 << 20, MAX_SCRATCH_SIZE = 256 << 20 };

#define DEFAULT_LIMITS ((struct limits){.branches = 10000000, .seconds = 2, .memory = 1 << 30})

#define ARGUMENT_PREFIX "@arg:"
#define FILE_MARK "@@"
#define SCRATCH_FILE "pathsmith-input" /* The name of the symbolic file. */

static inline bool command_is_symbolic(const char *word)
{
    return strncmp(word, ARGUMENT_PREFIX, strlen(ARGUMENT_PREFIX)) == 0;
}

/* It owns nothing that it points to. */
struct command {
    /* Ends with NULL. FILE_MARK inside an argument stands for the path of the symbolic file, and
     * the n-th argument that starts with ARGUMENT_PREFIX for the layout's n-th symbolic argument.
     */
    const char *const *argv;
    struct layout layout;
    struct limits limits;
    bool tty;           /* Give it a pseudo-terminal. */
    bool always_fork;   /* Never restore a snapshot in place of a fork. */
    bool trusts_memory; /* It is not checked for violations. */
    bool seeks_leaks;   /* In a replay, LeakSanitizer is left on. */
    bool counts_hangs;  /* To go far over the limit on branches is a hang, however soon it ends. */
    bool is_examined;   /* Its sanitizers' reports will be shown, so they must be whole. */
    bool unconfined;
    bool needs_view; /* It works in a view of the current folder, even if it may change that. */
    const char *const *writable; /* More paths that it may change; ends with NULL. May be NULL. */
    const char *hidden;          /* A folder to leave out of its working folder, or NULL. */
    const char *const *passed;   /* Names of more variables that it sees; like `writable`. */
    const char *libraries;       /* Folders to add to LD_LIBRARY_PATH, or NULL. */
    struct build *build;         /* What it must stay, from its first start on; or NULL. */
};
