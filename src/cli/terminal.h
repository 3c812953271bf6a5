/* Printing for people, and hearing their Ctrl-C. */
#pragma once

#include "base/label.h"
#include "store/json.h"

#include <stdio.h>

/* One line on standard error, after the tool's name. */
__attribute__((format(printf, 1, 2))) void terminal_note(const char *format, ...);
/* Prints text that the program under test may have chosen, with its control characters as '?'. */
void terminal_put_safely(const char *text, FILE *stream);
void terminal_put_json(const json_t *json);

enum colour { COLOUR_PLAIN, COLOUR_GREEN, COLOUR_YELLOW, COLOUR_RED };

/* True if `stream` is a terminal that understands escape sequences. */
bool terminal_is_capable(FILE *stream);
/* What switches `stream` to a colour; "" if it has none, or if the user has set NO_COLOR. */
const char *terminal_colour(FILE *stream, enum colour colour);

/* From now on Ctrl-C, SIGTERM and SIGHUP only make terminal_interrupted true. */
void terminal_catch_interrupts(void);
bool terminal_interrupted(void);
/* Prints `before` and the text at `key` safely, or nothing if there is no such text. */
void terminal_put_field(const char *before, const json_t *object, const char *key);
