/* One run of pathsmith-cc: its arguments, its temporary files, and the commands that it runs. */
#pragma once

#include "compiler/arguments.h"

struct job {
    struct arguments arguments;
    const char *prefix;    /* The folder above our bin, with a slash at its end. */
    const char *temporary; /* A folder of our own, once one is needed. */
    uint32_t temporary_count;
    word_array command; /* The one that is being put together. */
};

/* From job_open on, a signal that would end us waits for job_close. Close it even on failure. */
bool job_open(struct job *job, char *const *words, struct error *err);
void job_close(struct job *job);

/* Prints a message, and gives the exit status for it. `cause` may be NULL. */
int job_complain(const char *what, const char *cause);
/* `text` is freed with the job. */
char *job_keep(struct job *job, char *text);
#define JOB_FORMAT(job, ...) job_keep(job, memory_format(__VA_ARGS__))
/* `path` with its suffix replaced. It is freed with the job. */
const char *job_with_suffix(struct job *job, const char *path, const char *suffix);
/* A new path in the temporary folder; or NULL, after a message. */
const char *job_temporary(struct job *job, const char *name, const char *suffix);

void job_add_words(struct job *job, const char *const *words);
#define JOB_ADD(job, ...) job_add_words(job, (const char *const[]){__VA_ARGS__, NULL})
#define JOB_BEGIN(job, ...) ((job)->command.count = 0, JOB_ADD(job, __VA_ARGS__))

/* Runs the command, and gives its exit status. */
int job_run(struct job *job);
/* The same, but holds its messages back. They live as long as the job. */
int job_run_quietly(struct job *job, const char **messages);
