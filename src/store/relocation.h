/* Where a campaign's files are now, if its tree or its output folder has been moved or copied.
 * The store must have been opened by its real path, and `here` is where the user is. */
#pragma once

#include "program/source_map.h"
#include "store/store.h"

#define SETTING_FOLDER "working folder"

/* Whatever lay near `from` now lies in the same way near `to`. Both are NULL if nothing moved. */
struct relocation {
    char *from, *to;
};

/* `out` and `program` are as the campaign's command has them, which ran in `folder`. */
struct relocation relocation_find(struct store *store, const char *folder, const char *out,
                                  const char *program, const char *here);
void relocation_free(struct relocation *relocation);
/* The new place of an absolute path if something is there, else a copy. The caller frees it. */
char *relocation_apply(const struct relocation *relocation, const char *path);

/* Gives each file of the source map the path that it has now. So must `folder`, the working folder.
 */
void relocation_update_sources(struct source_map *sources, struct store *store, const char *folder,
                               const char *here);
