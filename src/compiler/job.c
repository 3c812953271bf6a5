#include "compiler/job.h"

#include "base/file.h"
#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_COMMAND_SIZE = 1 << 17 };

static volatile sig_atomic_t interruption; /* The signal that asked us to stop, or 0. */

int job_complain(const char *what, const char *cause)
{
    fprintf(stderr, "pathsmith-cc: %s%s%s\n", what, cause ? ": " : "", cause ? cause : "");
    return 2;
}

char *job_keep(struct job *job, char *text)
{
    ARRAY_PUSH(job->arguments.owned, text);
    return text;
}

void job_add_words(struct job *job, const char *const *words)
{
    for (; *words; words++)
        ARRAY_PUSH(job->command, *words);
}

const char *job_with_suffix(struct job *job, const char *path, const char *suffix)
{
    const char *dot = strrchr(basename(path), '.');
    const size_t length = dot ? (size_t)(dot - path) : strlen(path);
    return JOB_FORMAT(job, "%.*s%s", (int)length, path, suffix);
}

const char *job_temporary(struct job *job, const char *name, const char *suffix)
{
    struct error err;
    if (!job->temporary)
        job->temporary = job_keep(job, file_temporary_folder(&err));
    if (!job->temporary) {
        job_complain(err.message, NULL);
        return NULL;
    }
    return JOB_FORMAT(job, "%s/%u-%s%s", job->temporary, job->temporary_count++, name, suffix);
}

/* Moves the arguments of a command that the kernel might refuse into a response file. */
static bool shorten(struct job *job)
{
    size_t size = 0;
    ARRAY_EACH(word, job->command)
        size += strlen(*word) + 1 + sizeof *word;
    if (size < MAX_COMMAND_SIZE)
        return true;
    const char *path = job_temporary(job, "arguments", "");
    struct error err;
    if (!path)
        return false;
    if (!arguments_write(path, job->command.items + 1, job->command.count - 1, &err)) {
        job_complain(err.message, NULL);
        return false;
    }
    job->command.count = 1;
    JOB_ADD(job, JOB_FORMAT(job, "@%s", path));
    return true;
}

/* Runs the command. Its messages go to the file `log`, unless that is NULL. */
static int run_logged(struct job *job, const char *log)
{
    if (interruption || !shorten(job))
        return 2;
    ARRAY_PUSH(job->command, NULL);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (log)
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log, O_WRONLY | O_CREAT, 0600);
    pid_t pid;
    const char *tool = job->command.items[0];
    const int failure =
        posix_spawnp(&pid, tool, &actions, NULL, (char *const *)job->command.items, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        return job_complain(JOB_FORMAT(job, "cannot run %s; install clang and binutils", tool),
                            strerror(failure));
    int status;
    while (waitpid(pid, &status, 0) < 0) {
        if (errno != EINTR)
            return job_complain(JOB_FORMAT(job, "lost track of %s", tool), strerror(errno));
        kill(pid, interruption);
    }
    if (interruption)
        return 2;
    return WIFEXITED(status) ? WEXITSTATUS(status)
                             : job_complain(JOB_FORMAT(job, "%s died", basename(tool)),
                                            strsignal(WTERMSIG(status)));
}

int job_run(struct job *job)
{
    return run_logged(job, NULL);
}

int job_run_quietly(struct job *job, const char **messages)
{
    const char *log = job_temporary(job, "messages", "");
    const int status = log ? run_logged(job, log) : 2;
    byte_array text = {0};
    struct error err;
    *messages = log && file_read(log, &text, &err) ? (const char *)text.items : "";
    job_keep(job, (char *)text.items);
    return status;
}

static void note_interruption(int signal)
{
    interruption = signal;
}

/* These signals wait until the temporary folder is gone. */
static void defer_interruptions(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction action = {.sa_handler = note_interruption,
                                     .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < LENGTH(signals); i++) {
        struct sigaction old;
        if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    }
}

bool job_open(struct job *job, char *const *words, struct error *err)
{
    defer_interruptions();
    *job = (struct job){0};
    if (!arguments_parse(&job->arguments, words, err))
        return false;
    job->prefix = job_keep(job, process_installed(""));
    return job->prefix ||
           FAIL(err, "cannot tell where it is installed; mount /proc: %s", strerror(errno));
}

void job_close(struct job *job)
{
    if (job->temporary)
        file_remove_tree(AT_FDCWD, job->temporary);
    ARRAY_FREE(job->command);
    arguments_free(&job->arguments);
    if (interruption)
        raise(interruption);
}
