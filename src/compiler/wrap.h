/* Makes the linker's --wrap mean what it does without Pathsmith. */
#pragma once

#include "compiler/job.h"

struct wraps {
    word_array flags;    /* To follow the program's own files. */
    const char *runtime; /* The object to link. */
    bool has_heap;       /* free or realloc is among them. */
};

/* Runs commands, so it must come before that of the link is begun. `runtime` is NULL if the link
 * takes no copy of that object. Gives an exit status. The caller frees `flags` in any case. */
int wrap_prepare(struct job *job, const char *runtime, struct wraps *wraps);
