/* A server for a program that has none of its own. It answers each request by starting the program
 * as a user would, which costs a small part of what a new confinement does. */
#include "base/memory.h"
#include "protocol/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_RUN = 127 };

/* A list of so many words, which ends with NULL. */
static char **take_words(char **text, uint32_t count)
{
    char **words = memory_new(count + 1, sizeof *words);
    for (uint32_t i = 0; i < count; i++, *text += strlen(*text) + 1)
        words[i] = *text;
    return words;
}

/* Addresses are random, so that whatever depends on them is seen to vary. */
static _Noreturn void become_program(struct channel *channel, const sigset_t *blocked)
{
    char *file = channel->words.text, *text = file + strlen(file) + 1;
    char **arguments = take_words(&text, channel->words.argument_count);
    environ = take_words(&text, channel->words.variable_count);
    struct rlimit limit = {0};
    getrlimit(RLIMIT_DATA, &limit);
    limit.rlim_cur = MIN(channel->setup.memory_limit, limit.rlim_max);
    if (limit.rlim_cur)
        setrlimit(RLIMIT_DATA, &limit);
    personality(PER_LINUX);
    sigprocmask(SIG_SETMASK, blocked, NULL);
    fcntl(STDOUT_FILENO, F_SETFL, 0);
    fcntl(STDERR_FILENO, F_SETFL, 0);
    closefrom(STDERR_FILENO + 1);
    execvp(file, arguments);
    perror(file);
    _exit(CANNOT_RUN);
}

static struct reply run(struct channel *channel, const sigset_t *blocked)
{
    int status = 0;
    const pid_t child = fork();
    if (child == 0)
        become_program(channel, blocked);
    if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
        _exit(CANNOT_RUN);
    pid_t orphan;
    while ((orphan = waitpid(-1, NULL, WNOHANG)) > 0)
        continue;
    return (struct reply){orphan ? REPLY_ENDED : REPLY_LEFT_ORPHANS, status};
}

int main(void)
{
    struct channel *channel = mmap(NULL, sizeof *channel, PROT_READ, MAP_SHARED, CHANNEL_FD, 0);
    if (channel == MAP_FAILED)
        return CANNOT_RUN;
    sigset_t all, blocked; /* A run may signal its whole group. */
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &blocked);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    uint8_t request;
    for (struct reply reply = {REPLY_READY, CHANNEL_VERSION};
         write(REPLY_FD, &reply, sizeof reply) == sizeof reply &&
         read(REQUEST_FD, &request, 1) == 1;)
        reply = run(channel, &blocked);
    return 0;
}
