/* The program's private folder, and the files through which it gets its input.
 *
 * The program works in a view of the user's current folder: it finds everything there under the
 * usual names, but read-only, and what it creates is gone before the next run. With a mount
 * namespace the view lies over the real folder and its entries are bind mounts. Without, they are
 * symbolic links. */
#pragma once

#include "exec/command.h"
#include "protocol/channel.h"

#define SCRATCH_FILE "pathsmith-input" /* The symbolic file, in the working folder. */

struct scratch {
    char *root;   /* Removing this removes all. */
    char *work;   /* The one folder that the program may change. */
    char *origin; /* The user's current folder. */
    char *view;   /* Where the program finds `work`: at `origin`, or where it is. */
    char *stdin_path, *variables_path;
    char *file_path;      /* The symbolic file, as the program finds it. */
    string_array entries; /* The names from `origin`, sorted. */
    bool is_mounted;
    bool is_clean;      /* As scratch_inspect found it, with no run since. */
    bool needs_restart; /* The last run can be undone only once the program has been stopped. */
    uint64_t room;      /* In bytes, for the files of a run. */
    const struct layout *layout;
    int32_t root_fd; /* Locked, to show that the folder is in use. */
    int32_t work_fd;
    int32_t writers[SOURCE_FILE + 1]; /* -1 where there is no such source. */
    struct file_identity files[SOURCE_FILE + 1];
};

/* Close it even after a failure. */
bool scratch_open(struct scratch *scratch, const struct command *command, bool can_mount,
                  struct error *err);
void scratch_close(struct scratch *scratch);

/* Undoes what the last run did, and writes the next one's standard input and file. */
bool scratch_prepare(struct scratch *scratch, const byte_array *input, struct error *err);
/* For after a run. False if what that left does not fit. */
bool scratch_inspect(struct scratch *scratch);
/* False if the folder and `other_bytes` need more than the room, or if it lies absurdly deep. A
 * name counts as a page. */
bool scratch_fits(const struct scratch *scratch, uint64_t other_bytes);
