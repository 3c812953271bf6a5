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
#define ARGUMENTS_PREFIX "@args:"
#define FILE_MARK "@@"

/* It owns nothing that it points to. */
struct command {
    /* Ends with NULL. Inside an argument, FILE_MARK and @NAME@ stand for the paths of symbolic
     * files. Those that start with one of the two prefixes stand for the layout's arguments, in
     * turn. */
    const char *const *argv;
    const char *executable; /* If not NULL, this is run, under the name that `argv` has. */
    struct layout layout;
    struct limits limits;
    bool is_compared;   /* A fast run's output is kept, and a traced run lists its own. */
    bool is_launched;   /* Each run starts it anew, as a user would. It may be any build. */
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

static inline const char *command_executable(const struct command *command)
{
    return command->executable ? command->executable : command->argv[0];
}

/* A word of the command line: one of `argv`, or a symbolic argument. */
struct word {
    const char *text;
    const struct source *source;
};

typedef ARRAY(struct word) command_line;

/* With every argument that may be given. The caller frees the list. */
command_line command_words(const struct command *command);

/* Whether `*text` starts with the mark of a file. If so, that is given, and `*text` moves past it.
 */
const struct source *command_take_mark(const struct layout *layout, const char **text);
/* `text` with each mark replaced by `folder` and the file's name. The caller frees it. */
char *command_fill_in(const struct layout *layout, const char *text, const char *folder);
