/* The files that the program's code comes from. A campaign starts the program many times, and its
 * results are one whole only if that is the same build each time. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <sys/stat.h>

struct build_file {
    char *path;
    struct stat status;
};

/* All zeros is one that is not known yet. */
struct build {
    ARRAY(struct build_file) files;
};

/* Unless it is known already, takes the build from the program's file and from the code that the
 * processes below `root` have mapped. Here and below, `build` may be NULL. */
void build_record(struct build *build, const char *program, pid_t root);
/* Adds the code of a run that has loaded more. `mappings` is as in /proc/self/maps. */
void build_extend(struct build *build, const char *mappings, size_t size);
/* False if one of the files has been changed, replaced or removed since. */
bool build_check(const struct build *build, struct error *err);
/* Frees `build` itself too. */
void build_free(struct build *build);
