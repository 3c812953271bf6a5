#include "change/edits.h"

enum { MOST_TOKENS = 256, LONGEST_COMPARED = 1 << 10 };

/* The lexemes of some lines of one side. */
struct passage {
    const struct lexeme *first, *end;
};

static struct passage passage_of(const struct lexed *lexed, uint32_t line, uint32_t end)
{
    return (struct passage){lexed->lexemes.items + lexed->starts.items[line],
                            lexed->lexemes.items + lexed->starts.items[end]};
}

static bool read_alike(struct passage a, struct passage b)
{
    while (a.first < a.end && b.first < b.end && lexemes_equal(a.first, b.first)) {
        a.first++;
        b.first++;
    }
    return a.first == a.end && b.first == b.end;
}

/* Constants */

static bool has_lexeme(struct passage passage, const struct lexeme *sought)
{
    for (const struct lexeme *at = passage.first; at < passage.end; at++)
        if (lexemes_equal(at, sought))
            return true;
    return false;
}

/* As text, and as bytes in either order. */
static void add_number(struct dictionary *tokens, uint64_t value)
{
    char *text = memory_format("%llu", (unsigned long long)value);
    const size_t size = value >> 32 ? 8 : value >> 16 ? 4 : value >> 8 ? 2 : 1;
    const uint64_t swapped = __builtin_bswap64(value) >> (64 - 8 * size);
    dictionary_add(tokens, text, strlen(text));
    dictionary_add(tokens, &value, size);
    if (swapped != value)
        dictionary_add(tokens, &swapped, size);
    free(text);
}

/* Nothing else tells the search what an ordinary build of the old side compares its input with. */
static void add_constants(struct dictionary *tokens, struct passage own, struct passage other)
{
    other.end = MIN(other.end, other.first + LONGEST_COMPARED);
    for (const struct lexeme *at = own.first; at < own.end; at++) {
        if (at->kind == LEXEME_NAME || at->kind == LEXEME_MARK ||
            dictionary_count(tokens) >= MOST_TOKENS || has_lexeme(other, at))
            continue;
        if (at->kind == LEXEME_NUMBER && strtoull(at->text, NULL, 0) > UINT8_MAX)
            add_number(tokens, strtoull(at->text, NULL, 0));
        else if (at->kind == LEXEME_LITERAL && at->size > 2 && !memchr(at->text, '\\', at->size))
            dictionary_add(tokens, at->text + 1, at->size - 2);
    }
}

/* Edits */

static bool has_words(struct passage passage)
{
    for (const struct lexeme *at = passage.first; at < passage.end; at++)
        if (at->kind != LEXEME_MARK)
            return true;
    return false;
}

static bool add_removal(struct impact *impact, uint32_t file, struct passage old,
                        struct passage newer)
{
    const struct lexed *lexed = &impact->sheets->list.items[file].lexed;
    bool has_code = false, was_code = false;
    for (const struct lexeme *at = old.first; at < old.end; at++) {
        if (at->directive && at[-1].directive == at->directive && lexeme_is(at, " define undef "))
            has_code |= impact_add_macro(impact, file, at + 1);
        was_code |= !at->directive || at->body;
    }
    const bool was_in_macro =
        old.first->directive && old.first[-1].directive == old.first->directive;
    const uint32_t next = (uint32_t)(newer.first - lexed->lexemes.items);
    if (was_in_macro && newer.first[-1].directive)
        return impact_add_line(impact, (struct source_line){file, newer.first[-1].line}) ||
               has_code;
    return (was_code && impact_add_gap(impact, file, next)) || has_code;
}

/* Gives the lines that bear on no code. */
static uint32_t add_edit(struct impact *impact, uint32_t file, struct passage old,
                         struct passage newer)
{
    const struct lexed *lexed = &impact->sheets->list.items[file].lexed;
    uint32_t idle = 0;
    bool has_code = false;
    for (uint32_t line = newer.first->line; newer.first < newer.end && line <= newer.end[-1].line;
         line++) {
        const bool bears = impact_add_line(impact, (struct source_line){file, line});
        has_code |= bears;
        idle += !bears && has_words(passage_of(lexed, line, line + 1));
    }
    if (has_code || old.first == old.end)
        return idle;
    const struct lexeme *at = newer.first;
    const bool was_statement = at->body && !at->directive && !impact_is_left_out(impact, file, at);
    return (!idle || was_statement) && add_removal(impact, file, old, newer) ? 0 : MAX(idle, 1);
}

uint32_t edits_find(struct impact *impact, uint32_t file, const revision *before,
                    struct dictionary *tokens)
{
    const struct sheet *sheet = &impact->sheets->list.items[file];
    struct lexed lexed;
    lexer_read(&lexed, before);
    uint32_t idle = 0, old_start = 1, new_start = 1;
    for (uint32_t was = 1; was <= before->count + 1; was++) { /* Both end in one more line. */
        const uint32_t now =
            was <= before->count ? before->items[was - 1].now : (uint32_t)sheet->lines.count + 1;
        const struct passage line = passage_of(&lexed, was, was + 1);
        if (!now || line.first == line.end ||
            !read_alike(line, passage_of(&sheet->lexed, now, now + 1)))
            continue;
        const struct passage old = passage_of(&lexed, old_start, was),
                             newer = passage_of(&sheet->lexed, new_start, now);
        if (!read_alike(old, newer)) {
            idle += add_edit(impact, file, old, newer);
            add_constants(tokens, old, newer);
            add_constants(tokens, newer, old);
        }
        old_start = was + 1;
        new_start = now + 1;
    }
    lexed_free(&lexed);
    return idle;
}
