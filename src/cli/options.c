/* Parses the command line: a verb, then options in any order, then `--` and the program. A value
 * may follow its option as the next word, after `=`, or straight after a letter. */
#include "cli/options.h"

#include <assert.h>
#include <stddef.h>

#define FOR(verb) (1U << VERB_##verb)
#define SEARCHES (FOR(run) | FOR(learn) | FOR(compare))
#define EXECUTES (SEARCHES | FOR(replay))
#define RERUNS (FOR(report) | FOR(export))
#define ALWAYS UINT32_MAX
#define INTO(type, field) value_##type, offsetof(struct options, field)
#define QUOTE(x) #x
#define QUOTED(x) QUOTE(x)

/* clang-format off */
const struct option_row option_rows[] = {
    {"stdin", "N", 0, SEARCHES, INTO(input_size, stdin_size), NULL,
     "make up to N bytes of standard input symbolic; without any source, as many as pay"},
    {"file", "[NAME:]N", 0, SEARCHES, INTO(file, files), NULL,
     "a symbolic file of up to N bytes, whose path is @@ in ARGS, or @NAME@; may repeat"},
    {"socket", "N", 0, SEARCHES, INTO(input_size, socket_size), NULL,
     "send the program up to N symbolic bytes, as its one peer over TCP or UDP"},
    {"env", "NAME:N", 0, SEARCHES, INTO(variable, environment), NULL,
     "make up to N bytes of an environment variable symbolic; may repeat"},
    {"variables", "N", 0, EXECUTES, INTO(input_size, variables_size), NULL,
     "end a run, normally, when it asks for more than N bytes of marked variables"},
    {"fail", "LIST", 0, SEARCHES | FOR(unit), INTO(failure_kinds, failure_kinds), NULL,
     "let these calls fail: alloc, io, or both"},
    {"initial", "PATH", 'i', SEARCHES | FOR(unit), INTO(words, initial), NULL,
     "start from a file, a folder of them, earlier tests or a .input list; may repeat"},
    {"dict", "FILE", 0, SEARCHES | FOR(unit), INTO(words, dictionaries), NULL,
     "tokens for random edits, in the format of AFL++ and libFuzzer; may repeat"},

    {"executions", "N", 'n', SEARCHES | FOR(unit), INTO(large_count, executions), "4000",
     "the budget of one trial"},
    {"time", "TIME", 't', SEARCHES | FOR(report) | FOR(unit), INTO(duration, seconds), NULL,
     "the wall-clock budget of the whole command, such as 90s, 10m or 2h"},
    {"jobs", "N", 'j', SEARCHES | FOR(unit), INTO(jobs, jobs), NULL,
     "how many trials run at once (default: one for each core)"},
    {"mpi", NULL, 0, SEARCHES, INTO(flag, mpi), NULL,
     "spread trials over the ranks of the MPI job; each runs -j of them, or one"},
    {"seed", "N", 0, SEARCHES | FOR(unit), INTO(random_seed, random_seed), NULL,
     "decides all random choices (default: a new one, which is recorded)"},
    {"strategy", "NAME", 's', FOR(run) | FOR(compare), INTO(strategies, strategies), NULL,
     "how to choose the branch to negate; see below"},
    {"heuristic", "FILE", 0, SEARCHES, INTO(word, heuristic), NULL,
     "weights and a model to start from: our JSON, or the paper's 40 numbers"},
    {"target", "FILE:LINE", 0, FOR(run) | FOR(unit), INTO(words, targets), NULL,
     "steer towards this line, and stop once all such are reached; may repeat"},
    {"focus", "PATH", 0, FOR(run) | FOR(unit), INTO(words, focuses), NULL,
     "let only the branches in this source file or folder steer the search; may repeat"},
    {"diff", "FILE", 0, FOR(run) | FOR(unit), INTO(word, diff), NULL,
     "test the lines that this unified diff changes; - is standard input"},
    {"against", "PROGRAM", 0, FOR(run), INTO(word, against), NULL,
     "the build before the change: only new findings fail, and differences are sought"},
    {"sync", "DIR", 0, FOR(run), INTO(word, sync), NULL,
     "exchange inputs with the AFL++ whose -o is DIR"},
    {"without", "LIST", 0, FOR(run), INTO(parts, omitted), NULL,
     "leave out of auto: learning, adaptation, seed-choice, mutation, checksums, or a stage"},

    {"function", "NAME", 0, FOR(unit), INTO(words, functions), NULL,
     "test only this function, or those that match such as 'json_array_*'; may repeat"},
    {"rules", "FILE", 0, FOR(unit), INTO(word, rules), NULL,
     "rules of use, as in OUT/rules.txt, in place of those that would be guessed or learned"},

    {"algorithm", "NAME", 0, FOR(learn), INTO(algorithm, algorithm), "evolve",
     "how to learn; see below"},
    {"samples", "N", 0, FOR(learn), INTO(count, samples), NULL,
     "heuristics tried in each round (default: " QUOTED(EVOLVE_DEFAULT_SAMPLES) " for evolve, else " QUOTED(PAPER_DEFAULT_SAMPLES) ")"},
    {"top", "N", 0, FOR(learn), INTO(count, top), "10",
     "how many of the best samples paper and random check"},
    {"checks", "N", 0, FOR(learn), INTO(count, checks), "10",
     "trials in which a heuristic is checked"},
    {"rounds", "N", 0, FOR(learn), INTO(count, rounds), NULL,
     "the most rounds (default: " QUOTED(EVOLVE_DEFAULT_ROUNDS) " for evolve, else " QUOTED(PAPER_DEFAULT_ROUNDS) ", or as many as fit -t)"},
    {"features", "LIST", 0, FOR(learn), INTO(features, features), "all",
     "the features to weigh: all, static, dynamic, or names or numbers"},
    {"trials", "N", 0, FOR(compare), INTO(count, trials), "10",
     "trials of each strategy"},

    {"tty", NULL, 0, EXECUTES, INTO(flag, tty), NULL,
     "give the program a pseudo-terminal"},
    {"hang-branches", "N", 0, SEARCHES | FOR(unit), INTO(large_count, limits.branches), NULL,
     "an execution that takes more branches is a hang"},
    {"timeout", "TIME", 0, EXECUTES | FOR(unit), INTO(duration, limits.seconds), NULL,
     "an execution that takes longer is a hang"},
    {"memory", "SIZE", 0, EXECUTES | FOR(unit), INTO(memory, limits.memory), NULL,
     "the memory that an execution may use, such as 512M or 2G"},
    {"no-memory-checks", NULL, 0, SEARCHES, INTO(flag, trusts_memory), NULL,
     "do not report the overflows and uses of freed memory that a run survives"},
    {"fail-on", "LIST", 0, SEARCHES | FOR(unit), INTO(kinds, failing_kinds), "crash,hang,memory,leak",
     "the kinds of finding that give exit status 1, or none; also difference"},
    {"fork", NULL, 0, SEARCHES, INTO(flag, always_fork), NULL,
     "fork for every execution, instead of restoring a snapshot"},
    {"allow", "PATH", 0, EXECUTES | RERUNS | FOR(unit), INTO(words, writable), NULL,
     "let the program change this path; may repeat"},
    {"pass-env", "NAME", 0, EXECUTES | RERUNS | FOR(show) | FOR(unit), INTO(names, passed), NULL,
     "let the program see this variable of yours, beside a small fixed set; may repeat"},
    {"unconfined", NULL, 0, EXECUTES | RERUNS | FOR(show) | FOR(unit), INTO(flag, unconfined), NULL,
     "let the program do all that you can"},
    {"gdb", NULL, 0, FOR(replay), INTO(flag, gdb), NULL,
     "run one test under gdb"},
    {"check", NULL, 0, FOR(replay), INTO(flag, check), NULL,
     "list the tests whose status or output differs from the campaign's build"},
    {"format", "FORMAT", 0, FOR(export), INTO(format, format), NULL,
     "what to write; see below"},

    {"out", "DIR", 'o', SEARCHES | FOR(unit), INTO(word, out), "pathsmith-out",
     "the output folder"},
    {"resume", NULL, 0, SEARCHES | FOR(unit), INTO(flag, resume), NULL,
     "continue the campaign in the output folder, or start it"},
    {"json", NULL, 0, ALWAYS, INTO(flag, json), NULL,
     "print one JSON object on standard output"},
    {"help", NULL, 'h', ALWAYS, INTO(flag, help), NULL,
     "print this help"},
    {"version", NULL, 0, ALWAYS, INTO(flag, version), NULL,
     "print the version"},
};
/* clang-format on */

const size_t option_row_count = LENGTH(option_rows);
static_assert(LENGTH(option_rows) <= 64, "options.given has a bit for each row");

const char *options_verb_name(enum verb verb)
{
#define X(name, usage, help) #name,
    static const char *const names[] = {VERBS(X)};
#undef X
    return names[verb];
}

static const struct option_row *find_row(const char *name, size_t length)
{
    for (const struct option_row *row = option_rows; row < option_rows + option_row_count; row++)
        if (strlen(row->name) == length && strncmp(row->name, name, length) == 0)
            return row;
    return NULL;
}

bool options_given(const struct options *options, const char *name)
{
    const struct option_row *row = find_row(name, strlen(name));
    assert(row);
    return options->given >> (row - option_rows) & 1;
}

/* The row that `word` names, or NULL. `attached` gets the value that is part of the word. */
static const struct option_row *match(const char *word, const char **attached)
{
    if (word[1] == '-') {
        const char *end = strchrnul(word, '=');
        *attached = *end ? end + 1 : NULL;
        return find_row(word + 2, (size_t)(end - word - 2));
    }
    *attached = word[2] ? word + 2 : NULL;
    for (size_t i = 0; i < option_row_count; i++)
        if (option_rows[i].letter == word[1])
            return &option_rows[i];
    return NULL;
}

static bool apply(struct options *options, const struct option_row *row, const char *value,
                  struct error *err)
{
    return row->parse(value, (char *)options + row->offset, err) ||
           FAIL(err, "--%s %s: %s", row->name, value, err->message);
}

/* Takes the option at *cursor, and leaves the cursor on its last word. */
static bool take_option(struct options *options, const char *const **cursor, struct error *err)
{
    const char *word = **cursor, *value;
    const struct option_row *row = match(word, &value);
    if (options->verb == VERB_COUNT && (!row || row->verbs != ALWAYS))
        return FAIL(err, "a verb must come before %s; see `pathsmith --help`", word);
    if (!row || !(row->verbs >> options->verb & 1))
        return FAIL(err, "%s has no option %s; see `pathsmith %s --help`",
                    options_verb_name(options->verb), word, options_verb_name(options->verb));
    if (value && !row->value)
        return FAIL(err, "--%s takes no value; leave out \"%s\"", row->name, value);
    if (!value && row->value)
        value = *++*cursor;
    if (row->value && (!value || !*value || strcmp(value, "--") == 0))
        return FAIL(err, "--%s needs a value; write --%s %s", row->name, row->name, row->value);
    options->given |= UINT64_C(1) << (row - option_rows);
    return apply(options, row, value, err);
}

static bool take_verb(struct options *options, const char *word, struct error *err)
{
    for (enum verb verb = 0; verb < VERB_COUNT; verb++)
        if (strcmp(word, options_verb_name(verb)) == 0)
            options->verb = verb;
    const bool is_help = strcmp(word, "help") == 0;
    options->help |= is_help;
    return options->verb != VERB_COUNT || is_help ||
           FAIL(err, "there is no verb \"%s\"; see `pathsmith --help`", word);
}

static bool searches(const struct options *options)
{
    return SEARCHES >> options->verb & 1;
}

static bool take_word(struct options *options, const char *word, struct error *err)
{
    if (options->verb == VERB_COUNT)
        return take_verb(options, word, err);
    if (options->verb == VERB_unit)
        return value_words(word, &options->headers, err);
    if (searches(options))
        return FAIL(err, "%s is not an option; put `--` before the program and its arguments",
                    word);
    if (!options->operand)
        options->operand = word;
    else if (RERUNS >> options->verb & 1)
        ARRAY_PUSH(options->partners, word);
    else
        return FAIL(err, "%s takes one path, and %s is a second; see `pathsmith %s --help`",
                    options_verb_name(options->verb), word, options_verb_name(options->verb));
    return true;
}

static bool check_complete(const struct options *options, struct error *err)
{
    if (options->help || options->version)
        return true;
    if (options->verb == VERB_COUNT)
        return FAIL(err, "no verb was given; see `pathsmith --help`");
    const char *verb = options_verb_name(options->verb);
    if (options->verb == VERB_unit)
        return (options->headers.count && options->program) ||
               FAIL(err, "unit needs a header, and what builds the library; write `pathsmith unit "
                         "lib.h -- lib.c`");
    if (options->program ? !options->program[0] : searches(options))
        return FAIL(err, "no program was given; write `pathsmith %s [options] -- PROGRAM ARGS`",
                    verb);
    return searches(options) || options->operand || options->verb == VERB_doctor ||
           FAIL(err, "%s needs a path; see `pathsmith %s --help`", verb, verb);
}

bool options_parse(struct options *options, const char *const *words, struct error *err)
{
    *options = (struct options){.words = words, .verb = VERB_COUNT, .limits = DEFAULT_LIMITS};
    for (size_t i = 0; i < option_row_count; i++)
        if (option_rows[i].initial && !apply(options, &option_rows[i], option_rows[i].initial, err))
            return false;
    for (const char *const *cursor = words; *cursor && !options->program; cursor++) {
        const char *word = *cursor;
        if (strcmp(word, "--") == 0)
            options->program = cursor + 1;
        else if (word[0] == '-' && word[1] ? !take_option(options, &cursor, err)
                                           : !take_word(options, word, err))
            return false;
    }
    if (options->verb == VERB_export && options->partners.count)
        options->destination = options->partners.items[--options->partners.count];
    return check_complete(options, err);
}

static bool is_passed_on(const struct option_row *row, const char *const *omitted)
{
    while (*omitted && strcmp(row->name, *omitted) != 0)
        omitted++;
    return row->verbs & FOR(run) && !*omitted;
}

void options_list_for_run(const struct options *options, const char *const *omitted,
                          word_list *words)
{
    for (const char *const *cursor = options->words; *cursor && strcmp(*cursor, "--") != 0;
         cursor++) {
        const char *attached;
        const struct option_row *row = **cursor == '-' ? match(*cursor, &attached) : NULL;
        if (row && is_passed_on(row, omitted))
            ARRAY_PUSH(*words, *cursor);
        if (row && row->value && !attached && *++cursor && is_passed_on(row, omitted))
            ARRAY_PUSH(*words, *cursor);
    }
}

void options_list_setup(const struct options *options, word_list *words)
{
    static const char *const of_campaign[] = {"jobs", "mpi",    "seed", "heuristic",
                                              "out",  "resume", "json", NULL};
    options_list_for_run(options, of_campaign, words);
}

void options_free(struct options *options)
{
    variable_list_free(&options->environment);
    variable_list_free(&options->files.named);
    ARRAY_FREE(options->initial);
    ARRAY_FREE(options->dictionaries);
    ARRAY_FREE(options->targets);
    ARRAY_FREE(options->focuses);
    ARRAY_FREE(options->partners);
    ARRAY_FREE(options->headers);
    ARRAY_FREE(options->functions);
    ARRAY_FREE(options->writable);
    ARRAY_FREE(options->passed);
}
