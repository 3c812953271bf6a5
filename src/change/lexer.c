/* The text has not been preprocessed, so its braces need not balance. One that closes in the first
 * column is taken to end whatever is open. */
#include "change/lexer.h"

#include <ctype.h>

struct lexer {
    struct lexed *lexed;
    struct lexeme next; /* All but its text and kind. */
    bool is_in_comment;
};

bool lexeme_is(const struct lexeme *lexeme, const char *words)
{
    for (const char *word = words + 1; *word; word += strcspn(word, " ") + 1)
        if (strcspn(word, " ") == lexeme->size && memcmp(word, lexeme->text, lexeme->size) == 0)
            return true;
    return false;
}

static bool is_of_name(char c)
{
    return isalnum((uint8_t)c) || c == '_';
}

static const char *end_of(const char *start, enum lexeme_kind kind)
{
    const char *end = start + 1;
    if (kind == LEXEME_LITERAL) {
        while (*end && *end != *start)
            end += end[0] == '\\' && end[1] ? 2 : 1;
        return end + (*end != 0);
    }
    while (kind != LEXEME_MARK && is_of_name(*end))
        end++;
    const bool is_pair = (*start == '-' && *end == '>') ||
                         (*end == '=' && strchr("<>=!+-*/%&|^", *start)) ||
                         (*end == *start && strchr("+-&|<>", *start));
    return end + (kind == LEXEME_MARK && is_pair);
}

static const struct lexeme *previous_code(const struct lexer *lexer, size_t back)
{
    const struct lexeme *first = lexer->lexed->lexemes.items;
    const struct lexeme *at = first + lexer->lexed->lexemes.count - 1;
    for (; at > first && (at->directive || back--); at--)
        continue;
    return at;
}

/* Those of `extern "C"` and of a namespace are as good as not there. An old-style function has the
 * declarations of its parameters before its body. */
static void open_brace(struct lexer *lexer)
{
    const struct lexeme *before = previous_code(lexer, 1);
    if (!lexer->next.depth && (before->kind == LEXEME_LITERAL || lexeme_is(before, " namespace ") ||
                               lexeme_is(previous_code(lexer, 2), " namespace ")))
        return;
    if (!lexer->next.body && lexeme_is(before, " ) ; const "))
        lexer->next.body = (uint32_t)lexer->lexed->lexemes.count - 1;
    lexer->next.depth++;
}

static void close_brace(struct lexer *lexer, bool is_in_first_column)
{
    struct lexeme *next = &lexer->next;
    next->depth = is_in_first_column || !next->depth ? 0 : next->depth - 1;
    if (next->depth <= lexer->lexed->lexemes.items[next->body].depth)
        next->body = 0;
}

static const char *read_lexeme(struct lexer *lexer, const char *line, const char *at)
{
    struct lexed *lexed = lexer->lexed;
    struct lexeme *next = &lexer->next;
    next->kind = isdigit((uint8_t)*at)       ? LEXEME_NUMBER
                 : is_of_name(*at)           ? LEXEME_NAME
                 : *at == '"' || *at == '\'' ? LEXEME_LITERAL
                                             : LEXEME_MARK;
    next->text = at;
    next->size = (uint32_t)(end_of(at, next->kind) - at);
    if (*at == '#' && !next->directive)
        next->directive = (uint32_t)lexed->lexemes.count;
    ARRAY_PUSH(lexed->lexemes, *next);
    if (*at == '{' && !next->directive)
        open_brace(lexer);
    else if (*at == '}' && !next->directive)
        close_brace(lexer, at == line);
    return at + next->size;
}

static void read_line(struct lexer *lexer, const char *line)
{
    bool goes_on = false;
    for (const char *at = line; *at && (lexer->is_in_comment || strncmp(at, "//", 2) != 0);) {
        if (strncmp(at, lexer->is_in_comment ? "*/" : "/*", 2) == 0) {
            lexer->is_in_comment = !lexer->is_in_comment;
            at += 2;
        } else if (lexer->is_in_comment || isspace((uint8_t)*at) || (uint8_t)*at >= 0x80 ||
                   *at == '\\') {
            goes_on |= *at++ == '\\';
        } else {
            at = read_lexeme(lexer, line, at);
            goes_on = false;
        }
    }
    if (!goes_on && !lexer->is_in_comment)
        lexer->next.directive = 0;
}

void lexer_read(struct lexed *lexed, const revision *lines)
{
    struct lexeme end = {";", 1, LEXEME_MARK, .line = 0};
    struct lexer lexer = {lexed, .is_in_comment = false};
    *lexed = (struct lexed){0};
    ARRAY_PUSH(lexed->starts, 0);
    ARRAY_PUSH(lexed->lexemes, end);
    ARRAY_EACH(line, *lines) {
        lexer.next.line++;
        ARRAY_PUSH(lexed->starts, (uint32_t)lexed->lexemes.count);
        read_line(&lexer, line->text);
    }
    end.line = lexer.next.line + 1;
    ARRAY_PUSH(lexed->starts, (uint32_t)lexed->lexemes.count);
    ARRAY_PUSH(lexed->lexemes, end);
    ARRAY_PUSH(lexed->starts, (uint32_t)lexed->lexemes.count);
}

void lexed_free(struct lexed *lexed)
{
    ARRAY_FREE(lexed->lexemes);
    ARRAY_FREE(lexed->starts);
}
