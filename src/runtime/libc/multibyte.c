/* Conversions between multibyte and wide characters.
 *
 * ASCII is the same in every locale, and UTF-8 is spelled out: branches settle a character's
 * length, and its value is the bits of its bytes. Any other character goes on concretely. */
#include "runtime/libc/reading.h"
#include "runtime/libc/text.h"

#include <errno.h>
#include <langinfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <uchar.h>
#include <wchar.h>

enum { MAX_LENGTH = 4, TAIL_BITS = 6 };
enum { FREE_CHARACTERS = 64 }; /* How many of a string may change their form in one query. */
enum { MAX_OFFERS = 12 };
enum test { IS_ASCII, IS_NUL, IS_THERE, IS_TAIL, IS_VALID, IS_OFFERED, HAS_LENGTH };

/* By length. */
static const struct form {
    uint8_t first_lead, last_lead;
    uint32_t least, most; /* Of its characters. */
} forms[MAX_LENGTH + 1] = {
    [2] = {0xc2, 0xdf, 0x80, 0x7ff},
    [3] = {0xe0, 0xef, 0x800, 0xffff},
    [4] = {0xf0, 0xf7, 0x10000, 0x1fffff},
};

/* The bytes of one character, as far as they have been seen. */
struct sequence {
    struct term bytes[MAX_LENGTH];
    uint32_t count;
    uint32_t length; /* Of the whole; 0 if it is not valid, or not known. */
};

/* What a call that returned -2 has left in `state`. */
static _Thread_local struct {
    const mbstate_t *state;
    struct sequence sequence;
} pending;

static bool is_utf8(void)
{
    const char *codeset = nl_langinfo(CODESET);
    return codeset[0] == 'U' && codeset[1] == 'T' && codeset[2] == 'F';
}

static struct term is_surrogate(struct term character)
{
    return model_within(character, 0xd800, 0xdfff);
}

static uint32_t length_by_lead(uint32_t site, struct term lead)
{
    if (path_decide(path_site(site, IS_ASCII), term_with(OP_ULT, lead, 0x80))) {
        path_decide(path_site(site, IS_NUL), term_with(OP_EQ, lead, 0));
        return 1;
    }
    for (uint32_t length = 2; length <= MAX_LENGTH && is_utf8(); length++)
        if (path_decide(path_site(site, HAS_LENGTH + length),
                        model_within(lead, forms[length].first_lead, forms[length].last_lead)))
            return length;
    path_prefer(lead);
    return 0;
}

/* Takes bytes until the sequence is whole or has failed. Memory has `size` of them. */
static void gather(uint32_t site, struct sequence *sequence, struct cursor cursor, struct term size)
{
    for (; !sequence->count || sequence->count < sequence->length; cursor.position++) {
        if (cursor.source
                ? !reading_reaches(path_site(site, IS_THERE), &cursor, 1)
                : !path_decide(path_site(site, IS_THERE),
                               term_binary(OP_ULT, term_constant(64, cursor.position), size)))
            return;
        const struct term byte = reading_byte(&cursor);
        if (!sequence->count)
            sequence->length = length_by_lead(site, byte);
        else if (!text_decide(path_site(site, IS_TAIL),
                              sequence->length * MAX_LENGTH + sequence->count,
                              model_within(byte, 0x80, 0xbf)))
            sequence->length = 0;
        sequence->bytes[sequence->count++] = byte;
    }
}

static struct term value_of(const struct term *bytes, uint32_t length)
{
    struct term bits = term_extract(bytes[0], 0, length == 1 ? 8 : 7 - length);
    for (uint32_t i = 1; i < length; i++)
        bits = term_binary(OP_CONCAT, bits, term_extract(bytes[i], 0, TAIL_BITS));
    return term_resize(bits, 32, false);
}

static struct term is_invalid(struct term character, uint32_t length)
{
    return term_binary(OP_OR, term_with(OP_ULT, character, forms[length].least),
                       is_surrogate(character));
}

/* False if the sequence is not whole and valid. */
static bool decode(uint32_t site, const struct sequence *sequence, struct term *character)
{
    const uint32_t length = sequence->length;
    if (!length || sequence->count < length)
        return false;
    *character = value_of(sequence->bytes, length);
    return length < 3 || !path_decide(path_site(site, IS_VALID), is_invalid(*character, length));
}

/* Whether the highest bits of a byte are `ones` ones and a zero. */
static struct term has_mark(struct term byte, uint32_t ones)
{
    return term_with(OP_EQ, term_with(OP_LSHR, byte, 7 - ones), (2u << ones) - 2);
}

/* Whether `text` begins with a character of `length` bytes, which it gives. They must be there. */
static struct term has_form(const char *text, uint32_t length, struct term *character)
{
    struct term bytes[MAX_LENGTH] = {shadow_byte(text)}, fits = has_mark(bytes[0], length);
    for (uint32_t i = 1; i < length; i++) {
        bytes[i] = text_byte(text, i);
        fits = term_binary(OP_AND, fits, has_mark(bytes[i], 1));
    }
    *character = value_of(bytes, length);
    return term_binary(OP_AND, fits, term_with(OP_XOR, is_invalid(*character, length), 1));
}

static uint32_t readable_count(const char *text, size_t size)
{
    uint32_t count = size > 0;
    while (count < MIN(size, MAX_LENGTH) && text_can_read_on(text + count))
        count++;
    return count;
}

/* The character of UTF-8 at `text`, whatever its length. With this for its value, a query that
 * leaves out the branches on its form can choose another. */
static struct term in_any_form(const char *text)
{
    const struct term lead = shadow_byte(text);
    struct term any = term_select(has_mark(lead, 0), value_of(&lead, 1), term_constant(32, WEOF));
    for (uint32_t length = 2; length <= readable_count(text, MAX_LENGTH); length++) {
        struct term character;
        const struct term fits = has_form(text, length, &character);
        any = term_select(fits, character, any);
    }
    return any;
}

/* The way to a longer character leads through invalid ones, which a search does not keep. So a
 * branch offers a whole one of each length. That takes many nodes, and is done only at first. */
static void offer_characters(uint32_t site, const char *text, size_t size)
{
    static uint32_t offers;
    if (offers >= MAX_OFFERS || !is_utf8() || !size || text_is_concrete(text, 1))
        return;
    offers++;
    struct term character;
    for (uint32_t length = 2; length <= readable_count(text, size); length++)
        text_offer(path_site(site, IS_OFFERED) + length, has_form(text, length, &character));
}

/* Whether `state` holds part of a character. A call asks this before the real one. */
static bool is_midway(const mbstate_t *state)
{
    return state ? state->__count != 0 : pending.sequence.count && !pending.state;
}

struct decoding {
    const void *target; /* For the wide character, or NULL. */
    const char *text;
    struct term size;
    const mbstate_t *state;
    bool is_midway;
};

static size_t decoded(const struct call *call, const struct decoding *decoding, size_t result)
{
    if (!runtime.tracing || !decoding->text)
        return result;
    const bool is_known = pending.state == decoding->state && pending.sequence.count;
    struct sequence sequence = decoding->is_midway ? pending.sequence : (struct sequence){0};
    pending.sequence.count = 0;
    struct term character = term_constant(32, 0);
    if (decoding->is_midway ? is_known
                            : !text_is_concrete(decoding->text, MAX_LENGTH) ||
                                  decoding->size.expr || result == (size_t)-2) {
        if (!sequence.count)
            offer_characters(call->site, decoding->text, decoding->size.value);
        gather(call->site, &sequence, cursor_in_string(decoding->text), decoding->size);
        decode(call->site, &sequence, &character);
    }
    if (result == (size_t)-2) {
        pending.state = decoding->state;
        pending.sequence = sequence;
    } else if (decoding->target && result != (size_t)-1) {
        model_store((uintptr_t)decoding->target, character);
    }
    return result;
}

/* `text` is the argument at `index`, and `size` the next. */
#define DECODE(result, name, parameters, arguments, index, target, state)                         \
    MODEL(result, name, parameters)                                                               \
    {                                                                                             \
        const struct call call = ENTER(name);                                                     \
        CONCRETISE_ADDRESS(call, index, text);                                                    \
        const struct decoding decoding = {target, text, ARGUMENT(call, (index) + 1, size), state, \
                                          is_midway(state)};                                      \
        return (result)decoded(&call, &decoding, (size_t)name arguments);                         \
    }

static const mbstate_t stateless;

DECODE(size_t, mbrtowc, (wchar_t * to, const char *text, size_t size, mbstate_t *state),
       (to, text, size, state), 1, to, state)
DECODE(size_t, mbrtoc32, (char32_t *to, const char *text, size_t size, mbstate_t *state),
       (to, text, size, state), 1, to, state)
DECODE(size_t, mbrlen, (const char *text, size_t size, mbstate_t *state), (text, size, state), 0,
       NULL, state)
DECODE(int, mbtowc, (wchar_t * to, const char *text, size_t size), (to, text, size), 1, to,
       &stateless)
DECODE(int, mblen, (const char *text, size_t size), (text, size), 0, NULL, &stateless)

static void decode_string(uint32_t site, const wchar_t *to, const char *text, size_t size,
                          size_t limit)
{
    struct term character = term_constant(32, 1), all = term_constant(32, 0);
    for (size_t i = 0; character.value && i < limit; i++) {
        struct sequence sequence = {0};
        const bool may_change_form = to && i < FREE_CHARACTERS && is_utf8() && size >= MAX_LENGTH;
        const struct term any = may_change_form ? in_any_form(text) : term_constant(32, 0);
        const uint32_t place = path_site(site, (uint32_t)MIN(i, MAX_LENGTH));
        offer_characters(place, text, size);
        gather(place, &sequence, cursor_in_string(text), term_constant(64, size));
        if (!decode(site, &sequence, &character))
            break;
        if (to)
            model_store((uintptr_t)(to + i), any.expr ? any : character);
        all = term_binary(OP_OR, all, any);
        text += sequence.length;
        size -= sequence.length;
    }
    path_soften(all);
}

/* `text` has at most `size` bytes. `to` has room for `limit` characters, or is NULL. */
static size_t decoded_string(uint32_t site, const wchar_t *to, const char *text, size_t size,
                             size_t limit, size_t result)
{
    if (!runtime.tracing)
        return result;
    const size_t reach = to ? MAX_LENGTH * MIN(limit, UINT32_MAX) : SIZE_MAX;
    const size_t length = text_length(text, MIN(size, reach));
    if (to && result != (size_t)-1)
        model_clear((uintptr_t)to, MIN(result + (length < size), limit) * sizeof *to);
    if (!text_is_concrete(text, length + 1) || result == (size_t)-1)
        decode_string(site, to, text, size, to ? limit : SIZE_MAX);
    return result;
}

MODEL(size_t, mbstowcs, (wchar_t * to, const char *text, size_t limit))
{
    const struct call call = ENTER(mbstowcs);
    CONCRETISE(call, 2, limit);
    return decoded_string(call.site, to, text, SIZE_MAX, limit, mbstowcs(to, text, limit));
}

MODEL(size_t, mbsrtowcs, (wchar_t * to, const char **rest, size_t limit, mbstate_t *state))
{
    const struct call call = ENTER(mbsrtowcs);
    EXPECT_CONCRETE(rest);
    CONCRETISE(call, 2, limit);
    const char *text = *rest;
    return decoded_string(call.site, to, text, SIZE_MAX, limit, mbsrtowcs(to, rest, limit, state));
}

MODEL(size_t, mbsnrtowcs,
      (wchar_t * to, const char **rest, size_t size, size_t limit, mbstate_t *state))
{
    const struct call call = ENTER(mbsnrtowcs);
    EXPECT_CONCRETE(rest);
    CONCRETISE(call, 2, size);
    CONCRETISE(call, 3, limit);
    const char *text = *rest;
    return decoded_string(call.site, to, text, size, limit,
                          mbsnrtowcs(to, rest, size, limit, state));
}

/* A wide stream buffers characters, so stream.h cannot place it. */
static struct cursor wide_cursor(FILE *stream)
{
    const int saved = errno;
    const struct source *source = sources_behind(fileno(stream));
    const off_t position = source ? ftello(stream) : -1;
    errno = saved;
    return position < 0 ? (struct cursor){0}
                        : (struct cursor){.source = source, .position = (uint64_t)position};
}

/* Moves on by a character. False if there is none. */
static bool take_character(uint32_t site, struct cursor *cursor, struct term *character)
{
    struct sequence sequence = {0};
    if (cursor->source)
        gather(site, &sequence, *cursor, term_constant(64, 0));
    cursor->position += sequence.count;
    return decode(site, &sequence, character);
}

static wint_t get_wide(const struct call *call, FILE *stream)
{
    struct cursor cursor = wide_cursor(stream);
    struct term character = term_constant(32, 0);
    take_character(call->site, &cursor, &character);
    return (wint_t)model_return(call, model_agreed(character, fgetwc(stream)));
}

MODEL(wint_t, fgetwc, (FILE * stream))
{
    const struct call call = ENTER(fgetwc);
    return get_wide(&call, stream);
}

MODEL(wint_t, getwchar, (void))
{
    const struct call call = ENTER(getwchar);
    return get_wide(&call, stdin);
}

MODEL(wchar_t *, fgetws, (wchar_t * line, int size, FILE *stream))
{
    const struct call call = ENTER(fgetws);
    CONCRETISE(call, 1, size);
    struct cursor cursor = wide_cursor(stream);
    wchar_t *result = fgetws(line, size, stream);
    struct term character;
    for (int i = 0; i < size - 1 && take_character(call.site, &cursor, &character); i++) {
        model_store((uintptr_t)(line + i), character);
        model_clear((uintptr_t)(line + i + 1), sizeof *line);
        if (text_decide(path_site(call.site, IS_NUL), (size_t)i + 1,
                        term_with(OP_EQ, character, '\n')))
            break;
    }
    return result;
}

/* 0 if the character is not valid, or not known. */
static uint32_t length_by_value(uint32_t site, struct term character)
{
    if (path_decide(path_site(site, IS_ASCII), term_with(OP_ULT, character, 0x80)))
        return 1;
    if (is_utf8() && !path_decide(path_site(site, IS_VALID), is_surrogate(character)))
        for (uint32_t length = 2; length <= MAX_LENGTH; length++)
            if (path_decide(path_site(site, HAS_LENGTH + length),
                            term_with(OP_ULE, character, forms[length].most)))
                return length;
    path_prefer(character);
    return 0;
}

static struct term encoded_byte(struct term character, uint32_t length, uint32_t index)
{
    if (length == 1)
        return term_resize(character, 8, false);
    const uint32_t bits = index ? TAIL_BITS : 7 - length;
    const struct term mark =
        term_constant(8 - bits, (index ? 0x80u : forms[length].first_lead) >> bits);
    return term_binary(OP_CONCAT, mark,
                       term_extract(character, TAIL_BITS * (length - 1 - index), bits));
}

static size_t encoded(const struct call *call, const char *to, uint32_t c, size_t result)
{
    if (!runtime.tracing || !to)
        return result;
    const struct term character = ARGUMENT(*call, 1, c);
    const uint32_t length = character.expr ? length_by_value(call->site, character) : 0;
    for (uint32_t i = 0; result != (size_t)-1 && i < result; i++)
        model_store((uintptr_t)to + i,
                    length == result ? encoded_byte(character, length, i) : term_constant(8, 0));
    return result;
}

MODEL(size_t, wcrtomb, (char *to, wchar_t c, mbstate_t *state))
{
    const struct call call = ENTER(wcrtomb);
    return encoded(&call, to, (uint32_t)c, wcrtomb(to, c, state));
}

MODEL(size_t, c32rtomb, (char *to, char32_t c, mbstate_t *state))
{
    const struct call call = ENTER(c32rtomb);
    return encoded(&call, to, c, c32rtomb(to, c, state));
}

MODEL(int, wctomb, (char *to, wchar_t c))
{
    const struct call call = ENTER(wctomb);
    return (int)encoded(&call, to, (uint32_t)c, (size_t)wctomb(to, c));
}

/* `to` has room for `limit` bytes, or is NULL. */
static size_t encoded_string(uint32_t site, const char *to, const wchar_t *text, size_t limit,
                             size_t result)
{
    if (!runtime.tracing)
        return result;
    if (to && result != (size_t)-1)
        model_clear((uintptr_t)to, result);
    for (size_t i = 0, written = 0; !to || written < limit; i++) {
        const struct term character = text_wide(text, i);
        if (text_decide(site, i, term_with(OP_EQ, character, 0))) {
            model_clear((uintptr_t)to + written, to != NULL);
            break;
        }
        const uint32_t length =
            length_by_value(path_site(site, (uint32_t)MIN(i, MAX_LENGTH)), character);
        if (!length || (to && written + length > limit))
            break;
        for (uint32_t j = 0; to && j < length; j++)
            model_store((uintptr_t)to + written++, encoded_byte(character, length, j));
    }
    return result;
}

MODEL(size_t, wcstombs, (char *to, const wchar_t *text, size_t limit))
{
    const struct call call = ENTER(wcstombs);
    CONCRETISE(call, 2, limit);
    return encoded_string(call.site, to, text, limit, wcstombs(to, text, limit));
}

MODEL(size_t, wcsrtombs, (char *to, const wchar_t **rest, size_t limit, mbstate_t *state))
{
    const struct call call = ENTER(wcsrtombs);
    CONCRETISE(call, 2, limit);
    const wchar_t *text = *rest;
    return encoded_string(call.site, to, text, limit, wcsrtombs(to, rest, limit, state));
}
