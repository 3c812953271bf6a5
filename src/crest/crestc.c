/* crestc FILE.c builds FILE, beside it. */
#include "crest/crestc.h"

#include "base/process.h"

void crestc_help(const struct help_style *style)
{
    style->title("crestc", "FILE.c [COMPILER OPTIONS]",
                 "Build a program that was written for CREST");
    style->paragraph("The program is FILE, beside its source. It is built with pathsmith-cc, which "
                     "here accepts old C without a warning, and with the maths library.");
    style->example("crestc replace.c\nrun_crest ./replace 4000 -cfg\n");
}

enum status crestc(const char *const *words, struct error *err)
{
    const char *source = words[0], *suffix = source ? strrchr(source, '.') : NULL;
    if (!suffix || suffix == source || strcmp(suffix, ".c") != 0) {
        error_set(err, "crestc needs a C file first; write `crestc FILE.c`");
        return STATUS_ERROR;
    }
    char *compiler = process_installed("bin/pathsmith-cc");
    char *program = memory_format("%.*s", (int)(suffix - source), source);
    /* Newer clangs refuse what was usual in CREST's day, unless its warning is off. */
    const char *const start[] = {compiler, "-Wno-everything", "-fcommon", "-o", program};
    word_list command = {0};
    ARRAY_ASSIGN(command, start, LENGTH(start));
    while (*words)
        ARRAY_PUSH(command, *words++);
    ARRAY_PUSH(command, "-lm");
    ARRAY_PUSH(command, NULL);
    const int status = process_run(command.items, NULL);
    if (status == PROCESS_CANNOT_RUN)
        error_set(err, "cannot run %s; install Pathsmith again", compiler);
    ARRAY_FREE(command);
    free(program);
    free(compiler);
    return status == 0 ? STATUS_DONE : STATUS_ERROR;
}
