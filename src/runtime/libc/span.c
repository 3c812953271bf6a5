/* Spans of bytes that are, or are not, in a set; and the tokens that such spans make.
 *
 * Whether a byte is in the set is one lookup, however large the set is. */
#include "runtime/libc/text.h"

#include <string.h>

enum span { OF_MEMBERS, OF_OTHERS };

static struct term is_listed(struct term byte, const char *set, size_t count)
{
    struct term any = term_constant(1, false);
    for (size_t i = 0; i < count; i++)
        any = term_binary(OP_OR, any, term_binary(OP_EQ, text_byte(set, i), byte));
    return any;
}

static void test_member(uint32_t site, size_t index, struct term byte, struct term is_member,
                        enum span span)
{
    if (!text_decide(path_site(site, 1 + span), index, is_member) && span == OF_OTHERS)
        text_decide(site, index, term_with(OP_EQ, byte, 0));
}

/* Takes the branches of a span of `length` bytes, and of the byte that ended it. */
static void test_span(uint32_t site, const char *text, size_t length, const char *set,
                      enum span span)
{
    const size_t count = text_measure(path_site(site, 3), set, SIZE_MAX);
    checks_call(text, length + 1, READING);
    if (!text_is_concrete(set, count)) {
        for (size_t i = 0; i <= length; i++)
            test_member(site, i, text_byte(text, i), is_listed(text_byte(text, i), set, count),
                        span);
    } else if (!text_is_concrete(text, length + 1)) {
        struct byte_map members;
        text_map_members(&members, set);
        EACH_SYMBOLIC(i, text, length + 1) {
            const struct term byte = text_byte(text, i);
            test_member(site, i, byte, term_with(OP_NE, table_entry(&members.table, byte), 0),
                        span);
        }
    }
}

static bool is_in(const char *set, char byte)
{
    while (*set && *set != byte)
        set++;
    return *set;
}

/* Finds a span's length too, for the functions that do not tell it. */
static size_t take_span(uint32_t site, const char *text, const char *set, enum span span)
{
    size_t length = 0;
    while (text[length] && is_in(set, text[length]) == (span == OF_MEMBERS))
        length++;
    test_span(site, text, length, set, span);
    return length;
}

static size_t spanned(const struct call *call, const char *text, const char *set, enum span span,
                      size_t length)
{
    CONCRETISE_ADDRESS(*call, 0, text);
    CONCRETISE_ADDRESS(*call, 1, set);
    if (runtime.tracing)
        test_span(call->site, text, length, set, span);
    return length;
}

MODEL(size_t, strspn, (const char *text, const char *set))
{
    const struct call call = ENTER(strspn);
    return spanned(&call, text, set, OF_MEMBERS, strspn(text, set));
}

MODEL(size_t, strcspn, (const char *text, const char *set))
{
    const struct call call = ENTER(strcspn);
    return spanned(&call, text, set, OF_OTHERS, strcspn(text, set));
}

MODEL(char *, strpbrk, (const char *text, const char *set))
{
    const struct call call = ENTER(strpbrk);
    char *found = strpbrk(text, set);
    if (runtime.tracing)
        spanned(&call, text, set, OF_OTHERS,
                found ? (size_t)(found - text) : text_length(text, SIZE_MAX));
    return found;
}

/* A keyword may ask for a NUL inside the field, where the rest of the text would be lost. With NUL
 * and the first delimiter swapped in the field's shadows, it asks for that delimiter instead. The
 * field has neither now, so no value changes. */
static void offer_delimiter(const char *field, size_t length, uint8_t delimiter)
{
    if (text_is_concrete(field, length))
        return;
    struct byte_map swap;
    text_map_swap(&swap, 0, delimiter);
    EACH_SYMBOLIC(i, field, length)
        shadow_store((uintptr_t)field + i, table_entry(&swap.table, text_byte(field, i)));
}

/* These two run before the real function, which overwrites the delimiter. Each returns where the
 * text goes on. */
static const char *take_field(uint32_t site, const char *text, const char *delimiters)
{
    const size_t length = take_span(site, text, delimiters, OF_OTHERS);
    if (text_is_concrete(delimiters, 1))
        offer_delimiter(text, length, (uint8_t)delimiters[0]);
    if (!text[length])
        return text + length;
    shadow_clear((uintptr_t)text + length, 1);
    return text + length + 1;
}

static const char *take_token(uint32_t site, const char *text, const char *delimiters)
{
    return take_field(site, text + take_span(site, text, delimiters, OF_MEMBERS), delimiters);
}

MODEL(char *, strsep, (char **rest, const char *delimiters))
{
    const struct call call = ENTER(strsep);
    EXPECT_CONCRETE(rest);
    if (runtime.tracing && *rest)
        take_field(call.site, *rest, delimiters);
    return strsep(rest, delimiters);
}

MODEL(char *, strtok_r, (char *text, const char *delimiters, char **rest))
{
    const struct call call = ENTER(strtok_r);
    EXPECT_CONCRETE(rest);
    CONCRETISE_ADDRESS(call, 0, text);
    if (runtime.tracing)
        take_token(call.site, text ? text : *rest, delimiters);
    return strtok_r(text, delimiters, rest);
}

MODEL(char *, strtok, (char *text, const char *delimiters))
{
    static const char *rest; /* Follows the pointer that libc keeps to itself. */
    const struct call call = ENTER(strtok);
    CONCRETISE_ADDRESS(call, 0, text);
    if (runtime.tracing && (text || rest))
        rest = take_token(call.site, text ? text : rest, delimiters);
    char *token = strtok(text, delimiters);
    if (!token)
        rest = NULL;
    return token;
}
