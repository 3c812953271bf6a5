/* Formatting into memory. After the real call, the format is followed again, and the output of each
 * %s, %c and integer directive gets its shadows. Where that output lies, libc itself tells: it
 * measures the format up to the directive. An integer takes branches on its sign and its number of
 * digits. */
#include "runtime/kernel.h"
#include "runtime/libc/fortified.h"
#include "runtime/libc/text.h"
#include "runtime/variadic.h"

#include <errno.h>

enum { MAX_FORMAT = 1024 };

struct printing {
    uint32_t site;
    const char *output;
    size_t written; /* Without the NUL. */
    const char *format;
    const char *at; /* In the format. */
    va_list *list;  /* At the first argument. */
    struct places places;
};

/* What follows a percent sign. */
struct directive {
    const char *start;
    bool is_left_aligned, has_sign, is_alternate;
    int64_t precision; /* Negative if there is none. */
    uint32_t size;     /* Of an integer, in bytes. */
    bool is_long_double;
    char conversion;
};

static struct term argument_at(uint64_t place, uint32_t size)
{
    return shadow_load(place, 8 * size, *(const uint64_t *)place & width_mask(8 * size));
}

static struct term take_integer(struct places *places, uint32_t size)
{
    return argument_at(variadic_next_place(places, PASSED_INTEGER, WORD), size);
}

static struct term take_real(struct places *places, bool is_long)
{
    return argument_at(is_long ? variadic_next_place(places, PASSED_LONG_DOUBLE, 2 * WORD)
                               : variadic_next_place(places, PASSED_FLOAT, WORD),
                       WORD);
}

static bool skip(struct printing *printing, char byte)
{
    const bool is_next = *printing->at == byte;
    printing->at += is_next;
    return is_next;
}

/* A width or a precision. */
static int64_t parse_count(struct printing *printing)
{
    if (skip(printing, '*'))
        return (int32_t)path_concretise(printing->site,
                                        take_integer(&printing->places, sizeof(int)));
    uint32_t count = 0;
    while (*printing->at >= '0' && *printing->at <= '9')
        count = count * 10 + (uint32_t)(*printing->at++ - '0');
    return count;
}

static void parse_flags(struct printing *printing, struct directive *directive)
{
    for (;;) {
        if (skip(printing, '-'))
            directive->is_left_aligned = true;
        else if (skip(printing, '+') || skip(printing, ' '))
            directive->has_sign = true;
        else if (skip(printing, '#'))
            directive->is_alternate = true;
        else if (!skip(printing, '0'))
            return;
    }
}

static struct directive parse_directive(struct printing *printing)
{
    struct directive directive = {.start = printing->at - 1, .size = sizeof(int)};
    parse_flags(printing, &directive);
    directive.is_left_aligned |= parse_count(printing) < 0;
    directive.precision = skip(printing, '.') ? parse_count(printing) : -1;
    while (skip(printing, 'h'))
        directive.size = MAX(directive.size / 2, 1);
    directive.is_long_double = *printing->at == 'L';
    while (skip(printing, 'l') || skip(printing, 'L') || skip(printing, 'q') ||
           skip(printing, 'j') || skip(printing, 'z') || skip(printing, 't'))
        directive.size = sizeof(long);
    directive.conversion = *printing->at;
    printing->at += directive.conversion != 0;
    return directive;
}

/* How much output the format gives up to `end`. A program cannot have replaced this function. */
static size_t measure(const struct printing *printing, const char *end)
{
    char prefix[MAX_FORMAT];
    bytes_copy(prefix, printing->format, (size_t)(end - printing->format));
    prefix[end - printing->format] = 0;
    va_list list;
    va_copy(list, *printing->list);
    const int length = __vsnprintf_chk(NULL, 0, 0, 0, prefix, list);
    va_end(list);
    return (size_t)length;
}

/* Where the directive's text ends, given that it has `length` bytes apart from padding. */
static size_t text_end(const struct printing *printing, const struct directive *directive,
                       size_t length)
{
    return directive->is_left_aligned ? measure(printing, directive->start) + length
                                      : measure(printing, printing->at);
}

static void put(const struct printing *printing, size_t offset, struct term byte)
{
    if (offset < printing->written)
        shadow_store((uintptr_t)printing->output + offset, byte);
}

static void print_string(struct printing *printing, const struct directive *directive)
{
    const struct term address = take_integer(&printing->places, WORD);
    const char *text = (const char *)table_concretise_address(printing->site, address);
    if (!text)
        return;
    const size_t length = text_measure(printing->site, text, (size_t)MAX(directive->precision, -1));
    if (text_is_concrete(text, length))
        return;
    const size_t start = text_end(printing, directive, length) - length;
    if (start < printing->written)
        shadow_copy((uintptr_t)printing->output + start, (uintptr_t)text,
                    MIN(length, printing->written - start));
}

static void print_character(struct printing *printing, const struct directive *directive)
{
    const struct term byte = take_integer(&printing->places, 1);
    if (byte.expr)
        put(printing, text_end(printing, directive, 1) - 1, byte);
}

static uint32_t count_digits(uint32_t site, struct term magnitude, uint32_t base)
{
    uint32_t count = 1;
    for (uint128 power = base; power <= width_mask(magnitude.width); power *= base, count++)
        if (text_decide(site, count, term_with(OP_ULT, magnitude, (uint64_t)power)))
            break;
    return count;
}

/* `power` is the digit's place value. */
static struct term digit_of(struct term magnitude, uint32_t base, uint64_t power, char ten)
{
    const struct term whole =
        base == 10
            ? term_with(OP_UREM, term_with(OP_UDIV, magnitude, power), base)
            : term_with(OP_AND, term_with(OP_LSHR, magnitude, (uint64_t)__builtin_ctzll(power)),
                        base - 1);
    const struct term digit = term_resize(whole, 8, false);
    const struct term numeral = term_with(OP_ADD, digit, '0');
    return base <= 10 ? numeral
                      : term_select(term_with(OP_ULT, digit, 10), numeral,
                                    term_with(OP_ADD, digit, (uint64_t)ten - 10));
}

/* How many bytes a number of `count` digits has, apart from padding. */
static size_t number_length(const struct directive *directive, uint32_t base, size_t count,
                            bool has_sign, bool has_prefix)
{
    const size_t digits =
        (size_t)MAX(directive->precision, (int64_t)count + (has_prefix && base == 8));
    return has_sign + (has_prefix && base == 16 ? 2u : 0u) + digits;
}

static void print_integer(struct printing *printing, const struct directive *directive,
                          uint32_t base, bool is_signed)
{
    struct term number = take_integer(&printing->places, directive->size);
    if (!number.expr)
        return;
    const uint32_t site = printing->site;
    const bool is_negative = is_signed && path_decide(site, term_with(OP_SLT, number, 0));
    if (is_negative)
        number = term_binary(OP_SUB, term_constant(number.width, 0), number);
    const bool is_special_zero = (directive->is_alternate || directive->precision == 0) &&
                                 path_decide(path_site(site, 1), term_with(OP_EQ, number, 0));
    if (is_special_zero)
        return;
    const uint32_t count = count_digits(path_site(site, 2 + is_negative), number, base);
    const bool has_sign = is_negative || (is_signed && directive->has_sign);
    const size_t end =
        text_end(printing, directive,
                 number_length(directive, base, count, has_sign, directive->is_alternate));
    uint64_t power = 1;
    for (uint32_t i = 0; i < count; i++, power *= base)
        put(printing, end - 1 - i,
            digit_of(number, base, power, directive->conversion == 'X' ? 'A' : 'a'));
}

static void print_concretely(struct term argument)
{
    if (argument.expr)
        notices_lose("sprintf of a float, a pointer or a wide character", 0);
    path_prefer(argument);
}

/* False if the directive is unknown, and so are the places of the later arguments. */
static bool print_directive(struct printing *printing, const struct directive *directive)
{
    switch (directive->conversion) {
    case 'd':
    case 'i':
        print_integer(printing, directive, 10, true);
        return true;
    case 'u':
        print_integer(printing, directive, 10, false);
        return true;
    case 'o':
        print_integer(printing, directive, 8, false);
        return true;
    case 'x':
    case 'X':
        print_integer(printing, directive, 16, false);
        return true;
    case 'c':
    case 's':
        if (directive->size != sizeof(int))
            print_concretely(take_integer(&printing->places, sizeof(int)));
        else
            (directive->conversion == 'c' ? print_character : print_string)(printing, directive);
        return true;
    case 'p':
    case 'n':
        print_concretely(take_integer(&printing->places, WORD));
        return true;
    case 'a':
    case 'e':
    case 'f':
    case 'g':
    case 'A':
    case 'E':
    case 'F':
    case 'G':
        print_concretely(take_real(&printing->places, directive->is_long_double));
        return true;
    default:
        EXPECT_CONCRETE(&errno);
        return directive->conversion == '%' || directive->conversion == 'm';
    }
}

static void follow(struct printing *printing)
{
    const uint32_t site = printing->site;
    while (*printing->at) {
        if (*printing->at++ != '%')
            continue;
        printing->site = path_site(site, (uint32_t)(printing->at - printing->format));
        const struct directive directive = parse_directive(printing);
        if (printing->at - printing->format >= MAX_FORMAT ||
            !print_directive(printing, &directive)) {
            notices_lose("sprintf with a format that has no model", 0);
            return;
        }
    }
}

/* Accounts for `length` bytes of output, of which `output` had room for `size` with the NUL. */
static void printed(const struct call *call, const char *output, size_t size, const char *format,
                    va_list *list, size_t length)
{
    CONCRETISE(*call, 1, size);
    const size_t written = size ? MIN(length, size - 1) : 0;
    model_clear((uintptr_t)output, size ? written + 1 : 0);
    text_give_up("sprintf with a symbolic format", format, text_length(format, SIZE_MAX) + 1);
    struct printing printing = {call->site, output, written, format, format, list, {0}};
    bytes_copy(&printing.places, *list, sizeof printing.places);
    follow(&printing);
}

/* The formats are the program's own. */
#pragma GCC diagnostic ignored "-Wformat-nonliteral"

/* A variadic function with `named` parameters, and its form that takes a va_list. */
#define PRINT(name, list_name, named, parameters, arguments, output, size)                \
    static int call_##list_name(const struct call *call, UNPACK parameters, va_list list) \
    {                                                                                     \
        va_list again;                                                                    \
        va_copy(again, list);                                                             \
        const int result = list_name(UNPACK arguments, list);                             \
        if (runtime.tracing && result >= 0)                                               \
            printed(call, output, size, format, &again, (size_t)result);                  \
        va_end(again);                                                                    \
        return result;                                                                    \
    }                                                                                     \
    MODEL(int, name, (UNPACK parameters, ...))                                            \
    {                                                                                     \
        const struct call call = ENTER(name);                                             \
        va_list list;                                                                     \
        va_start(list, format);                                                           \
        __pathsmith_variadic(call.has_shadows ? (uintptr_t)list : 0, named);              \
        const int result = call_##list_name(&call, UNPACK arguments, list);               \
        va_end(list);                                                                     \
        return result;                                                                    \
    }                                                                                     \
    MODEL(int, list_name, (UNPACK parameters, va_list list))                              \
    {                                                                                     \
        const struct call call = ENTER(list_name);                                        \
        return call_##list_name(&call, UNPACK arguments, list);                           \
    }

PRINT(sprintf, vsprintf, 2, (char *to, const char *format), (to, format), to, SIZE_MAX)
PRINT(snprintf, vsnprintf, 3, (char *to, size_t size, const char *format), (to, size, format), to,
      size)
PRINT(asprintf, vasprintf, 2, (char **to, const char *format), (to, format), *to, SIZE_MAX)
PRINT(__sprintf_chk, __vsprintf_chk, 4, (char *to, int level, size_t room, const char *format),
      (to, level, room, format), to, SIZE_MAX)
PRINT(__snprintf_chk, __vsnprintf_chk, 5,
      (char *to, size_t size, int level, size_t room, const char *format),
      (to, size, level, room, format), to, size)
PRINT(__asprintf_chk, __vasprintf_chk, 3, (char **to, int level, const char *format),
      (to, level, format), *to, SIZE_MAX)
