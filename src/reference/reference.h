/* The build before a change, which the program is compared with. */
#pragma once

#include "exec/executable.h"
#include "exec/target.h"
#include "reference/alignment.h"

/* All zeros is none. */
struct reference {
    struct command command; /* The program's own, with another executable. */
    struct executable_traits traits;
    struct program program; /* These two only if it is ours. */
    struct alignment alignment;
};

/* Sees that `path` runs in place of the command's program. `inputs` are some to try it on. Free it
 * even after a failure. */
bool reference_open(struct reference *reference, const char *path, const struct command *command,
                    const struct program *program, const struct input *inputs, size_t count,
                    struct error *err);
/* Of its code if it is ours, and else of its file. */
uint64_t reference_hash(const struct reference *reference);
void reference_free(struct reference *reference);

static inline bool reference_exists(const struct reference *reference)
{
    return reference->command.executable;
}

/* If so, it can be traced, and is as quick as the program. */
static inline bool reference_is_ours(const struct reference *reference)
{
    return reference_exists(reference) && !reference->command.is_launched;
}

static inline struct target *reference_start(const struct reference *reference, struct error *err)
{
    return target_open(&reference->command, &reference->program.maps, err);
}
