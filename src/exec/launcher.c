#include "exec/launcher.h"

#include "base/process.h"

#include <unistd.h>

#define LAUNCHER "lib/pathsmith/pathsmith-launcher"

bool launcher_install(struct sandbox *sandbox, struct error *err)
{
    static char *argv[2];
    argv[0] = argv[0] ? argv[0] : process_installed(LAUNCHER);
    sandbox->launch.executable = argv[0];
    sandbox->launch.argv = argv;
    sandbox->launch.environment = argv + 1;
    return (argv[0] && access(argv[0], X_OK) == 0) ||
           FAIL(err, LAUNCHER " is missing; install Pathsmith again");
}

/* Gives NULL once there is no room. */
static char *put(char *at, const struct command_words *words, const char *word)
{
    return at ? memccpy(at, word, 0, (size_t)(words->text + sizeof words->text - at)) : NULL;
}

bool launcher_brief(struct sandbox *sandbox, const struct input *input, struct command_words *words,
                    struct error *err)
{
    if (!sandbox_spell_out(sandbox, input, SPEED_FAST, err))
        return false;
    words->argument_count = (uint32_t)sandbox->argv.count - 1;
    words->variable_count = (uint32_t)sandbox->environment.count - 1;
    char *at = put(words->text, words, command_executable(sandbox->launch.command));
    for (uint32_t i = 0; i < words->argument_count; i++)
        at = put(at, words, sandbox->argv.items[i]);
    for (uint32_t i = 0; i < words->variable_count; i++)
        at = put(at, words, sandbox->environment.items[i]);
    return at || FAIL(err, "the program's arguments and environment are too long; shorten them");
}
