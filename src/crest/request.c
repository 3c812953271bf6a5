/* The strategy is the first word that starts with a dash. CREST has two words before it, and
 * ParaDySE four. */
#include "crest/request.h"

#include "cli/terminal.h"

#include <ctype.h>

#define USAGE "PROGRAM [INPUT LOG] BUDGET -STRATEGY [options]"

enum parameter { PARAMETER_NONE, PARAMETER_DEPTH, PARAMETER_WEIGHTS };

struct strategy_row {
    const char *flag;
    enum parameter parameter;
    enum strategy_kind strategy;
    bool is_stand_in; /* Ours is the nearest, and not the same. */
};

static const struct strategy_row strategy_rows[] = {
    {"-param", PARAMETER_WEIGHTS, STRATEGY_learned, false},
    {"-dfs", PARAMETER_DEPTH, STRATEGY_dfs, false},
    {"-cfg", PARAMETER_NONE, STRATEGY_cfds, false},
    {"-cgs", PARAMETER_NONE, STRATEGY_cgs, false},
    {"-generational", PARAMETER_NONE, STRATEGY_generational, false},
    {"-random", PARAMETER_NONE, STRATEGY_random_branch, false},
    {"-uniform_random", PARAMETER_DEPTH, STRATEGY_random_branch, true},
};

void run_crest_help(const struct help_style *style)
{
    style->title("run_crest", USAGE, "Generate tests, with the command line of CREST or ParaDySE");
    style->heading("Arguments");
    style->entry("PROGRAM", "the program and its arguments, as one word");
    style->entry("INPUT", "the first values of the marked variables, one number a line");
    style->entry("LOG", "the file for the coverage at each iteration (default: standard error)");
    style->entry("BUDGET", "a number of iterations, or a time with its unit, such as 60s");
    style->entry("options", "any of `pathsmith run`, such as --seed N");
    style->heading("Strategies, and their names in Pathsmith");
    for (const struct strategy_row *row = strategy_rows;
         row < strategy_rows + LENGTH(strategy_rows); row++) {
        char *term =
            memory_format("%s%s", row->flag, row->parameter == PARAMETER_WEIGHTS ? " FILE" : "");
        style->entry(term, strategy_name(row->strategy));
        free(term);
    }
    style->paragraph("The file `coverage` gets the numbers of the covered branches. Tests go in a "
                     "new folder, crest-out-N.");
    style->example("run_crest './grep aaaaaaaaaa /dev/null' grep.input log 4000 -param grep.w\n");
}

static void add_option(struct request *request, const char *name, const char *value)
{
    ARRAY_PUSH(request->options, name);
    ARRAY_PUSH(request->options, value);
}

static bool take_program(struct request *request, const char *text, struct error *err)
{
    const int failure = wordexp(text, &request->program, WRDE_NOCMD);
    if (failure)
        request->program = (wordexp_t){0};
    return request->program.we_wordc > 0 ||
           FAIL(err,
                "\"%s\" is not a program and its arguments; leave out redirections, pipes and "
                "commands in it, and close its quotes",
                text);
}

static bool take_budget(struct request *request, const char *text, struct error *err)
{
    uint64_t count;
    double seconds;
    const bool has_unit = *text && isalpha((uint8_t)text[strlen(text) - 1]);
    add_option(request, has_unit ? "--time" : "--executions", text);
    return (has_unit ? value_duration(text, &seconds, err)
                     : value_large_count(text, &count, err)) ||
           FAIL(err, "\"%s\" is no budget; give a number of iterations, or a time such as 60s",
                text);
}

/* Takes the strategy at *cursor and its parameter, and leaves the cursor after them. */
static bool take_strategy(struct request *request, const char *const **cursor, struct error *err)
{
    const char *flag = *(*cursor)++, *next = **cursor;
    const struct strategy_row *row = strategy_rows;
    while (strcmp(row->flag, flag) != 0)
        if (++row == strategy_rows + LENGTH(strategy_rows))
            return FAIL(err, "there is no strategy %s here; `run_crest --help` lists them", flag);
    add_option(request, "--strategy", strategy_name(row->strategy));
    if (row->is_stand_in)
        terminal_note("warning: Pathsmith has no %s, and runs the nearest, %s", flag,
                      strategy_name(row->strategy));
    if (row->parameter == PARAMETER_WEIGHTS) {
        if (!next)
            return FAIL(err, "%s needs a file of 40 weights; write %s FILE", flag, flag);
        add_option(request, "--heuristic", *(*cursor)++);
    } else if (row->parameter == PARAMETER_DEPTH && next && isdigit((uint8_t)*next)) {
        terminal_note("warning: %s has no limit on depth here, so %s is ignored", flag,
                      *(*cursor)++);
    }
    return true;
}

bool request_parse(struct request *request, const char *const *words, struct error *err)
{
    *request = (struct request){0};
    const char *const *cursor = words;
    while (*cursor && **cursor != '-')
        cursor++;
    if (!*cursor || (cursor - words != 2 && cursor - words != 4))
        return FAIL(err,
                    "write `run_crest " USAGE "`, with quotes round a PROGRAM that has arguments");
    if (cursor - words == 4) {
        request->input = words[1];
        request->log = words[2];
    }
    if (!take_program(request, words[0], err) || !take_budget(request, cursor[-1], err) ||
        !take_strategy(request, &cursor, err))
        return false;
    while (*cursor)
        ARRAY_PUSH(request->options, *cursor++);
    return true;
}

void request_free(struct request *request)
{
    ARRAY_FREE(request->options);
    wordfree(&request->program);
}
