/* getopt and its kin. Before the real call, the word that it is about to parse is tested against
 * each option in turn. Every option has a hidden branch of its own, and a long name is one
 * condition, so the search finds each in one step. optarg points into argv, and so is symbolic as
 * it is. */
#include "runtime/libc/text.h"

#include <getopt.h>
#include <stdlib.h>

enum test {
    IS_OFFERED,
    IS_DASHED,
    IS_LONE_DASH,
    IS_LONG,
    IS_TERMINATOR,
    IS_LAST,
    IS_NAME_END,
    IS_INITIAL,
    IS_OPTION
};
enum { TOLD_WORDS = 3 }; /* Later words share their branches. */
enum { PICKING_BYTES = 8 };

struct parser {
    uint32_t site;
    int count;
    char *const *words;
    const char *letters;
    const struct option *names; /* NULL for getopt. */
    bool is_long_only;
};

/* Follows libc's place in a word like -abc, which it keeps to itself. */
static struct {
    const char *word; /* NULL between words. */
    const char *next;
} cluster;

static bool decide(const struct parser *parser, enum test test, struct term condition)
{
    return path_decide(path_site(parser->site, test), condition);
}

/* `option` is a letter, or above 255 for a long name. Each has two tests. */
static bool decide_for(const struct parser *parser, size_t option, size_t test,
                       struct term condition)
{
    return path_decide(path_site(parser->site, (uint32_t)(IS_OPTION + 2 * option + test)),
                       condition);
}

static struct term ends_name(struct term byte)
{
    return term_binary(OP_OR, term_with(OP_EQ, byte, 0), term_with(OP_EQ, byte, '='));
}

/* Whether `text` is `name`, up to a NUL, an equals sign or `separator`. This looks past a symbolic
 * NUL, which another input may not have. */
static struct term spells(const char *text, const char *name, char separator)
{
    struct term all = term_constant(1, true);
    for (; *name; name++, text++) {
        all = term_binary(OP_AND, all, text_is(text, 0, *name));
        if ((!all.expr && !all.value) || !text_can_read_on(text + 1))
            return term_constant(1, false);
    }
    return term_binary(
        OP_AND, all, term_binary(OP_OR, ends_name(shadow_byte(text)), text_is(text, 0, separator)));
}

/* False if `text` is no option's full name. */
static bool parse_name(const struct parser *parser, const char *text)
{
    for (size_t i = 0; parser->names[i].name; i++) {
        const char *name = parser->names[i].name;
        if (decide_for(parser, BYTE_VALUES + i, 0, spells(text, name, 0))) {
            decide_for(parser, BYTE_VALUES + i, 1, text_is(text, text_length(name, SIZE_MAX), '='));
            return true;
        }
    }
    return false;
}

/* What is not a full name may be an abbreviation, which the search leaves as it is. */
static void keep_name(const struct parser *parser, const char *text)
{
    size_t length = 0;
    while (!decide(parser, IS_NAME_END, ends_name(text_byte(text, length))))
        length++;
    text_prefer(text, length + 1);
}

static struct term begins_name(const struct parser *parser, const char *text)
{
    struct term any = term_constant(1, false);
    for (const struct option *option = parser->names; option->name; option++)
        any = term_binary(OP_OR, any, text_is(text, 0, *option->name));
    return any;
}

static void parse_letter(const struct parser *parser, const char *word, const char *text)
{
    const char *letter = parser->letters + (*parser->letters == '+' || *parser->letters == '-');
    while (*letter &&
           (*letter == ':' || !decide_for(parser, (uint8_t)*letter, 0, text_is(text, 0, *letter))))
        letter++;
    if (!*letter) /* libc is about to put it there. */
        shadow_store((uintptr_t)&optopt, term_resize(shadow_byte(text), 32, true));
    const bool takes_argument = *letter && letter[1] == ':';
    const struct term is_last = text_is(text, 1, 0);
    const bool ends = takes_argument ? decide_for(parser, (uint8_t)*letter, 1, is_last)
                                     : decide(parser, IS_LAST, is_last);
    cluster.word = ends || takes_argument ? NULL : word;
    cluster.next = text + 1;
}

/* `word` has a dash, and more. */
static void parse_word(const struct parser *parser, const char *word)
{
    const bool has_two_dashes = decide(parser, IS_LONG, text_is(word, 1, '-'));
    if (has_two_dashes && decide(parser, IS_TERMINATOR, text_is(word, 2, 0)))
        return;
    if (has_two_dashes && parser->names) {
        if (!parse_name(parser, word + 2))
            keep_name(parser, word + 2);
    } else if (!parser->is_long_only || !parse_name(parser, word + 1)) {
        parse_letter(parser, word, word + 1);
        if (parser->is_long_only && decide(parser, IS_INITIAL, begins_name(parser, word + 1)))
            keep_name(parser, word + 1);
    }
}

/* Whether `word` is option `index`. The letters come first, and then the names. */
static struct term is_option(const struct parser *parser, const char *word, size_t index,
                             size_t letter_count)
{
    const struct term no = term_constant(1, false), is_dashed = text_is(word, 0, '-');
    if (!*word)
        return no;
    if (index < letter_count) {
        const char letter = parser->letters[index];
        return letter == ':' || letter == '+' || letter == '-'
                   ? no
                   : term_binary(OP_AND, is_dashed, text_is(word, 1, letter));
    }
    if (!parser->names || !text_can_read_on(word + 2))
        return no;
    return term_binary(OP_AND, term_binary(OP_AND, is_dashed, text_is(word, 1, '-')),
                       spells(word + 2, parser->names[index - letter_count].name, 0));
}

/* The way from an operand to an option leads through errors, which a search does not keep. So one
 * branch offers a whole option: the one that the word is, or else one that its bytes pick. To offer
 * them all would cost every operand a node for each letter of each name. */
static void offer_option(const struct parser *parser, const char *word)
{
    const size_t letter_count = text_length(parser->letters, SIZE_MAX);
    size_t count = letter_count, pick = 0;
    while (parser->names && parser->names[count - letter_count].name)
        count++;
    /* Two runs on one path may pick differently, which a check for completeness cannot have. */
    if (!count || text_is_concrete(word, 1) || notices_all_followed())
        return;
    for (size_t i = 0; word[i] && i < PICKING_BYTES; i++)
        pick = pick * 31 + (uint8_t)word[i];
    for (size_t i = word[0] == '-' ? 0 : count; i < count; i++)
        if ((word[1] == '-' || i < letter_count) && is_option(parser, word, i, letter_count).value)
            pick = i;
    while (pick % count < letter_count && parser->letters[pick % count] == ':' && pick % count)
        pick--;
    text_offer(path_site(parser->site, IS_OFFERED),
               is_option(parser, word, pick % count, letter_count));
}

static void expect_concrete_tables(const struct parser *parser)
{
    EXPECT_CONCRETE(&optind);
    model_expect_concrete(parser->words, (size_t)MAX(parser->count, 0) * sizeof *parser->words);
    model_expect_concrete(parser->letters, text_length(parser->letters, SIZE_MAX) + 1);
    for (const struct option *option = parser->names; option && option->name; option++)
        EXPECT_CONCRETE(option);
}

/* Unless the letters ask for order, libc looks past operands for the next option. */
static void parse_next(struct parser parser)
{
    const uint32_t site = parser.site;
    if (notices_all_followed())
        expect_concrete_tables(&parser);
    const bool is_in_order = *parser.letters == '+' || *parser.letters == '-';
    const bool goes_on =
        optind > 0 && optind < parser.count && parser.words[optind] == cluster.word;
    cluster.word = NULL;
    for (int i = MAX(optind, 1); i < parser.count; i++) {
        const char *word = parser.words[i];
        parser.site = path_site(site, (uint32_t)MIN(i, TOLD_WORDS));
        if (goes_on) {
            parse_letter(&parser, word, cluster.next);
            return;
        }
        offer_option(&parser, word);
        if (decide(&parser, IS_DASHED, text_is(word, 0, '-')) &&
            !decide(&parser, IS_LONE_DASH, text_is(word, 1, 0))) {
            parse_word(&parser, word);
            return;
        }
        if (is_in_order)
            return;
    }
}

int __posix_getopt(int count, char *const *words, const char *letters);

#define SHORT_OPTIONS(name)                                                             \
    MODEL(int, name, (int count, char *const *words, const char *letters))              \
    {                                                                                   \
        const struct call call = ENTER(name);                                           \
        if (runtime.tracing)                                                            \
            parse_next((struct parser){call.site, count, words, letters, NULL, false}); \
        return name(count, words, letters);                                             \
    }

#define LONG_OPTIONS(name, is_long_only)                                                   \
    MODEL(int, name,                                                                       \
          (int count, char *const *words, const char *letters, const struct option *names, \
           int *index))                                                                    \
    {                                                                                      \
        const struct call call = ENTER(name);                                              \
        if (runtime.tracing)                                                               \
            parse_next((struct parser){call.site, count, words, letters, names,            \
                                       (is_long_only) && names});                          \
        return name(count, words, letters, names, index);                                  \
    }

SHORT_OPTIONS(getopt)
SHORT_OPTIONS(__posix_getopt)
LONG_OPTIONS(getopt_long, false)
LONG_OPTIONS(getopt_long_only, true)

/* The real function writes a NUL over the comma, which its branch has settled. */
static void parse_suboption(uint32_t site, const char *text, char *const *names)
{
    for (uint32_t i = 0; names[i]; i++)
        if (path_decide(path_site(site, IS_OPTION + i), spells(text, names[i], ',')))
            break;
    bool has_value = false;
    for (size_t i = 0; !text_decide(site, i, text_is(text, i, 0)) &&
                       !text_decide(path_site(site, IS_LAST), i, text_is(text, i, ','));
         i++)
        has_value =
            has_value || text_decide(path_site(site, IS_NAME_END), i, text_is(text, i, '='));
}

MODEL(int, getsubopt, (char **rest, char *const *names, char **value))
{
    const struct call call = ENTER(getsubopt);
    EXPECT_CONCRETE(rest);
    if (runtime.tracing)
        parse_suboption(call.site, *rest, names);
    return getsubopt(rest, names, value);
}
