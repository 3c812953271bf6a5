#include "compiler/switches.h"

#include "base/hash.h"

#include <ctype.h>

/* A switch whose body has yet to end. */
struct open_switch {
    uint64_t file;
    uint32_t line, depth; /* That of the braces around it. */
    size_t first;         /* Among the pending labels. */
};

struct scanner {
    struct switches *switches;
    uint64_t file; /* The hash of its name, without the folder. */
    uint32_t line, depth;
    ARRAY(struct open_switch) open;
    label_array pending;
};

static uint64_t hash_name(const char *path, size_t length)
{
    const char *slash = memrchr(path, '/', length), *name = slash ? slash + 1 : path;
    return hash_bytes(name, length - (size_t)(name - path));
}

static uint64_t key_of(uint64_t file, uint32_t line, size_t count)
{
    return hash_combine(hash_combine(file, line), count);
}

static bool is_in_word(char c)
{
    return isalnum((uint8_t)c) || c == '_' || c == '$' || c & 0x80;
}

/* Past one word, literal or other character. */
static const char *skip_token(const char *at)
{
    const char first = *at++;
    if (first == '"' || first == '\'') {
        while (*at && *at != first && *at != '\n')
            at += 1 + (at[0] == '\\' && at[1]);
        return at + (*at == first);
    }
    while (is_in_word(first) && is_in_word(*at))
        at++;
    return at;
}

uint32_t switches_label_length(const char *text)
{
    const char *end = text;
    while (*end && *end != '\n' && (*end != ':' || end[1] == ':'))
        end = *end == ':' ? end + 2 : skip_token(end);
    while (end > text && isspace((uint8_t)end[-1]))
        end--;
    return (uint32_t)(end - text);
}

static bool are_alike(const struct case_label *a, const struct case_label *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (a[i].length != b[i].length || memcmp(a[i].text, b[i].text, a[i].length) != 0)
            return false;
    return true;
}

static void close_switch(struct scanner *scanner)
{
    struct switches *switches = scanner->switches;
    const struct open_switch closed = scanner->open.items[--scanner->open.count];
    const size_t count = scanner->pending.count - closed.first, first = switches->labels.count;
    const uint64_t key = key_of(closed.file, closed.line, count);
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(switches->labels, scanner->pending.items[closed.first + i]);
    scanner->pending.count = closed.first;
    uint64_t *known = map_find(&switches->firsts, key);
    if (!known)
        *map_insert(&switches->firsts, key) = first + 1;
    else if (*known && count &&
             !are_alike(&switches->labels.items[*known - 1], &switches->labels.items[first], count))
        *known = 0;
}

/* A line marker or a pragma. It gives the end of the line. */
static const char *take_directive(struct scanner *scanner, const char *at)
{
    char *name;
    const uint32_t line = (uint32_t)strtoul(at + 1, &name, 10);
    if (name > at + 1 && name[0] == ' ' && name[1] == '"') {
        scanner->line = line - 1;
        scanner->file = hash_name(name + 2, strcspn(name + 2, "\"\n"));
    }
    return strchrnul(at, '\n');
}

/* A number, or a plain character. It moves `*at` past that and the blanks after it. */
static long take_bound(char **at)
{
    const bool is_character = (*at)[0] == '\'' && (*at)[1] && (*at)[2] == '\'';
    const long bound = is_character ? (*at)[1] : strtol(*at, at, 0);
    *at += is_character ? strlen("'c'") : 0;
    *at += strspn(*at, " \t");
    return bound;
}

/* Each value of a range is a case with no name. clang tests a wide one outside the switch. */
static void take_label(struct scanner *scanner, const char *text, uint32_t line)
{
    enum { WIDEST_RANGE = 64 };
    char *at = (char *)text;
    const long low = take_bound(&at);
    if (strncmp(at, "...", strlen("...")) != 0) {
        ARRAY_PUSH(scanner->pending,
                   (struct case_label){text, switches_label_length(text), line, 0});
        return;
    }
    at += strspn(at, ". \t");
    const unsigned long width = (unsigned long)take_bound(&at) - (unsigned long)low + 1;
    for (unsigned long i = 0; i < width && width <= WIDEST_RANGE; i++)
        ARRAY_PUSH(scanner->pending,
                   (struct case_label){text, 0, line, (uint32_t)low + (uint32_t)i});
}

static bool is_word(const char *at, const char *end, const char *word)
{
    return (size_t)(end - at) == strlen(word) && memcmp(at, word, strlen(word)) == 0;
}

static const char *take_token(struct scanner *scanner, const char *at)
{
    const char *end = skip_token(at);
    const struct open_switch *inner =
        scanner->open.count ? &scanner->open.items[scanner->open.count - 1] : NULL;
    scanner->line += *at == '\n';
    scanner->depth += (uint32_t)((*at == '{') - (*at == '}'));
    if (inner && *at == '}' && scanner->depth <= inner->depth) {
        close_switch(scanner);
    } else if (is_word(at, end, "switch")) {
        ARRAY_PUSH(scanner->open, (struct open_switch){scanner->file, scanner->line, scanner->depth,
                                                       scanner->pending.count});
    } else if (inner && is_word(at, end, "case")) {
        take_label(scanner, end + strspn(end, " \t"),
                   scanner->file == inner->file ? scanner->line : 0);
    }
    return end;
}

void switches_read(struct switches *switches, const byte_array *text)
{
    struct scanner scanner = {switches, .line = 1};
    *switches = (struct switches){0};
    for (const char *at = text->count ? (const char *)text->items : ""; *at;)
        at = *at == '#' ? take_directive(&scanner, at) : take_token(&scanner, at);
    ARRAY_FREE(scanner.open);
    ARRAY_FREE(scanner.pending);
}

void switches_free(struct switches *switches)
{
    ARRAY_FREE(switches->labels);
    map_free(&switches->firsts);
}

const struct case_label *switches_find(struct switches *switches, const char *file, uint32_t line,
                                       uint32_t count)
{
    const uint64_t *first =
        map_find(&switches->firsts, key_of(hash_name(file, strlen(file)), line, count));
    return first && *first ? &switches->labels.items[*first - 1] : NULL;
}

const struct case_label *switches_match(const struct case_label *labels, uint32_t count,
                                        uint32_t value, uint32_t *next)
{
    for (uint32_t i = 0; i < count; i++)
        if (!labels[i].length && labels[i].value == value)
            return &labels[i];
    while (*next < count && !labels[*next].length)
        ++*next;
    return *next < count ? &labels[(*next)++] : NULL;
}
