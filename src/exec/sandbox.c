#include "exec/sandbox.h"

#include "exec/environment.h"
#include "input/failures.h"
#include "protocol/peer.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

static char *text_of(const struct input *input, const struct source *source)
{
    return memory_format("%.*s", (int)input_length(input, source), input_bytes(input, source));
}

/* Where the view does not lie over the real folder, a path that leads out of it would go astray. */
static char *plain_argument(const struct scratch *scratch, const char *word)
{
    if (scratch->view.kind == VIEW_LINKS && strncmp(word, "../", 3) == 0 && access(word, F_OK) == 0)
        return memory_format("%s/%s", scratch->view.origin, word);
    char *folder = memory_format("%s/", scratch->temporary);
    char *filled = command_fill_in(scratch->layout, word, folder);
    free(folder);
    return filled;
}

static void make_arguments(struct sandbox *sandbox, const struct command *command,
                           const struct input *input)
{
    command_line words = command_words(command);
    ARRAY_EACH(word, words) {
        if (word->text)
            ARRAY_PUSH(sandbox->argv, plain_argument(&sandbox->scratch, word->text));
        else if (!input)
            ARRAY_PUSH(sandbox->argv, memory_format(ARGUMENT_MARK "%s", word->source->name));
        else if (input_gives(input, word->source))
            ARRAY_PUSH(sandbox->argv, text_of(input, word->source));
    }
    ARRAY_PUSH(sandbox->argv, NULL);
    ARRAY_FREE(words);
}

static void make_environment(struct sandbox *sandbox, const struct command *command,
                             const struct input *input)
{
    string_array *environment = &sandbox->environment;
    for (uint32_t i = 0; i < command->layout.count; i++) {
        const struct source *source = &command->layout.sources[i];
        if (source->kind != SOURCE_ENV)
            continue;
        char *value = input ? text_of(input, source) : NULL;
        environment_set(environment, memory_format("%s=%s", source->name + strlen(ENV_PREFIX),
                                                   value ? value : ""));
        free(value);
    }
    environment_set(environment, memory_format("TMPDIR=%s", sandbox->scratch.temporary));
    environment_set(environment, memory_format("PWD=%s", sandbox->scratch.current));
    if (input && layout_find(&command->layout, SOURCE_SOCKET))
        environment_set(environment, memory_format(PEER_VARIABLE "=%s", sandbox->scratch.root));
    if (input && input_has_failures(input, &command->layout))
        environment_set(environment, memory_format(FAILURES_VARIABLE "=%s/" FAILURES_NAME,
                                                   sandbox->scratch.root));
    if (input && layout_variables(&command->layout)->ends_run)
        environment_set(environment, memory_format(VARIABLES_LIMIT_VARIABLE "=%u",
                                                   layout_variables(&command->layout)->capacity));
    if (input)
        environment_set(environment,
                        memory_format(VARIABLES_VARIABLE "=%s/variables", sandbox->scratch.root));
    else /* Or every run would look its symbols up again. */
        environment_set(environment, memory_format("LD_BIND_NOW=1"));
    if (input || command->is_compared)
        environment_set(environment, memory_format(OBSERVE_VARIABLE "=1"));
    environment_inherit(environment, command, !input);
    /* Programs keep their code for colours from those who have no kind of terminal. It is not the
     * user's kind: seeds repeat on any machine, and our terminal answers no questions. */
    environment_set(environment, memory_format("TERM=screen"));
    if (!input)
        environment_pad(environment, CHANNEL_VARIABLE, command_executable(command),
                        sandbox->argv.items);
    ARRAY_PUSH(*environment, NULL);
}

static bool open_terminal(struct sandbox *sandbox)
{
    const int32_t master = sandbox->launch.terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (master < 0 || unlockpt(master) != 0)
        return false;
    sandbox->terminal_fd = ioctl(master, TIOCGPTPEER, O_RDWR | O_NOCTTY | O_CLOEXEC);
    for (int32_t fd = 0; fd <= STDERR_FILENO; fd++)
        sandbox_hand_over(sandbox, sandbox->terminal_fd, fd);
    return sandbox->terminal_fd >= 0 && tcgetattr(master, &sandbox->terminal_modes) == 0 &&
           ioctl(master, TIOCSWINSZ, &(struct winsize){.ws_row = 24, .ws_col = 80}) == 0;
}

bool sandbox_open(struct sandbox *sandbox, const struct command *command, bool is_server,
                  struct error *err)
{
    *sandbox = (struct sandbox){.stdin_fd = -1, .terminal_fd = -1};
    struct launch *launch = &sandbox->launch;
    *launch = (struct launch){command, &sandbox->scratch, confinement_for(command), .terminal = -1};
    launch->is_server = is_server;
    const struct kernel_support support = {launch->confinement.has_namespaces,
                                           launch->confinement.has_overlays};
    if (!scratch_open(&sandbox->scratch, command, support, err))
        return false;
    make_arguments(sandbox, command, NULL);
    make_environment(sandbox, command, NULL);
    launch->executable = command_executable(command);
    launch->argv = sandbox->argv.items;
    launch->environment = sandbox->environment.items;
    if (command->tty && !open_terminal(sandbox))
        return FAIL(err, "cannot open a pseudo-terminal: %s", strerror(errno));
    if (!layout_find(&command->layout, SOURCE_STDIN))
        return true;
    sandbox->stdin_fd = open(sandbox->scratch.stdin_path, O_RDONLY | O_CLOEXEC);
    sandbox_hand_over(sandbox, sandbox->stdin_fd, STDIN_FILENO);
    return sandbox->stdin_fd >= 0 ||
           FAIL(err, "cannot read %s: %s", sandbox->scratch.stdin_path, strerror(errno));
}

void sandbox_close(struct sandbox *sandbox)
{
    const int32_t descriptors[] = {sandbox->stdin_fd, sandbox->terminal_fd,
                                   sandbox->launch.terminal};
    for (size_t i = 0; i < LENGTH(descriptors); i++)
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    strings_free(&sandbox->argv);
    strings_free(&sandbox->environment);
    scratch_close(&sandbox->scratch);
}

/* In place: an overlay that lies over the file would go on showing one that was replaced. */
static bool overwrite(const char *path, const uint8_t *bytes, size_t size, struct error *err)
{
    const int32_t fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0644);
    const bool ok = (fd >= 0 && file_write_all(fd, bytes, size)) ||
                    FAIL(err, "cannot write %s: %s", path, strerror(errno));
    if (fd >= 0)
        close(fd);
    return ok;
}

/* The runtime and the peer find these as they would in a test's folder. */
static bool write_unseen_sources(const struct scratch *scratch, const struct input *input,
                                 struct error *err)
{
    bool ok = true;
    LAYOUT_EACH(source, scratch->layout) {
        char *path = memory_format("%s/%s", scratch->root, source->name);
        if (source->kind == SOURCE_SOCKET || source->kind >= SOURCE_MESSAGES)
            ok =
                ok && overwrite(path, input_bytes(input, source), input_length(input, source), err);
        free(path);
    }
    return ok;
}

bool sandbox_spell_out(struct sandbox *sandbox, const struct input *input, enum speed speed,
                       struct error *err)
{
    strings_free(&sandbox->argv);
    strings_free(&sandbox->environment);
    if (speed == SPEED_FAST)
        ARRAY_PUSH(sandbox->environment, memory_format(FAST_VARIABLE "=1"));
    make_arguments(sandbox, sandbox->launch.command, input);
    make_environment(sandbox, sandbox->launch.command, input);
    return write_unseen_sources(&sandbox->scratch, input, err);
}

void sandbox_hand_over(struct sandbox *sandbox, int32_t from, int32_t to)
{
    struct launch *launch = &sandbox->launch;
    size_t at = 0;
    while (at < launch->descriptor_count && launch->descriptors[at].to != to)
        at++;
    assert(at < LENGTH(launch->descriptors));
    launch->descriptors[at] = (struct handover){from, to};
    launch->descriptor_count = MAX(launch->descriptor_count, at + 1);
}

bool sandbox_prepare(struct sandbox *sandbox, const struct input *input, struct error *err)
{
    enum { RUNS_BETWEEN_CHECKS = 256 }; /* A library may be overwritten under a server. */
    if (sandbox->runs++ % RUNS_BETWEEN_CHECKS == 0 &&
        !build_check(sandbox->launch.command->build, err))
        return false;
    if (sandbox->stdin_fd >= 0) {
        lseek(sandbox->stdin_fd, 0, SEEK_SET);
        fcntl(sandbox->stdin_fd, F_SETFL, 0);
    }
    if (sandbox->terminal_fd >= 0) {
        tcsetattr(sandbox->launch.terminal, TCSANOW, &sandbox->terminal_modes);
        fcntl(sandbox->terminal_fd, F_SETFL, 0);
    }
    return scratch_prepare(&sandbox->scratch, input, err);
}
