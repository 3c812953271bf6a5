#include "exec/refusal.h"

#include "base/memory.h"

#include <libgen.h>

/* It is the folder that must be allowed, since files are also made, renamed and removed. */
char *refusal_explain(const struct refusal *refusal)
{
    if (!refusal->error)
        return NULL;
    char *call = memory_format("%.*s", (int)sizeof refusal->call, refusal->call);
    char *path = memory_format("%.*s", (int)sizeof refusal->path, refusal->path);
    char *copy = memory_format("%s", path);
    char *text =
        *path ? memory_format("%s of %s was refused before this (%s); if the confinement "
                              "is the cause, add --allow %s",
                              call, path, strerror(refusal->error), dirname(copy))
              : memory_format("%s was refused before this (%s); %s", call, strerror(refusal->error),
                              strcmp(call, "socket") == 0
                                  ? "--socket N gives the program a peer"
                                  : "--allow opens only files, and --unconfined everything");
    free(copy);
    free(path);
    free(call);
    return text;
}
