/* The files and folders that ARGS names. A suite does not confine the program, so it gives each
 * test copies of them, and no way to the real ones. */
#pragma once

#include "report/export/job.h"

/* A file that the suite keeps no copy of, since it is private or lies outside the origin. run.sh
 * copies it from its real `path` for each test. */
struct borrowed {
    char *path, *name;
};

/* All zeros, but for the first three, is an empty set. */
struct fixtures {
    struct export_job *job;
    const char *origin; /* The folder that ARGS were meant for, by its real path. */
    const char *files;  /* The suite's folder for the copies. */
    string_array folders;
    ARRAY(struct borrowed) borrowed;
};

/* Copies what `*word` names, if anything, and makes the word name the copy. */
bool fixtures_take(struct fixtures *fixtures, char **word);
/* Removes the copies of what is borrowed, once the expected behaviour has been seen. */
void fixtures_give_back(const struct fixtures *fixtures);
/* Writes the shell function that completes a test's folder. */
void fixtures_put_function(const struct fixtures *fixtures, FILE *out);
void fixtures_free(struct fixtures *fixtures);
