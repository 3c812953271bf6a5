/* The command line. One table gives its parsing and its help. */
#pragma once

#include "cli/values.h"
#include "cli/verbs.h"

struct options {
    const char *const *words;   /* All of them, from the verb on; ends with NULL. */
    enum verb verb;             /* VERB_COUNT if there is none. */
    const char *operand;        /* What to show, replay, report on or export. */
    word_list partners;         /* More campaigns to report on or export. */
    const char *destination;    /* Of an export. */
    const char *const *program; /* What follows `--`, or NULL. */
    uint64_t given;             /* A bit for each row of the table. */

    uint32_t stdin_size, socket_size, variables_size; /* 0 if not given. */
    uint32_t failure_kinds;                           /* A bit for each enum failure_kind. */
    struct file_list files;
    /* Setting up finds these two: whether standard input is symbolic all the same, and the size of
     * a source that was given none. */
    bool has_open_stdin;
    uint32_t open_size;
    variable_list environment;
    word_list initial, dictionaries;

    uint64_t executions, random_seed;
    double seconds;
    uint32_t jobs;
    bool mpi;
    struct strategy_list strategies;
    const char *heuristic;
    word_list targets, focuses;
    const char *diff, *against;
    const char *sync;
    bool awaits_triage; /* Trials end early enough for their failures to be examined. */
    word_list headers, functions;
    const char *rules;
    struct omissions omitted;

    enum algorithm algorithm;
    uint32_t samples, top, checks, rounds, trials;
    struct feature_set features;

    struct limits limits;
    uint32_t failing_kinds; /* A bit for each enum outcome that gives STATUS_FINDINGS. */
    bool tty, always_fork, trusts_memory, unconfined, gdb, check;
    word_list writable, passed;
    const char *libraries; /* The LD_LIBRARY_PATH of a recorded command, or NULL. */

    enum export_format format;
    const char *out;
    bool resume, json, help, version;
};

struct option_row {
    const char *name;
    const char *value; /* Its name in the help; NULL for a flag. */
    char letter;       /* 0 if it has none. */
    uint32_t verbs;    /* A bit for each verb that takes it. */
    value_parser *parse;
    size_t offset;       /* Of its field. */
    const char *initial; /* The default, as a user would write it, or NULL. */
    const char *help;
};

extern const struct option_row option_rows[];
extern const size_t option_row_count;

/* `words` must outlive the options. Free them even after a failure. */
bool options_parse(struct options *options, const char *const *words, struct error *err);
void options_free(struct options *options);

/* Adds to `words` those that a `run` beside this campaign should have too, as they were written. */
void options_list_setup(const struct options *options, word_list *words);
/* The same for all that `run` takes, but for the options named in `omitted`, which ends with NULL.
 */
void options_list_for_run(const struct options *options, const char *const *omitted,
                          word_list *words);

/* True if the user gave the option of this long name. */
bool options_given(const struct options *options, const char *name);
const char *options_verb_name(enum verb verb);
