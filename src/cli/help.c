/* Composes the help from the tables of verbs, options, strategies, algorithms and features. */
#include "cli/help.h"

#include <stdio.h>

enum { HELP_COLUMN = 25, LINE_WIDTH = 80 };

const struct verb_help help_verbs[VERB_COUNT] = {
#define X(name, usage, help) {usage, help},
    VERBS(X)
#undef X
};

/* Goes on from `column`, and folds between words. Later lines start at `margin`. */
static void fold(const char *text, int column, int margin)
{
    while (*text) {
        const int length = (int)strcspn(text, " ");
        if (column + 1 + length > LINE_WIDTH)
            column = printf("\n%*s", margin, "") - 1;
        else if (column > 0)
            column += printf(" ");
        column += printf("%.*s", length, text);
        text += length + (text[length] == ' ');
    }
    putchar('\n');
}

static void plain_title(const char *command, const char *usage, const char *summary)
{
    printf("Usage: %s %s\n\n%s.\n", command, usage, summary);
}

static void plain_heading(const char *text)
{
    printf("\n%s:\n", text);
}

static void plain_paragraph(const char *text)
{
    putchar('\n');
    fold(text, 0, 0);
}

static void plain_example(const char *lines)
{
    putchar('\n');
    for (const char *end; (end = strchr(lines, '\n')); lines = end + 1)
        printf("  %.*s\n", (int)(end - lines), lines);
}

static void plain_entry(const char *term, const char *text)
{
    const bool lacks_letter = strncmp(term, "--", 2) == 0;
    const int indent = lacks_letter ? 6 : 2;
    fold(text, printf("%*s%-*s", indent, "", HELP_COLUMN - 1 - indent, term), HELP_COLUMN);
}

const struct help_style help_plain = {plain_title, plain_heading, plain_paragraph, plain_example,
                                      plain_entry};

static void print_option(const struct help_style *style, const struct option_row *row)
{
    const char letter[] = {'-', row->letter, ',', ' ', '\0'};
    char *term = memory_format("%s--%s%s%s", row->letter ? letter : "", row->name,
                               row->value ? " " : "", row->value ? row->value : "");
    char *text = row->initial ? memory_format("%s (default: %s)", row->help, row->initial)
                              : memory_format("%s", row->help);
    style->entry(term, text);
    free(text);
    free(term);
}

static void print_overview(const struct help_style *style)
{
    style->title("pathsmith", "VERB ...",
                 "Write tests for C programs, and learn how best to search each one");
    style->heading("Verbs");
    for (enum verb verb = 0; verb < VERB_COUNT; verb++)
        style->entry(options_verb_name(verb), help_verbs[verb].summary);
    style->paragraph(
        "Build the program with pathsmith-cc, and say which of its input is symbolic:");
    style->example("CC=pathsmith-cc ./configure && make\n"
                   "pathsmith run --file 64 -- ./program @@\n");
    style->paragraph("`pathsmith VERB --help` lists a verb's options.");
    style->heading("Environment");
    style->entry("NO_COLOR", "if it is set and not empty, nothing is printed in colour");
    style->heading("Exit status");
    style->entry("0", "done");
    style->entry("1", "done, with findings");
    style->entry("2", "error");
}

static void print_strategies(const struct help_style *style, enum verb verb)
{
    style->heading("Strategies, and what each negates");
#define X(identifier, name, help) style->entry(name, help);
    STRATEGIES(X)
#undef X
    style->paragraph(verb == VERB_run ? "The default is auto, or learned with --heuristic."
                                      : "The default is all but auto; or give a list with commas.");
    if (verb != VERB_run)
        return;
    style->heading("The stages of auto, and what each runs");
#define X(identifier, name, help) style->entry(name, help);
    STAGES(X)
#undef X
}

static void print_features(const struct help_style *style, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        char *term = memory_format("%2zu %s", i + 1, feature_infos[i].name);
        style->entry(term, feature_infos[i].help);
        free(term);
    }
}

static void print_learning(const struct help_style *style)
{
    style->heading("Algorithms");
#define X(name, help) style->entry(#name, help);
    ALGORITHMS(X)
#undef X
    style->heading("Static features, and when each is true of a branch");
    print_features(style, 0, STATIC_FEATURE_COUNT);
    style->heading("Dynamic features");
    print_features(style, STATIC_FEATURE_COUNT, FEATURE_COUNT);
}

static void print_formats(const struct help_style *style)
{
    style->heading("Formats");
#define X(name, is_folder, unit, help) style->entry(#name, help);
    EXPORT_FORMATS(X)
#undef X
    style->paragraph(
        "A folder must be new or empty. For a file, - is standard output. With `--` and "
        "a command, a suite expects what that build does.");
}

void help_print(const struct help_style *style, enum verb verb)
{
    if (verb == VERB_COUNT) {
        print_overview(style);
        return;
    }
    char *command = memory_format("pathsmith %s", options_verb_name(verb));
    style->title(command, help_verbs[verb].usage, help_verbs[verb].summary);
    free(command);
    style->heading("Options");
    for (size_t i = 0; i < option_row_count; i++)
        if (option_rows[i].verbs >> verb & 1)
            print_option(style, &option_rows[i]);
    if (strstr(help_verbs[verb].usage, "ARGS"))
        style->paragraph("In ARGS, @arg:N stands for a symbolic argument of up to N bytes.");
    if (verb == VERB_run || verb == VERB_compare)
        print_strategies(style, verb);
    if (verb == VERB_export)
        print_formats(style);
    if (verb == VERB_learn)
        print_learning(style);
}
