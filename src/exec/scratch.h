/* The program's private files, and those through which it gets its input.
 *
 * The program works in a view of the user's current folder (view.h). It finds everything there
 * under the usual names, and whatever it changes is undone before the next run. */
#pragma once

#include "exec/revert.h"
#include "exec/view.h"
#include "protocol/channel.h"

struct scratch {
    char *root;  /* Removing this removes all. */
    char *work;  /* It holds the symbolic files, and without an overlay what the program creates. */
    char *store; /* Where the overlays' store is mounted. */
    struct view view;
    const char *temporary; /* Where the program finds `work`... */
    const char *current;   /* ...and where it starts. */
    char *stdin_path;
    bool is_clean;      /* As scratch_inspect found it, with no run since. */
    bool needs_restart; /* The last run is undone only once the program has been stopped. */
    uint64_t room;      /* In bytes, for the files of a run. */
    const struct layout *layout;
    int32_t root_fd; /* Locked, to show that the folder is in use. */
    int32_t work_fd;
    int32_t writers[MAX_SOURCES]; /* -1 for a source that is no file. */
    struct file_identity files[MAX_SOURCES];
    struct reversion reversion; /* Of the overlays, since they were mounted. */
    uint64_t clean_names;       /* In their store. */
};

/* Close it even after a failure. */
bool scratch_open(struct scratch *scratch, const struct command *command,
                  struct kernel_support support, struct error *err);
void scratch_close(struct scratch *scratch);

/* For a program that is to run many times, once its overlays have been received. */
bool scratch_attach(struct scratch *scratch, struct error *err);
/* Lets go of the overlays, which end with the program. */
void scratch_detach(struct scratch *scratch);

/* Undoes what the last run did, and writes the next one's standard input and files. */
bool scratch_prepare(struct scratch *scratch, const struct input *input, struct error *err);
/* For after a run. False if what that left does not fit. */
bool scratch_inspect(struct scratch *scratch);
/* False if the files need more than the room, or lie absurdly deep. A name counts as a page.
 * `nameless_bytes` are in files that are open, but in no folder. */
bool scratch_fits(const struct scratch *scratch, uint64_t nameless_bytes);
