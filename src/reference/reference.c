#include "reference/reference.h"

#include "exec/replay.h"

#include <errno.h>
#include <unistd.h>

static bool check_file(const struct reference *reference, struct error *err)
{
    const char *given = reference->command.executable;
    char *path = process_locate(given);
    const int failure = access(path, X_OK) == 0 ? 0 : errno;
    const bool is_bare = !strchr(path, '/');
    free(path);
    if (failure)
        return FAIL(err, "cannot run it: %s; name the program as it was built before the change",
                    strerror(failure));
    if (is_bare)
        return FAIL(err, "it is not in PATH; write ./%s", given);
    return reference->traits.is_program ||
           FAIL(err, "this is no program; name the one that was built before the change");
}

/* The old build takes the place of the command's first word. */
static bool check_unwrapped(const struct command *command, struct error *err)
{
    if (executable_traits(command->argv[0]).may_be_ours)
        return true;
    for (const char *const *word = command->argv + 1; *word; word++)
        if (access(*word, X_OK) == 0 && executable_traits(*word).may_be_ours)
            return FAIL(err,
                        "it would take the place of %s, not of %s; put the wrapper in a script for "
                        "each build",
                        command->argv[0], *word);
    return true;
}

/* One that always fails would seem to have every finding. */
static bool check_runs(const struct command *old, const struct command *new,
                       const struct input *inputs, size_t count, struct error *err)
{
    const struct replay_setting quietly = {.out = -1, .errors = -1, .speed = SPEED_FAST};
    struct replay_result before = {0}, after = {0};
    bool is_worse = false;
    for (size_t i = 0; i < count; i++) {
        if (!replay_run(old, &inputs[i], quietly, &before, err))
            return false;
        if (before.outcome == OUTCOME_EXIT)
            return true;
        if (!replay_run(new, &inputs[i], quietly, &after, err))
            return false;
        is_worse |= after.outcome == OUTCOME_EXIT;
    }
    return !is_worse ||
           FAIL(err,
                "it ends in a %s on every input that was tried, and the new build does "
                "not; see that it runs by itself",
                outcome_name(before.outcome));
}

/* A build by another version of Pathsmith is as good as an ordinary one. */
static bool load_program(struct reference *reference, const struct input *input)
{
    struct error ignored;
    struct trace trace = {0};
    byte_array maps = {0};
    struct target *probe = target_open(&reference->command, NULL, &ignored);
    if (probe && target_run(probe, input, 0, &trace, &ignored))
        target_maps(probe, &maps);
    const bool is_loaded = maps.count && program_load(&reference->program, &maps, &ignored);
    target_close(probe);
    ARRAY_FREE(maps);
    trace_free(&trace);
    return is_loaded;
}

bool reference_open(struct reference *reference, const char *path, const struct command *command,
                    const struct program *program, const struct input *inputs, size_t count,
                    struct error *err)
{
    *reference = (struct reference){*command, .traits = executable_traits(path)};
    reference->command.executable = path;
    reference->command.build = memory_new(1, sizeof(struct build));
    if (!check_file(reference, err) || !check_unwrapped(command, err) ||
        !check_runs(&reference->command, command, inputs, count, err))
        return false;
    if (reference->traits.may_be_ours && load_program(reference, inputs))
        alignment_init(&reference->alignment, &reference->program, program);
    else
        reference->command.is_launched = true;
    return true;
}

uint64_t reference_hash(const struct reference *reference)
{
    if (reference_is_ours(reference))
        return reference->program.hash;
    byte_array bytes = {0};
    char *path = process_locate(reference->command.executable);
    file_read_regular(path, &bytes);
    const uint64_t hash = hash_bytes(bytes.items, bytes.count);
    free(path);
    ARRAY_FREE(bytes);
    return hash;
}

void reference_free(struct reference *reference)
{
    build_free(reference->command.build);
    alignment_free(&reference->alignment);
    if (reference->program.maps.items)
        program_free(&reference->program);
}
