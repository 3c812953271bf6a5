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
#include "exec/executable.h"
#include "input/image.h"
#include "protocol/failures.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

/* The most of -t that it may take. A change is tested from a whole corpus, and soon. */
static const double PROBE_SHARE = 0.25, CHANGE_PROBE_SHARE = 0.02;

/* A source without a size starts small, and has room for twice the longest seed, within these. What
 * an input costs follows its length, so the room is free until the search finds a use for it. */
enum { FIRST_OPEN_SIZE = 64, LEAST_OPEN_SIZE = 1 << 20, MOST_OPEN_SIZE = 12 << 20 };

/* `text` is the K:N of @args:K:N. */
static bool add_optional_arguments(struct layout *layout, const char *text, struct error *err)
{
    const char *colon = strchr(text, ':');
    if (!colon)
        return FAIL(err, "give the most arguments and their most bytes, such as @args:3:16");
    char *first = memory_format("%.*s", (int)(colon - text), text);
    uint32_t most, size;
    const bool ok = value_count(first, &most, err) && value_input_size(colon + 1, &size, err) &&
                    layout_add_arguments(layout, most, size, err);
    free(first);
    return ok;
}

static bool add_argument(struct layout *layout, const char *word, struct error *err)
{
    const char *one = strstr(word, ARGUMENT_PREFIX), *some = strstr(word, ARGUMENTS_PREFIX);
    uint32_t size;
    if (some == word)
        return add_optional_arguments(layout, word + strlen(ARGUMENTS_PREFIX), err) ||
               FAIL(err, "%s: %s", word, err->message);
    if (one != word)
        return (!one && !some) ||
               FAIL(err, "%s: %s must be a whole argument; give it a word of its own", word,
                    one ? "@arg:N" : "@args:K:N");
    if (!value_input_size(word + strlen(ARGUMENT_PREFIX), &size, err))
        return FAIL(err, "%s: after the colon, %s", word, err->message);
    return layout_add(layout, SOURCE_ARG, NULL, size, err);
}

bool setup_names_file(const char *const *argv)
{
    for (const char *const *word = argv + 1; *word; word++)
        if (strstr(*word, FILE_MARK))
            return true;
    return false;
}

/* A size of 0 leaves it open. */
static bool add_stream(struct layout *layout, enum source_kind kind, uint32_t size,
                       const struct options *options, struct error *err)
{
    if (!layout_add(layout, kind, NULL, size ? size : MAX(options->open_size, LEAST_OPEN_SIZE),
                    err))
        return false;
    if (!size)
        layout->sources[layout->count - 2].random_size = FIRST_OPEN_SIZE;
    return true;
}

static bool build_layout(struct layout *layout, const struct options *options, struct error *err)
{
    const bool has_file = setup_names_file(options->program);
    layout_init(layout);
    bool ok = (has_file || !options->files.size ||
               FAIL(err, "--file makes a file that the program is never told of; put @@ in ARGS "
                         "where its path goes")) &&
              ((!options->stdin_size && !options->has_open_stdin) ||
               add_stream(layout, SOURCE_STDIN, options->stdin_size, options, err)) &&
              (!has_file || add_stream(layout, SOURCE_FILE, options->files.size, options, err));
    ARRAY_EACH(file, options->files.named)
        ok = ok && layout_add(layout, SOURCE_FILE, file->name, file->size, err);
    if (options->socket_size)
        ok = ok && layout_add(layout, SOURCE_SOCKET, NULL, options->socket_size, err);
    for (const char *const *word = options->program + 1; *word; word++)
        ok = ok && add_argument(layout, *word, err);
    ARRAY_EACH(variable, options->environment)
        ok = ok && layout_add(layout, SOURCE_ENV, variable->name, variable->size, err);
    return ok &&
           (!options->failure_kinds || layout_add_failures(layout, options->failure_kinds, err)) &&
           (!options->variables_size ||
            layout_limit_variables(layout, options->variables_size, err));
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
        .is_compared = options->against,
        .tty = options->tty,
        .always_fork = options->always_fork,
        .trusts_memory = options->trusts_memory,
        .counts_hangs = options_given(options, "hang-branches"),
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

static bool fail_unread(const struct command *command, bool is_guessed, const struct trace *trace,
                        struct error *err)
{
    const char *program = command->argv[0];
    ARRAY_EACH(notice, trace->notices)
        if (notice->kind == NOTICE_refusal)
            return FAIL(err, "no symbolic byte was ever read: %s was refused a %s; %s", program,
                        notice->site,
                        layout_find(&command->layout, SOURCE_SOCKET)
                            ? "for --socket, link it dynamically"
                            : "give it a peer with --socket N");
    if (outcome_is_finding(trace->outcome))
        return FAIL(err,
                    "no symbolic byte was ever read: %s ends in a %s before it reads any; see that "
                    "it runs by itself, or raise --timeout, --hang-branches or --memory",
                    program, outcome_name(trace->outcome));
    if (layout_find(&command->layout, SOURCE_SOCKET))
        return FAIL(
            err,
            "no symbolic byte was ever read: %s exits with status %d and has not read from a "
            "socket; check ARGS, and keep a server in the foreground",
            program, trace->status);
    if (is_guessed)
        return FAIL(err,
                    "no symbolic byte was ever read by %s; say where its input comes from with "
                    "@@ for a file, @arg:N, --env NAME:N or --socket N",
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
    const double share = options->diff || options->against ? CHANGE_PROBE_SHARE : PROBE_SHARE;
    const double deadline =
        options->seconds > 0 ? clock_now() + share * options->seconds : INFINITY;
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
             (trace.read_input || trace.fallible_calls.count ||
              fail_unread(&subject->command, options->has_open_stdin, &trace, err));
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

/* It is main that asks how many arguments a run has. */
static bool check_main(const struct subject *subject, struct error *err)
{
    return !layout_find(&subject->command.layout, SOURCE_COUNT) ||
           program_find_main(&subject->program) != NOT_IN_PROGRAM ||
           FAIL(err, "@args needs a main that pathsmith-cc has compiled; use @arg:N");
}

/* Starts the program, with the sources that the options now give it. */
static bool restart(struct target **probe, struct command *command, const struct options *options,
                    struct error *err)
{
    target_close(*probe);
    *probe = build_layout(&command->layout, options, err) ? target_open(command, NULL, err) : NULL;
    return *probe != NULL;
}

/* A program that is given no source, and marks no variable, is taken to read standard input. */
static bool guess_source(struct target **probe, struct command *command, struct options *options,
                         struct error *err)
{
    if (layout_count_read(&command->layout))
        return true;
    struct input input = {0};
    struct trace trace = {0};
    input_clear(&input, &command->layout);
    const bool ok = target_run(*probe, &input, options->random_seed, &trace, err);
    options->has_open_stdin = ok && !trace.read_input;
    trace_free(&trace);
    ARRAY_FREE(input);
    return ok && (!options->has_open_stdin || restart(probe, command, options, err));
}

/* Seeds are loaded with all the room that there is. This takes back what they do not need. */
static bool fit_to_seeds(struct target **probe, struct subject *subject, struct options *options,
                         struct error *err)
{
    const struct source *source = layout_main(&subject->command.layout);
    if (source->random_size == source->capacity)
        return true;
    size_t longest = 0;
    ARRAY_EACH(input, subject->initial)
        longest = MAX(longest, input_length(input, source));
    options->open_size = (uint32_t)MIN(2 * longest, MOST_OPEN_SIZE);
    return restart(probe, &subject->command, options, err);
}

/* Neither build need get on with every seed. */
static bool open_reference(struct subject *subject, const struct options *options,
                           struct error *err)
{
    struct input inputs[3] = {0};
    input_randomise(&inputs[0], &subject->command.layout, &(struct random){options->random_seed});
    input_clear(&inputs[1], &subject->command.layout);
    if (subject->initial.count) {
        input_copy(&inputs[2], &subject->initial.items[subject->initial.count - 1]);
        SWAP(inputs[0], inputs[2]);
    }
    const bool ok =
        reference_open(&subject->reference, options->against, &subject->command, &subject->program,
                       inputs, LENGTH(inputs) - !subject->initial.count, err);
    for (size_t i = 0; i < LENGTH(inputs); i++)
        ARRAY_FREE(inputs[i]);
    return ok || FAIL(err, "--against %s: %s", options->against, err->message);
}

static void warn_of_leaks(const struct options *options)
{
    if (!(options->failure_kinds >> FAILURE_alloc & 1))
        return;
    const struct executable_traits traits = executable_traits(options->program[0]);
    if (traits.may_be_ours && !traits.checks_leaks)
        terminal_note("warning: leaks on error paths are not seen; build with -fsanitize=address");
}

bool setup_subject(struct subject *subject, struct options *options, struct error *err)
{
    options->open_size = MOST_OPEN_SIZE;
    if (!setup_command(&subject->command, options, err))
        return false;
    subject->command.build = memory_new(1, sizeof(struct build));
    subject->has_exact_budget = options_given(options, "executions");
    struct target *probe = target_open(&subject->command, NULL, err);
    bool ok = probe && guess_source(&probe, &subject->command, options, err);
    ARRAY_EACH(path, options->initial)
        ok = ok && initial_load(subject, probe, *path, options->random_seed, err);
    ok = ok && fit_to_seeds(&probe, subject, options, err) &&
         try_inputs(probe, subject, options, err) && load_program(&subject->program, probe, err) &&
         check_main(subject, err) && targets_locate(subject, &options->targets, err) &&
         targets_focus(subject, &options->focuses, err);
    if (ok)
        warn_of_leaks(options);
    target_close(probe);
    return ok && (!options->against || open_reference(subject, options, err));
}

void setup_free(struct subject *subject)
{
    ARRAY_EACH(input, subject->initial)
        ARRAY_FREE(*input);
    ARRAY_FREE(subject->initial);
    goals_free(&subject->goals);
    free(subject->scope);
    changed_code_free(&subject->change);
    reference_free(&subject->reference);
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
