#include "report/behaviour.h"

#include "base/clock.h"
#include "base/process.h"
#include "exec/replay.h"
#include "exec/scratch.h"
#include "input/failures.h"
#include "report/replace.h"
#include "triage/fault.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

void behaviour_free(struct behaviour *behaviour)
{
    for (size_t i = 0; i < STREAM_COUNT; i++)
        ARRAY_FREE(behaviour->streams[i].bytes);
}

void stream_replace(struct stream *stream, const char *from, const char *to)
{
    size_t size = stream->bytes.count;
    char *text = replace_all(size ? (const char *)stream->bytes.items : "", &size, from, to);
    ARRAY_ASSIGN(stream->bytes, text, size);
    free(text);
}

bool stream_equals(const struct stream *a, const struct stream *b)
{
    return a->bytes.count == b->bytes.count &&
           (!a->bytes.count || memcmp(a->bytes.items, b->bytes.items, a->bytes.count) == 0);
}

static char *find_program(const char *name, const char *folder)
{
    return name[0] != '/' && strchr(name, '/') ? folder_join(folder, name) : process_locate(name);
}

void portable_command_init(struct portable_command *portable, const struct command *command,
                           const char *folder)
{
    *portable = (struct portable_command){.command = *command};
    ARRAY_PUSH(portable->argv, find_program(command->argv[0], folder));
    for (const char *const *word = command->argv + 1; *word; word++)
        ARRAY_PUSH(portable->argv, command_fill_in(&command->layout, *word, ""));
    ARRAY_PUSH(portable->argv, NULL);
    portable->command.needs_view = layout_find(&command->layout, SOURCE_FILE) != NULL;
    portable->command.argv = (const char *const *)portable->argv.items;
}

void portable_command_free(struct portable_command *portable)
{
    strings_free(&portable->argv);
}

static void take_stream(struct stream *stream, int fd, const char *program)
{
    const size_t size = (size_t)MAX(0, lseek(fd, 0, SEEK_CUR));
    char *alias = memory_format("../%s", basename(program));
    ARRAY_RESIZE(stream->bytes, size);
    stream->is_steady &= pread(fd, stream->bytes.items, size, 0) == (ssize_t)size;
    stream_replace(stream, program, alias);
    free(alias);
}

/* What a run that is cut off has written so far is chance. */
bool behaviour_observe(struct behaviour *behaviour, const struct report_model *report,
                       uint32_t kept, const struct portable_command *portable, struct error *err)
{
    if (report->request.is_interrupted())
        return FAIL(err, "interrupted");
    const struct input *input = &report->inputs.items[kept].input;
    const int fds[STREAM_COUNT] = {memfd_create("stdout", MFD_CLOEXEC),
                                   memfd_create("stderr", MFD_CLOEXEC)};
    struct replay_result result = {0};
    const bool ok =
        ((fds[0] >= 0 && fds[1] >= 0) || FAIL(err, "cannot keep output: %s", strerror(errno))) &&
        replay_run(&portable->command, input,
                   (struct replay_setting){.out = fds[0], .errors = fds[1]}, &result, err);
    const bool has_exited = result.outcome == OUTCOME_EXIT;
    if (report->inputs.items[kept].status == GAVE_UP_STATUS &&
        input_has_failures(input, &portable->command.layout))
        replay_allow_giving_up(&result);
    behaviour->ending = fault_ending(result.outcome, result.status);
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        if (fds[i] < 0)
            continue;
        behaviour->streams[i].is_steady =
            has_exited && !result.is_output_cut && !portable->command.tty;
        take_stream(&behaviour->streams[i], fds[i], portable->argv.items[0]);
        close(fds[i]);
    }
    return ok;
}

static void keep_steady(struct behaviour *behaviour, const struct behaviour *again)
{
    if (strcmp(behaviour->ending.text, again->ending.text) != 0)
        behaviour->ending = (struct label){0};
    for (size_t i = 0; i < STREAM_COUNT; i++)
        behaviour->streams[i].is_steady &=
            stream_equals(&behaviour->streams[i], &again->streams[i]);
}

/* The second run of each starts a second after the first at the least, so that the time of day
 * shows as unsteady. */
bool behaviour_establish(struct behaviour *behaviours, const struct report_model *report,
                         const index_array *chosen, const struct portable_command *portable,
                         struct error *err)
{
    double *starts = memory_new(chosen->count, sizeof *starts);
    struct behaviour again = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < chosen->count; i++) {
        ok = behaviour_observe(&behaviours[chosen->items[i]], report, chosen->items[i], portable,
                               err);
        starts[i] = clock_now();
    }
    for (size_t i = 0; ok && i < chosen->count; i++) {
        const double wait = starts[i] + 1 - clock_now();
        if (wait > 0)
            usleep((useconds_t)(wait * 1e6));
        ok = behaviour_observe(&again, report, chosen->items[i], portable, err);
        if (ok)
            keep_steady(&behaviours[chosen->items[i]], &again);
    }
    behaviour_free(&again);
    free(starts);
    return ok;
}
