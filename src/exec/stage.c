#include "exec/stage.h"

#include "exec/environment.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

static char *text_of(const byte_array *input, const struct source *source)
{
    return memory_format("%.*s", (int)input_length(input, source), input->items + source->offset);
}

/* Where the view does not lie over the real folder, a path that leads out of it would go astray. */
static char *plain_argument(const struct scratch *scratch, const char *word, bool is_moved)
{
    const char *mark = layout_find(scratch->layout, SOURCE_FILE) ? strstr(word, FILE_MARK) : NULL;
    if (!mark)
        return is_moved && strncmp(word, "../", 3) == 0 && access(word, F_OK) == 0
                   ? memory_format("%s/%s", scratch->view.origin, word)
                   : memory_format("%s", word);
    char *rest = plain_argument(scratch, mark + 2, false);
    char *whole = memory_format("%.*s%s%s", (int)(mark - word), word, scratch->file_path, rest);
    free(rest);
    return whole;
}

static void make_arguments(struct stage *stage, const struct command *command,
                           const byte_array *input)
{
    const struct layout *layout = &command->layout;
    const bool is_moved = stage->scratch.view.kind == VIEW_LINKS;
    const struct source *next = layout->sources, *end = layout->sources + layout->count;
    for (const char *const *word = command->argv; *word; word++) {
        while (next < end && next->kind != SOURCE_ARG)
            next++;
        if (next == end || !command_is_symbolic(*word)) {
            ARRAY_PUSH(stage->argv, plain_argument(&stage->scratch, *word, is_moved));
            continue;
        }
        ARRAY_PUSH(stage->argv,
                   input ? text_of(input, next) : memory_format(ARGUMENT_MARK "%s", next->name));
        next++;
    }
    ARRAY_PUSH(stage->argv, NULL);
}

static void make_environment(struct stage *stage, const struct command *command,
                             const byte_array *input)
{
    string_array *environment = &stage->environment;
    for (uint32_t i = 0; i < command->layout.count; i++) {
        const struct source *source = &command->layout.sources[i];
        if (source->kind != SOURCE_ENV)
            continue;
        char *value = input ? text_of(input, source) : NULL;
        environment_set(environment, memory_format("%s=%s", source->name + strlen(ENV_PREFIX),
                                                   value ? value : ""));
        free(value);
    }
    environment_set(environment, memory_format("TMPDIR=%s", stage->scratch.temporary));
    environment_set(environment, memory_format("PWD=%s", stage->scratch.current));
    if (command->tty) /* Not the user's kind: our terminal answers no questions about itself. */
        environment_set(environment, memory_format("TERM=screen"));
    if (input)
        environment_set(environment,
                        memory_format(VARIABLES_VARIABLE "=%s", stage->scratch.variables_path));
    else /* Or every run would look its symbols up again. */
        environment_set(environment, memory_format("LD_BIND_NOW=1"));
    environment_inherit(environment, command, !input);
    if (!input)
        environment_pad(environment, CHANNEL_VARIABLE, stage->argv.items);
    ARRAY_PUSH(*environment, NULL);
}

static bool open_terminal(struct stage *stage)
{
    const int32_t master = stage->launch.terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (master < 0 || unlockpt(master) != 0)
        return false;
    stage->terminal_fd = ioctl(master, TIOCGPTPEER, O_RDWR | O_NOCTTY | O_CLOEXEC);
    for (int32_t fd = 0; fd <= STDERR_FILENO; fd++)
        stage_hand_over(stage, stage->terminal_fd, fd);
    return stage->terminal_fd >= 0 && tcgetattr(master, &stage->terminal_modes) == 0 &&
           ioctl(master, TIOCSWINSZ, &(struct winsize){.ws_row = 24, .ws_col = 80}) == 0;
}

bool stage_open(struct stage *stage, const struct command *command, const byte_array *input,
                struct error *err)
{
    *stage = (struct stage){.stdin_fd = -1, .terminal_fd = -1};
    struct launch *launch = &stage->launch;
    *launch = (struct launch){command, &stage->scratch, confinement_for(command), .terminal = -1};
    launch->is_server = !input;
    const struct means means = {launch->confinement.has_namespaces,
                                launch->confinement.has_overlays};
    if (!scratch_open(&stage->scratch, command, means, err))
        return false;
    make_arguments(stage, command, input);
    make_environment(stage, command, input);
    launch->argv = stage->argv.items;
    launch->environment = stage->environment.items;
    if (command->tty && !open_terminal(stage))
        return FAIL(err, "cannot open a pseudo-terminal: %s", strerror(errno));
    if (!layout_find(&command->layout, SOURCE_STDIN))
        return true;
    stage->stdin_fd = open(stage->scratch.stdin_path, O_RDONLY | O_CLOEXEC);
    stage_hand_over(stage, stage->stdin_fd, STDIN_FILENO);
    return stage->stdin_fd >= 0 ||
           FAIL(err, "cannot read %s: %s", stage->scratch.stdin_path, strerror(errno));
}

void stage_close(struct stage *stage)
{
    const int32_t descriptors[] = {stage->stdin_fd, stage->terminal_fd, stage->launch.terminal};
    for (size_t i = 0; i < LENGTH(descriptors); i++)
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    strings_free(&stage->argv);
    strings_free(&stage->environment);
    scratch_close(&stage->scratch);
}

void stage_hand_over(struct stage *stage, int32_t from, int32_t to)
{
    struct launch *launch = &stage->launch;
    size_t at = 0;
    while (at < launch->descriptor_count && launch->descriptors[at].to != to)
        at++;
    launch->descriptors[at] = (struct handover){from, to};
    launch->descriptor_count = MAX(launch->descriptor_count, at + 1);
}

bool stage_prepare(struct stage *stage, const byte_array *input, struct error *err)
{
    enum { RUNS_BETWEEN_CHECKS = 256 }; /* A library may be overwritten under a server. */
    if (stage->runs++ % RUNS_BETWEEN_CHECKS == 0 && !build_check(stage->launch.command->build, err))
        return false;
    if (stage->stdin_fd >= 0) {
        lseek(stage->stdin_fd, 0, SEEK_SET);
        fcntl(stage->stdin_fd, F_SETFL, 0);
    }
    if (stage->terminal_fd >= 0) {
        tcsetattr(stage->launch.terminal, TCSANOW, &stage->terminal_modes);
        fcntl(stage->terminal_fd, F_SETFL, 0);
    }
    return scratch_prepare(&stage->scratch, input, err);
}
