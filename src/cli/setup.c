/* Everything that can be wrong with a command is found here, before the output folder is made.
 *
 * A probe runs the initial inputs first, so that the branches of modules that the program loads
 * with dlopen are numbered with the rest. */
#include "cli/setup.h"

#include "base/clock.h"
#include "cli/initial.h"
#include "cli/targets.h"
#include "cli/terminal.h"
#include "exec/confinement.h"
#include "exec/environment.h"
#include "input/image.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

static const double PROBE_SHARE = 0.25; /* The most of -t that it may take. */

static bool add_arguments(struct layout *layout, const char *const *argv, struct error *err)
{
    for (const char *const *word = argv + 1; *word; word++) {
        uint32_t size;
        if (!command_is_symbolic(*word)) {
            if (strstr(*word, ARGUMENT_PREFIX))
                return FAIL(err, "%s: @arg:N must be a whole argument; give it a word of its own",
                            *word);
        } else if (!value_input_size(*word + strlen(ARGUMENT_PREFIX), &size, err)) {
            return FAIL(err, "%s: after the colon, %s", *word, err->message);
        } else if (!layout_add(layout, SOURCE_ARG, NULL, size, err)) {
            return false;
        }
    }
    return true;
}

bool setup_names_file(const char *const *argv)
{
    for (const char *const *word = argv + 1; *word; word++)
        if (strstr(*word, FILE_MARK))
            return true;
    return false;
}

static bool check_file_mark(const struct options *options, struct error *err)
{
    const bool marked = setup_names_file(options->program);
    if (marked && !options->file_size)
        return FAIL(err, "ARGS has @@, but no file is symbolic; add --file N");
    if (!marked && options->file_size)
        return FAIL(err, "--file makes a file that the program is never told of; put @@ in ARGS "
                         "where its path goes");
    return true;
}

static bool build_layout(struct layout *layout, const struct options *options, struct error *err)
{
    layout_init(layout);
    bool ok =
        check_file_mark(options, err) &&
        (!options->stdin_size ||
         layout_add(layout, SOURCE_STDIN, NULL, options->stdin_size, err)) &&
        (!options->file_size || layout_add(layout, SOURCE_FILE, NULL, options->file_size, err)) &&
        add_arguments(layout, options->program, err);
    ARRAY_EACH(variable, options->environment)
        ok = ok && layout_add(layout, SOURCE_ENV, variable->name, variable->size, err);
    return ok;
}

static const char *const *ended_by_null(word_list *list)
{
    ARRAY_RESERVE(*list, list->count + 1);
    list->items[list->count] = NULL;
    return list->items;
}

bool setup_command(struct command *command, struct options *options, struct error *err)
{
    ARRAY_EACH(path, options->writable)
        if (access(*path, F_OK) != 0)
            return FAIL(err, "--allow %s: %s; create it first", *path, strerror(errno));
    environment_anchor();
    *command = (struct command){
        .argv = options->program,
        .limits = options->limits,
        .tty = options->tty,
        .always_fork = options->always_fork,
        .unconfined = options->unconfined,
        .writable = ended_by_null(&options->writable),
        .hidden = options->out,
        .passed = ended_by_null(&options->passed),
        .libraries = options->libraries,
    };
    return build_layout(&command->layout, options, err);
}

void setup_warn_of_gaps(const struct options *options)
{
    const char *gaps = options->unconfined ? NULL : confinement_gaps();
    if (gaps)
        terminal_note("warning: %s", gaps);
}

static bool fail_unread(const struct command *command, const struct trace *trace, struct error *err)
{
    const char *program = command->argv[0];
    if (outcome_is_finding(trace->outcome))
        return FAIL(err,
                    "no symbolic byte was ever read: %s ends in a %s before it reads any; see that "
                    "it runs by itself, or raise --timeout, --hang-branches or --memory",
                    program, outcome_name(trace->outcome));
    if (command->layout.count == 1)
        return FAIL(err,
                    "no symbolic byte was ever read by %s; say where its input comes from with "
                    "--stdin N, --file N and @@, @arg:N or --env NAME:N",
                    program);
    return FAIL(
        err,
        "no symbolic byte was ever read: %s exits with status %d and leaves its symbolic %s "
        "unread; check ARGS, or use the one of --stdin N, --file N and @@, @arg:N or --env "
        "NAME:N that it reads",
        program, trace->status, command->layout.sources[0].name);
}

/* Until a run reads a symbolic byte its path cannot depend on one. So if these runs read none, no
 * run would. The random input is there because an initial one may be empty. */
static bool try_inputs(struct target *probe, struct subject *subject, const struct options *options,
                       struct error *err)
{
    const uint64_t random_seed = options->random_seed;
    const double deadline =
        options->seconds > 0 ? clock_now() + PROBE_SHARE * options->seconds : INFINITY;
    struct trace trace = {0};
    bool ok = true, read_input = false;
    size_t suspects = 0;
    ARRAY_EACH(input, subject->initial) {
        subject->initial_hash =
            hash_combine(subject->initial_hash, image_hash(input, &subject->command.layout));
        if (read_input && clock_now() >= deadline)
            continue;
        ok = ok &&
             (!terminal_interrupted() || FAIL(err, "interrupted before the campaign began")) &&
             target_run(probe, input, random_seed, &trace, err);
        read_input |= trace.read_input;
        if (ok && outcome_is_finding(trace.outcome)) { /* Time may run out before the last. */
            SWAP(*input, subject->initial.items[suspects]);
            suspects++;
        }
    }
    if (ok && !read_input) {
        struct input input = {0};
        input_randomise(&input, &subject->command.layout, &(struct random){random_seed});
        ok = target_run(probe, &input, random_seed, &trace, err) &&
             (trace.read_input || fail_unread(&subject->command, &trace, err));
        ARRAY_FREE(input);
    }
    trace_free(&trace);
    return ok;
}

static bool load_program(struct program *program, const struct target *probe, struct error *err)
{
    byte_array maps = {0};
    target_maps(probe, &maps);
    const bool ok = program_load(program, &maps, err);
    ARRAY_FREE(maps);
    return ok;
}

bool setup_subject(struct subject *subject, struct options *options, struct error *err)
{
    if (!setup_command(&subject->command, options, err))
        return false;
    subject->command.build = memory_new(1, sizeof(struct build));
    subject->has_exact_budget = options_given(options, "executions");
    struct target *probe = target_open(&subject->command, NULL, err);
    bool ok = probe != NULL;
    ARRAY_EACH(path, options->initial)
        ok = ok && initial_load(subject, probe, *path, options->random_seed, err);
    ok = ok && try_inputs(probe, subject, options, err) &&
         load_program(&subject->program, probe, err) &&
         targets_locate(subject, &options->targets, err);
    if (probe)
        target_close(probe);
    return ok;
}

void setup_free(struct subject *subject)
{
    ARRAY_EACH(input, subject->initial)
        ARRAY_FREE(*input);
    ARRAY_FREE(subject->initial);
    ARRAY_EACH(goal, subject->goals)
        ARRAY_FREE(*goal);
    ARRAY_FREE(subject->goals);
    build_free(subject->command.build);
    if (subject->program.maps.items)
        program_free(&subject->program);
}

bool setup_program(struct program *program, const struct command *command, struct error *err)
{
    struct target *probe = target_open(command, NULL, err);
    if (!probe)
        return false;
    const bool ok = load_program(program, probe, err);
    target_close(probe);
    return ok;
}
