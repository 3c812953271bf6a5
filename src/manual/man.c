#include "manual/man.h"

#include "crest/crestc.h"
#include "crest/request.h"

#include <ctype.h>
#include <stdio.h>

/* Prints text so that roff takes none of it for a request, and a reader can copy all of it. */
static void put_text(const char *text)
{
    for (const char *c = text; *c; c++) {
        const char *escape = *c == '-'    ? "\\-"
                             : *c == '\\' ? "\\e"
                             : *c == '\'' ? "\\(aq"
                             : *c == '`'  ? "\\(ga"
                                          : NULL;
        if (*c == '.' && (c == text || c[-1] == '\n'))
            fputs("\\&", stdout);
        if (escape)
            fputs(escape, stdout);
        else
            putchar(*c);
    }
}

static void put_between(const char *before, const char *text, const char *after)
{
    fputs(before, stdout);
    put_text(text);
    fputs(after, stdout);
}

static void put_in_capitals(const char *before, const char *text, const char *after)
{
    char *capitals = memory_format("%s", text);
    for (char *c = capitals; *c; c++)
        *c = (char)toupper((uint8_t)*c);
    put_between(before, capitals, after);
    free(capitals);
}

/* A summary starts with a capital, and the line of NAME does not. */
static void title(const char *command, const char *usage, const char *summary)
{
    char *name = memory_format("%s", command), *space = strchr(name, ' ');
    if (space)
        *space = '-';
    put_in_capitals(".TH ", name,
                    " 1 " MANUAL_DATE " \"Pathsmith " PATHSMITH_VERSION "\" \"Pathsmith Manual\"\n"
                    ".nh\n.ad l\n");
    put_between(".SH NAME\n", name, " \\- ");
    putchar(tolower((uint8_t)*summary));
    put_between("", summary + 1, "\n");
    put_between(".SH SYNOPSIS\n\\fB", command, "\\fR ");
    put_between("", usage, "\n");
    put_between(".SH DESCRIPTION\n", summary, ".\n");
    free(name);
}

static void heading(const char *text)
{
    put_in_capitals(".SH ", text, "\n");
}

static void paragraph(const char *text)
{
    put_between(".PP\n", text, "\n");
}

static void example(const char *lines)
{
    put_between(".PP\n.RS 2\n.EX\n", lines, ".EE\n.RE\n");
}

static void entry(const char *term, const char *text)
{
    put_between(".TP\n\\fB", term, "\\fR\n");
    put_between("", text, "\n");
}

static const struct help_style roff = {title, heading, paragraph, example, entry};

static void refer_to_overview(void)
{
    puts(".SH SEE ALSO\n.BR pathsmith (1)");
}

static void refer_to_all(void)
{
    puts(".SH SEE ALSO");
    for (enum verb verb = 0; verb < VERB_COUNT; verb++)
        printf(".BR pathsmith\\-%s (1),\n", options_verb_name(verb));
    puts(".BR pathsmith\\-cc (1),\n.BR crestc (1),\n.BR run_crest (1)");
    paragraph("The manual is in share/doc/pathsmith of the installation.");
}

void man_print_verb(enum verb verb)
{
    help_print(&roff, verb);
    (verb == VERB_COUNT ? refer_to_all : refer_to_overview)();
}

/* Its --help is clang's, which builds rely on. */
void man_print_compiler(void)
{
    title("pathsmith-cc", "[CLANG OPTIONS] FILE...", "Compile C so that Pathsmith can test it");
    paragraph("It takes the arguments of clang, and stands in for the compiler of any build. The "
              "result also runs by itself, as usual. Branches are the source's own, whatever -O "
              "the build passes.");
    example(
        "CC=pathsmith-cc ./configure && make\ncmake -B build -DCMAKE_C_COMPILER=pathsmith-cc\n");
    paragraph("It defines __PATHSMITH__, and finds pathsmith.h and crest.h, with which a program "
              "can mark variables as symbolic.");
    refer_to_overview();
}

void man_print_crestc(void)
{
    crestc_help(&roff);
    refer_to_overview();
}

void man_print_run_crest(void)
{
    run_crest_help(&roff);
    refer_to_overview();
}
