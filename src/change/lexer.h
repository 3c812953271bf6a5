/* A file of C as tokens, with just enough of its structure to tell what a line is part of. */
#pragma once

#include "change/revision.h"
#include "program/graph.h"

enum lexeme_kind { LEXEME_NAME, LEXEME_NUMBER, LEXEME_LITERAL, LEXEME_MARK };

/* Other lexemes are named by their indices, and 0 is none. */
struct lexeme {
    const char *text;
    uint32_t size;
    enum lexeme_kind kind;
    uint32_t line;
    uint32_t directive; /* The # of the one that it is in. */
    uint32_t body;      /* The { of the function that it is in. */
    uint32_t depth;     /* How many braces are open before it. */
};

struct lexed {
    ARRAY(struct lexeme) lexemes; /* The first and the last are semicolons that were not there. */
    index_array starts;           /* Line n has those from starts[n] up to starts[n + 1]. */
};

/* The lexemes point into the lines' text. */
void lexer_read(struct lexed *lexed, const revision *lines);
void lexed_free(struct lexed *lexed);

static inline bool lexemes_equal(const struct lexeme *a, const struct lexeme *b)
{
    return a->size == b->size && memcmp(a->text, b->text, a->size) == 0;
}

/* True if it is one of the `words`, each of which has a space on either side. */
bool lexeme_is(const struct lexeme *lexeme, const char *words);
