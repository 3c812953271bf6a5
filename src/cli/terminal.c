/* Printing that a terminal cannot take for commands, and the one signal handler. */
#include "cli/terminal.h"

#include "base/process.h"

#include <ctype.h>
#include <signal.h>
#include <stdarg.h>
#include <unistd.h>

static volatile sig_atomic_t interrupted;

void terminal_put_safely(const char *text, FILE *stream)
{
    char *safe = memory_format("%s", text);
    for (char *c = safe; *c; c++)
        if (iscntrl((uint8_t)*c))
            *c = '?';
    fputs(safe, stream);
    free(safe);
}

void terminal_note(const char *format, ...)
{
    char line[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fputs("pathsmith: ", stderr);
    terminal_put_safely(line, stderr);
    fputc('\n', stderr);
}

void terminal_put_json(const json_t *json)
{
    json_dumpf(json, stdout, JSON_STYLE);
    putchar('\n');
}

bool terminal_is_capable(FILE *stream)
{
    const char *kind = getenv("TERM");
    return isatty(fileno(stream)) && !(kind && strcmp(kind, "dumb") == 0);
}

const char *terminal_colour(FILE *stream, enum colour colour)
{
    static const char *const sequences[] = {"\033[0m", "\033[32m", "\033[33m", "\033[31m"};
    return terminal_is_capable(stream) && !process_refuses_colour() ? sequences[colour] : "";
}

static void on_interrupt(int signal)
{
    (void)signal;
    interrupted = 1;
}

void terminal_catch_interrupts(void)
{
    const struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
    struct sigaction hangup;
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* Else: nohup. */
        sigaction(SIGHUP, &action, NULL);
}

bool terminal_interrupted(void)
{
    return interrupted;
}

void terminal_put_field(const char *before, const json_t *object, const char *key)
{
    if (json_text_at(object, key)) {
        fputs(before, stdout);
        terminal_put_safely(json_text_at(object, key), stdout);
    }
}
