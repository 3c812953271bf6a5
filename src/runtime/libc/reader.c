/* The parser of reader.h. */
#include "runtime/libc/reader.h"

#include "runtime/libc/text.h"

/* 64 bits hold so many digits, and a double so large a power of ten times them. */
enum { MOST_DIGITS = 19, MOST_POWER = 288 };
enum { TOLD_DIGITS = 20, TOLD_WHOLE_DIGITS = 4 };

static bool decide(const struct reader *reader, enum reader_test test, size_t position,
                   struct term condition)
{
    return text_decide(path_site(reader->site, test), position, condition);
}

bool reader_has_more(const struct reader *reader)
{
    return reader->left && reading_reaches(path_site(reader->site, TEST_END), &reader->cursor, 1);
}

/* A string's NUL fails every test by itself, and so needs no branch. */
struct term reader_peek(const struct reader *reader)
{
    const bool has_byte =
        reader->cursor.size == SIZE_MAX ? reader->left != 0 : reader_has_more(reader);
    return has_byte ? reading_byte(&reader->cursor) : term_constant(8, 0);
}

bool reader_accept(struct reader *reader, enum reader_test test, size_t position,
                   struct term condition)
{
    if (!decide(reader, test, position, condition))
        return false;
    reader->cursor.position++;
    reader->left--;
    return true;
}

static bool accept_byte(struct reader *reader, enum reader_test test, char byte)
{
    return reader_accept(reader, test, 0, term_with(OP_EQ, reader_peek(reader), (uint8_t)byte));
}

static struct term in_lower_case(struct term letter)
{
    return term_with(OP_OR, letter, 'a' - 'A');
}

static bool accept_letter(struct reader *reader, enum reader_test test, char letter)
{
    return reader_accept(reader, test, 0,
                         term_with(OP_EQ, in_lower_case(reader_peek(reader)), (uint8_t)letter));
}

struct term reader_is_space(struct term byte)
{
    return term_binary(OP_OR, term_with(OP_EQ, byte, ' '), model_within(byte, '\t', '\r'));
}

void reader_skip_spaces(struct reader *reader)
{
    while (reader_accept(reader, TEST_SPACE, 0, reader_is_space(reader_peek(reader))))
        continue;
}

/* Gives what follows other branches, so that the search tries its forms afresh. */
static void branch_off(struct reader *reader, uint32_t variant)
{
    reader->site = path_site(reader->site, TEST_COUNT + variant);
}

/* True for a minus. */
static bool accept_sign(struct reader *reader)
{
    if (accept_byte(reader, TEST_MINUS, '-')) {
        branch_off(reader, 0);
        return true;
    }
    accept_byte(reader, TEST_PLUS, '+');
    return false;
}

/* Gives the digit's value in 64 bits. */
static bool accept_digit(struct reader *reader, uint32_t base, size_t position, struct term *digit)
{
    const struct term byte = reader_peek(reader);
    struct term value = term_with(OP_SUB, byte, '0');
    struct term is_digit = term_with(OP_ULT, value, MIN(base, 10));
    if (base > 10) {
        const struct term letter = term_with(OP_SUB, in_lower_case(byte), 'a');
        value = term_select(is_digit, value, term_with(OP_ADD, letter, 10));
        is_digit = term_binary(OP_OR, is_digit, term_with(OP_ULT, letter, base - 10));
    }
    *digit = term_resize(value, 64, false);
    return reader_accept(reader, TEST_DIGIT, MIN(position, TOLD_DIGITS), is_digit);
}

static struct term with_digit(struct term number, uint32_t base, struct term digit)
{
    return term_binary(OP_ADD, term_with(OP_MUL, number, base), digit);
}

static struct term would_pass(struct term number, uint32_t base, struct term digit, uint64_t limit)
{
    const struct term room =
        term_select(term_with(OP_ULE, digit, limit % base), term_constant(64, limit / base),
                    term_constant(64, limit / base - 1));
    return term_binary(OP_ULT, room, number);
}

/* Reads on after a magnitude has passed `limit`, and then sets `*has_passed`. */
static struct number read_magnitude(struct reader *reader, uint32_t base, uint64_t limit,
                                    bool *has_passed)
{
    struct number number = {false, term_constant(64, 0)};
    uint128 most = 0; /* That so many digits can come to. */
    struct term digit;
    for (size_t i = 0; accept_digit(reader, base, i, &digit); i++) {
        number.is_valid = true;
        most = MIN(most, limit) * base + base - 1;
        if (most > limit && !*has_passed)
            *has_passed =
                decide(reader, TEST_OVERFLOW, 0, would_pass(number.value, base, digit, limit));
        number.value =
            *has_passed ? term_constant(64, limit) : with_digit(number.value, base, digit);
    }
    return number;
}

/* Settles a base of 0. True if there was a prefix, which counts as a digit. */
static bool accept_prefix(struct reader *reader, uint32_t *base)
{
    const bool may_be_hex = *base == 0 || *base == 16;
    const bool may_be_binary = reader->takes_binary && (*base == 0 || *base == 2);
    const bool has_zero = (may_be_hex || may_be_binary) && accept_byte(reader, TEST_ZERO, '0');
    if (has_zero && may_be_hex && accept_letter(reader, TEST_HEX, 'x'))
        *base = 16;
    else if (has_zero && may_be_binary && accept_letter(reader, TEST_BINARY, 'b'))
        *base = 2;
    else if (*base == 0)
        *base = has_zero ? 8 : 10;
    branch_off(reader, *base);
    return has_zero;
}

struct number reader_integer(struct reader *reader, uint32_t base, bool is_signed)
{
    const bool is_negative = accept_sign(reader);
    const bool has_prefix = accept_prefix(reader, &base);
    const uint64_t limit = is_signed ? (uint64_t)INT64_MAX + is_negative : UINT64_MAX;
    bool has_passed = false;
    struct number number = read_magnitude(reader, base, limit, &has_passed);
    number.is_valid |= has_prefix;
    if (is_negative && !has_passed)
        number.value = term_binary(OP_SUB, term_constant(64, 0), number.value);
    return number;
}

/* Appends digits to `*mantissa`, and counts them. */
static uint32_t read_digits(struct reader *reader, struct term *mantissa)
{
    uint32_t count = 0;
    for (struct term digit; accept_digit(reader, 10, count, &digit); count++)
        *mantissa = with_digit(*mantissa, 10, digit);
    return count;
}

/* A power of ten is not a term that the solver could do much with, so it is concretised. */
static int64_t read_exponent(struct reader *reader)
{
    if (!accept_letter(reader, TEST_EXPONENT, 'e'))
        return 0;
    branch_off(reader, 1);
    const struct term exponent = reader_integer(reader, 10, true).value;
    return MAX(MIN((int64_t)path_concretise(reader->site, exponent), INT32_MAX), INT32_MIN);
}

static struct term scaled(struct term mantissa, int64_t scale)
{
    union {
        double real;
        uint64_t bits;
    } power = {1};
    for (int64_t i = 0; i < MAX(scale, -scale); i++)
        power.real *= 10;
    const struct term whole = term_unary(OP_UITOF, mantissa, 64);
    return scale ? term_with(scale < 0 ? OP_FDIV : OP_FMUL, whole, power.bits) : whole;
}

/* How many letters of `word` come next, in either case. */
static size_t accept_word(struct reader *reader, const char *word)
{
    struct reader spelling = *reader;
    branch_off(&spelling, (uint8_t)*word);
    size_t count = 0;
    while (word[count] && reader_accept(&spelling, TEST_MEMBER, count,
                                        term_with(OP_EQ, in_lower_case(reader_peek(&spelling)),
                                                  (uint8_t)word[count])))
        count++;
    spelling.site = reader->site;
    *reader = spelling;
    return count;
}

/* Goes on with the rest of the word as constants. */
static struct number give_up(struct reader *reader, struct term mantissa)
{
    bool is_symbolic = mantissa.expr;
    for (bool goes_on = true; goes_on;) {
        const struct term byte = reader_peek(reader);
        is_symbolic |= byte.expr != 0;
        goes_on = reader_accept(reader, TEST_MEMBER, 0, term_constant(1, path_prefer(byte) > ' '));
    }
    path_prefer(mantissa);
    if (is_symbolic)
        notices_lose("a real number that is hexadecimal, very long, huge or tiny", 0);
    return (struct number){true, term_constant(64, 0)};
}

static struct number read_special(struct reader *reader)
{
    const struct term none = term_constant(64, 0);
    size_t count = accept_word(reader, "infinity");
    if (!count && (count = accept_word(reader, "nan(")) == 4)
        return give_up(reader, none);
    return (struct number){count >= 3, none};
}

struct number reader_real(struct reader *reader)
{
    const bool is_negative = accept_sign(reader);
    struct term mantissa = term_constant(64, 0);
    const uint32_t whole = read_digits(reader, &mantissa);
    if (whole == 1 &&
        reader_accept(reader, TEST_HEX, 0,
                      term_binary(OP_AND, term_with(OP_EQ, mantissa, 0),
                                  term_with(OP_EQ, in_lower_case(reader_peek(reader)), 'x'))))
        return give_up(reader, mantissa);
    struct reader rest = *reader;
    branch_off(&rest, 2 + MIN(whole, TOLD_WHOLE_DIGITS));
    const bool has_point = accept_byte(&rest, TEST_POINT, '.');
    const uint32_t fraction = has_point ? read_digits(&rest, &mantissa) : 0;
    rest.site = reader->site;
    *reader = rest;
    if (whole + fraction == 0)
        return has_point ? (struct number){false, mantissa} : read_special(reader);
    const int64_t scale = read_exponent(reader) - fraction;
    if (whole + fraction > MOST_DIGITS || MAX(scale, -scale) > MOST_POWER)
        return give_up(reader, mantissa);
    return (struct number){true,
                           term_with(OP_XOR, scaled(mantissa, scale), (uint64_t)is_negative << 63)};
}

/* The difference of two floats that are close is exact. */
struct term reader_fit_real(struct term real, struct term result)
{
    if (result.width == 32)
        real = term_unary(OP_FCAST, real, 32);
    if (real.value != result.value)
        real = term_with(OP_FADD, real,
                         term_binary(OP_FSUB, result, term_constant(real.width, real.value)).value);
    return model_agreed(real, result.value);
}
