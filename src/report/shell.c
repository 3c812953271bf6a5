#include "report/shell.h"

#include "report/memstream.h"

#include <ctype.h>
#include <string.h>

void shell_put_word(FILE *out, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+=.,:/@%";
    if (*word && !word[strspn(word, plain)]) {
        fputs(word, out);
        return;
    }
    fputc('\'', out);
    for (; *word; word++)
        if (*word == '\'')
            fputs("'\\''", out);
        else
            fputc(*word, out);
    fputc('\'', out);
}

char *shell_join(const char *const *words)
{
    struct memstream buffer;
    memstream_open(&buffer);
    for (const char *const *word = words; *word; word++) {
        fputs(word > words ? " " : "", buffer.out);
        shell_put_word(buffer.out, *word);
    }
    return memstream_take(&buffer);
}

void shell_show_word(FILE *out, const char *word)
{
    const char *control = word;
    while (*control && !iscntrl((unsigned char)*control))
        control++;
    if (!*control) {
        shell_put_word(out, word);
        return;
    }
    fputs("$'", out);
    for (; *word; word++)
        fprintf(out, iscntrl((unsigned char)*word) || strchr("'\\", *word) ? "\\x%02x" : "%c",
                (unsigned char)*word);
    fputc('\'', out);
}
