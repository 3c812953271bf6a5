/* strtol, strtod and their kin. reader.h does the parsing. */
#include "runtime/libc/reader.h"
#include "runtime/libc/text.h"

#include <inttypes.h>
#include <stdlib.h>

enum { LONGEST_NUMBER = 64 }; /* Text that is concrete for this long is not parsed again. */

enum form { UNSIGNED = 0, SIGNED = 1, TAKES_BINARY = 2 };

/* Whatever the form of the number, so many bytes are read: a sign, digits, and one more. */
static size_t least_read(const char *text, int base)
{
    const char *digit = text + (*text == '-' || *text == '+');
    const int radix = base ? MIN(base, 10) : *digit == '0' ? 8 : 10;
    while (*digit >= '0' && *digit < '0' + radix)
        digit++;
    return (size_t)(digit - text) + 1;
}

/* False if there is nothing to describe. */
static bool begin(const struct call *call, const char *text, char *const *end, int base,
                  struct reader *reader)
{
    if (!runtime.tracing)
        return false;
    CONCRETISE_ADDRESS(*call, 0, text);
    checks_call(text, least_read(text, base), READING);
    if (end)
        model_clear((uintptr_t)end, sizeof *end);
    if (text_is_concrete(text, LONGEST_NUMBER))
        return false;
    *reader = (struct reader){cursor_in_string(text), call->site, UINT64_MAX, false};
    reader_skip_spaces(reader);
    return true;
}

/* No negation makes a number ten digits longer, and the limits of its type are where it overflows.
 */
static void offer_limits(uint32_t site, const char *text, uint32_t width)
{
    static const char *const limits[] = {"2147483647", "-2147483648", "-9223372036854775808"};
    for (uint32_t which = 0; which < (width == 64 ? 3 : 2); which++) {
        const char *limit = limits[which];
        struct term is_limit = term_constant(1, true);
        size_t count = 0;
        while (limit[count] && text_can_read_on(text + count) && text_byte(text, count).expr)
            count++;
        for (size_t i = 0; !limit[count] && i < count; i++)
            is_limit = term_binary(OP_AND, is_limit, text_is(text, i, limit[i]));
        text_offer(path_site(site + 1, which), is_limit);
    }
}

static uint64_t parsed_integer(const struct call *call, const char *text, char *const *end,
                               int base, enum form form, struct term result)
{
    struct reader reader;
    if (runtime.tracing && (base == 0 || base == 10))
        offer_limits(call->site, text, result.width);
    if (base < 0 || base == 1 || base > 36 || !begin(call, text, end, base, &reader))
        return result.value;
    reader.takes_binary = form & TAKES_BINARY;
    const struct term value = reader_integer(&reader, (uint32_t)base, form & SIGNED).value;
    return model_return(call, model_agreed(term_resize(value, result.width, false), result.value));
}

/* From glibc 2.38 on, a program gets either of two forms, by its C standard, and the newer takes
 * 0b. The runtime may have been built with any headers, so it declares both under other names. */
#define PARSE_AS(name, real, type, form)                                                 \
    MODEL(type, name, (const char *text, char **end, int base))                          \
    {                                                                                    \
        const struct call call = ENTER(name);                                            \
        CONCRETISE(call, 2, base);                                                       \
        const struct term result = term_constant(64, (uint64_t)(real)(text, end, base)); \
        return (type)parsed_integer(&call, text, end, base, form, result);               \
    }

#define PARSE_INTEGER(name, type, form)                                                            \
    type older_##name(const char *text, char **end, int base) __asm__(#name);                      \
    EXPORT __attribute__((weak)) __typeof__(older_##name) newer_##name __asm__("__isoc23_" #name); \
    PARSE_AS(name, older_##name, type, form)                                                       \
    PARSE_AS(__isoc23_##name, newer_##name ? newer_##name : older_##name, type,                    \
             (form) | (newer_##name ? TAKES_BINARY : 0))

PARSE_INTEGER(strtol, long, SIGNED)
PARSE_INTEGER(strtoll, long long, SIGNED)
PARSE_INTEGER(strtoimax, intmax_t, SIGNED)
PARSE_INTEGER(strtoul, unsigned long, UNSIGNED)
PARSE_INTEGER(strtoull, unsigned long long, UNSIGNED)
PARSE_INTEGER(strtoumax, uintmax_t, UNSIGNED)

#define PARSE_DECIMAL(name, type)                                                         \
    MODEL(type, name, (const char *text))                                                 \
    {                                                                                     \
        const struct call call = ENTER(name);                                             \
        const struct term result = term_constant(8 * sizeof(type), (uint64_t)name(text)); \
        return (type)parsed_integer(&call, text, NULL, 10, SIGNED, result);               \
    }

PARSE_DECIMAL(atoi, int)
PARSE_DECIMAL(atol, long)
PARSE_DECIMAL(atoll, long long)

/* `result` is the bits of a float or a double. */
static void parsed_real(const struct call *call, const char *text, char *const *end,
                        struct term result)
{
    struct reader reader;
    if (begin(call, text, end, 10, &reader))
        model_return(call, reader_fit_real(reader_real(&reader).value, result));
}

#define PARSE_REAL(name, type, bits_type, parameters, arguments, end)                 \
    MODEL(type, name, parameters)                                                     \
    {                                                                                 \
        const struct call call = ENTER(name);                                         \
        const union {                                                                 \
            type real;                                                                \
            bits_type bits;                                                           \
        } result = {name arguments};                                                  \
        parsed_real(&call, text, end, term_constant(8 * sizeof result, result.bits)); \
        return result.real;                                                           \
    }

PARSE_REAL(strtod, double, uint64_t, (const char *text, char **end), (text, end), end)
PARSE_REAL(strtof, float, uint32_t, (const char *text, char **end), (text, end), end)
PARSE_REAL(atof, double, uint64_t, (const char *text), (text), NULL)
