/* A recursive descent that writes a sample as it goes. An alternative that is not taken is written
 * too, and then dropped. */
#include "runtime/libc/pattern.h"

#include "runtime/kernel.h"

#include <ctype.h>
#include <regex.h>

enum { DEEPEST_GROUP = 32 };

struct parser {
    const char *at;
    int flags;
    uint32_t variant, depth;
    struct sample *sample;
    uint32_t *signatures; /* For each byte, a hash of the sets that have it; or NULL. */
};

static void add_byte(struct byte_bits *set, uint32_t byte)
{
    set->words[byte / 64] |= UINT64_C(1) << byte % 64;
}

static void add_class(struct byte_bits *set, uint16_t mask)
{
    for (uint32_t byte = 0; byte < BYTE_VALUES; byte++)
        if ((*__ctype_b_loc())[byte] & mask)
            add_byte(set, byte);
}

static bool skip(struct parser *parser, const char *word)
{
    size_t length = 0;
    while (word[length] && word[length] == parser->at[length])
        length++;
    parser->at += word[length] ? 0 : length;
    return !word[length];
}

/* In a basic expression, all but `*` have a backslash. */
static bool is_at_operator(const struct parser *parser, char symbol)
{
    return parser->flags & REG_EXTENDED ? *parser->at == symbol
                                        : *parser->at == '\\' && parser->at[1] == symbol;
}

static bool skip_operator(struct parser *parser, char symbol)
{
    const bool is_there = is_at_operator(parser, symbol);
    parser->at += !is_there ? 0 : parser->flags & REG_EXTENDED ? 1 : 2;
    return is_there;
}

static void append(struct sample *sample, const struct byte_bits *set)
{
    if (sample->length < LONGEST_SAMPLE)
        bytes_copy(&sample->sets[sample->length], set, sizeof *set);
    sample->length += sample->length <= LONGEST_SAMPLE;
}

static void take_set(struct parser *parser, struct byte_bits set, bool is_inverted)
{
    for (uint32_t upper = 'A'; parser->flags & REG_ICASE && upper <= 'Z'; upper++) {
        if (byte_bits_has(&set, upper) || byte_bits_has(&set, upper + 'a' - 'A')) {
            add_byte(&set, upper);
            add_byte(&set, upper + 'a' - 'A');
        }
    }
    for (uint32_t i = 0; is_inverted && i < BYTE_VALUES / 64; i++)
        set.words[i] = i < 2 ? ~set.words[i] : 0; /* Others may begin a longer character. */
    set.words[0] &= ~UINT64_C(1);
    for (uint32_t byte = 0; parser->signatures && byte < BYTE_VALUES; byte++)
        parser->signatures[byte] =
            parser->signatures[byte] * 0x9e3779b1 + byte_bits_has(&set, byte);
    append(parser->sample, &set);
}

static bool take_named_class(struct parser *parser, struct byte_bits *set)
{
    static const struct {
        const char *name;
        uint16_t mask;
    } classes[] = {
        {"[:alnum:]", _ISalnum}, {"[:alpha:]", _ISalpha}, {"[:blank:]", _ISblank},
        {"[:cntrl:]", _IScntrl}, {"[:digit:]", _ISdigit}, {"[:graph:]", _ISgraph},
        {"[:lower:]", _ISlower}, {"[:print:]", _ISprint}, {"[:punct:]", _ISpunct},
        {"[:space:]", _ISspace}, {"[:upper:]", _ISupper}, {"[:xdigit:]", _ISxdigit},
    };
    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++) {
        if (skip(parser, classes[i].name)) {
            add_class(set, classes[i].mask);
            return true;
        }
    }
    return false;
}

static void take_bracket(struct parser *parser)
{
    struct byte_bits set = {{0}};
    const bool is_inverted = skip(parser, "^");
    for (const char *first = parser->at;
         *parser->at && (parser->at == first || *parser->at != ']');) {
        if (take_named_class(parser, &set))
            continue;
        const uint8_t *at = (const uint8_t *)parser->at;
        const bool is_range = at[1] == '-' && at[2] && at[2] != ']';
        for (uint32_t byte = at[0]; byte <= at[is_range ? 2 : 0]; byte++)
            add_byte(&set, byte);
        parser->at += is_range ? 3 : 1;
    }
    skip(parser, "]");
    take_set(parser, set, is_inverted);
}

static void take_escape(struct parser *parser)
{
    struct byte_bits set = {{0}};
    const char letter = *parser->at++;
    if ((letter >= '1' && letter <= '9') || (letter | 0x20) == 'b' || letter == '<' ||
        letter == '>' || letter == '`' || letter == '\'')
        return;
    const bool is_word = (letter | 0x20) == 'w', is_class = is_word || (letter | 0x20) == 's';
    if (is_class)
        add_class(&set, is_word ? _ISalnum : _ISspace);
    if (is_word || !is_class)
        add_byte(&set, is_word ? '_' : (uint8_t)letter);
    take_set(parser, set, is_class && letter < 'a');
}

static void take_alternatives(struct parser *parser);

static void take_atom(struct parser *parser)
{
    struct byte_bits set = {{0}};
    if (parser->depth < DEEPEST_GROUP && skip_operator(parser, '(')) {
        parser->depth++;
        take_alternatives(parser);
        parser->depth--;
        skip_operator(parser, ')');
    } else if (skip(parser, "[")) {
        take_bracket(parser);
    } else if (skip(parser, ".")) {
        add_byte(&set, '\n');
        take_set(parser, set, true);
    } else if (skip(parser, "$")) {
        parser->sample->ends_text = true;
    } else if (parser->at[0] == '\\' && parser->at[1]) {
        parser->at++;
        take_escape(parser);
    } else if (!skip(parser, "^")) {
        add_byte(&set, (uint8_t)*parser->at++);
        take_set(parser, set, false);
    }
}

static uint32_t take_number(struct parser *parser, uint32_t otherwise)
{
    uint32_t number = 0;
    const char *start = parser->at;
    while (*parser->at >= '0' && *parser->at <= '9')
        number = 10 * number + (uint32_t)(*parser->at++ - '0');
    return parser->at > start ? number : otherwise;
}

/* False if none follows. The first sample takes the least, and each later one more. */
static bool take_count(struct parser *parser, uint32_t *count)
{
    uint32_t least = 0, most = UINT32_MAX;
    if (skip_operator(parser, '+')) {
        least = 1;
    } else if (skip_operator(parser, '?')) {
        most = 1;
    } else if (skip_operator(parser, '{')) {
        least = take_number(parser, 0);
        most = skip(parser, ",") ? take_number(parser, UINT32_MAX) : least;
        skip_operator(parser, '}');
    } else if (!skip(parser, "*")) {
        return false;
    }
    *count = MIN(least + parser->variant, most);
    return true;
}

static void take_piece(struct parser *parser)
{
    struct sample *sample = parser->sample;
    const uint32_t start = MIN(sample->length, LONGEST_SAMPLE);
    take_atom(parser);
    for (uint32_t count; take_count(parser, &count);) {
        const uint32_t length = MIN(sample->length, LONGEST_SAMPLE) - start;
        sample->length = count ? sample->length : start;
        for (uint32_t i = 0; count && i < MIN(count - 1, LONGEST_SAMPLE) * length; i++)
            append(sample, &sample->sets[start + i % length]);
    }
}

static void take_branch(struct parser *parser)
{
    while (*parser->at && !is_at_operator(parser, '|') &&
           !(parser->depth && is_at_operator(parser, ')')))
        take_piece(parser);
}

/* The n-th sample takes the n-th, or else the last. */
static void take_alternatives(struct parser *parser)
{
    struct sample *sample = parser->sample;
    const uint32_t start = sample->length;
    const bool ended_text = sample->ends_text;
    take_branch(parser);
    for (uint32_t number = 1; skip_operator(parser, '|'); number++) {
        const uint32_t length = sample->length;
        const bool ends_text = sample->ends_text, is_taken = number <= parser->variant;
        sample->length = is_taken ? start : length;
        sample->ends_text = ended_text;
        take_branch(parser);
        sample->length = is_taken ? sample->length : length;
        sample->ends_text = is_taken ? sample->ends_text : ends_text;
    }
}

void pattern_read(struct pattern *pattern, const char *text, int flags)
{
    uint32_t signatures[BYTE_VALUES];
    bytes_clear(signatures, sizeof signatures);
    signatures[0] = 1;
    for (uint32_t variant = 0; variant < PATTERN_SAMPLES; variant++) {
        struct sample *sample = &pattern->samples[variant];
        sample->length = sample->ends_text = 0;
        take_alternatives(
            &(struct parser){text, flags, variant, 0, sample, variant ? NULL : signatures});
    }
    for (uint32_t byte = 0; byte < BYTE_VALUES; byte++) {
        uint32_t first = 0;
        while (signatures[first] != signatures[byte])
            first++;
        pattern->classes[byte] = (uint8_t)first;
    }
}
