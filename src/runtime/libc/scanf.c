/* The scanf family. After the real call, the format is followed again over the same text with a
 * reader, and what was assigned gets its shadows. */
#include "runtime/kernel.h"
#include "runtime/libc/reader.h"
#include "runtime/libc/stream.h"
#include "runtime/libc/text.h"

#include <stdarg.h>

/* Null before glibc 2.38. */
EXPORT __attribute__((weak)) __typeof__(vsscanf) c23_vsscanf __asm__("__isoc23_vsscanf");
EXPORT __attribute__((weak)) __typeof__(vfscanf) c23_vfscanf __asm__("__isoc23_vfscanf");

struct scan {
    struct reader reader;
    const char *format; /* What is left of it. */
    va_list *list;
    int32_t assignments; /* How many more the real call made. */
    bool has_assigned;
};

/* What follows a percent sign. */
struct directive {
    bool is_suppressed, allocates;
    uint64_t width; /* 0 if there is none. */
    uint32_t size;  /* Of an integer, in bytes. */
    bool is_long_double;
    char conversion;
};

static bool is_space(char byte)
{
    return reader_is_space(term_constant(8, (uint8_t)byte)).value;
}

static bool skip(struct scan *scan, char byte)
{
    const bool is_next = *scan->format == byte;
    scan->format += is_next;
    return is_next;
}

static struct directive parse_directive(struct scan *scan)
{
    struct directive directive = {.is_suppressed = skip(scan, '*'), .size = sizeof(int)};
    while (*scan->format >= '0' && *scan->format <= '9')
        directive.width = directive.width * 10 + (uint64_t)(*scan->format++ - '0');
    directive.allocates = skip(scan, 'm');
    while (skip(scan, 'h'))
        directive.size = MAX(directive.size / 2, 1);
    directive.is_long_double = *scan->format == 'L' || *scan->format == 'q' ||
                               (*scan->format == 'l' && scan->format[1] == 'l');
    while (skip(scan, 'l') || skip(scan, 'L') || skip(scan, 'q') || skip(scan, 'j') ||
           skip(scan, 'z') || skip(scan, 't'))
        directive.size = sizeof(long);
    directive.conversion = *scan->format;
    scan->format += directive.conversion != 0;
    return directive;
}

/* Where the directive's value went; NULL if it went nowhere. */
static void *take_target(struct scan *scan, const struct directive *directive)
{
    if (directive->is_suppressed || scan->assignments-- <= 0)
        return NULL;
    scan->has_assigned = true;
    void *target = va_arg(*scan->list, void *);
    return directive->allocates ? *(void **)target : target;
}

static bool give_up(void)
{
    notices_lose("scanf with a directive that has no model", 0);
    return false;
}

static bool scan_integer(struct scan *scan, const struct directive *directive, uint32_t base,
                         bool is_signed)
{
    const struct number number = reader_integer(&scan->reader, base, is_signed);
    const void *target = number.is_valid ? take_target(scan, directive) : NULL;
    if (target) {
        uint64_t value = 0;
        bytes_copy(&value, target, directive->size);
        model_store((uintptr_t)target,
                    model_agreed(term_resize(number.value, 8 * directive->size, false), value));
    }
    return number.is_valid;
}

static bool scan_real(struct scan *scan, const struct directive *directive)
{
    if (directive->is_long_double)
        return give_up();
    const struct number number = reader_real(&scan->reader);
    const void *target = number.is_valid ? take_target(scan, directive) : NULL;
    if (target) {
        struct term result = {.width = directive->size == sizeof(double) ? 64 : 32};
        bytes_copy(&result.value, target, result.width / 8);
        model_store((uintptr_t)target, reader_fit_real(number.value, result));
    }
    return number.is_valid;
}

/* Reads the rest of a %[ directive. False if it is not closed. */
static bool parse_set(struct scan *scan, struct byte_map *set)
{
    const bool is_inverted = skip(scan, '^');
    for (size_t i = 0; i < BYTE_VALUES; i++)
        set->entries[i] = is_inverted;
    const uint8_t *first = (const uint8_t *)scan->format, *at = first;
    for (; *at && (*at != ']' || at == first); at++) {
        const bool is_range = *at == '-' && at > first && at[1] != ']' && at[-1] <= at[1];
        for (uint32_t member = at[-is_range]; member <= at[is_range]; member++)
            set->entries[member] = !is_inverted;
    }
    scan->format = (const char *)at;
    set->table = table_publish(set->entries, BYTE_VALUES, 1);
    return skip(scan, ']');
}

static struct term belongs(char conversion, const struct byte_map *set, struct term byte)
{
    if (conversion == '[')
        return term_with(OP_NE, table_entry(&set->table, byte), 0);
    return conversion == 's' ? term_with(OP_XOR, reader_is_space(byte), 1) : term_constant(1, true);
}

static bool scan_text(struct scan *scan, const struct directive *directive)
{
    struct byte_map set;
    if (directive->size != sizeof(int) || (directive->conversion == '[' && !parse_set(scan, &set)))
        return give_up();
    struct reader *reader = &scan->reader;
    const struct cursor start = reader->cursor;
    uint64_t count = 0;
    while (reader_has_more(reader) &&
           reader_accept(reader, TEST_MEMBER, count,
                         belongs(directive->conversion, &set, reading_byte(&reader->cursor))))
        count++;
    const char *target = count ? take_target(scan, directive) : NULL;
    if (target) {
        checks_call(target, count + (directive->conversion != 'c'), WRITING);
        reading_label(&start, target, count);
        model_clear((uintptr_t)target + count, directive->conversion != 'c');
    }
    return count;
}

/* Until something is assigned, the end of the text gives EOF and a mismatch 0. */
static void test_end(const struct scan *scan)
{
    if (!scan->has_assigned)
        reader_has_more(&scan->reader);
}

static bool scan_literal(struct scan *scan, char byte)
{
    test_end(scan);
    return reader_accept(&scan->reader, TEST_MEMBER, 0,
                         term_with(OP_EQ, reader_peek(&scan->reader), (uint8_t)byte));
}

static bool convert(struct scan *scan, const struct directive *directive)
{
    switch (directive->conversion) {
    case 'd':
        return scan_integer(scan, directive, 10, true);
    case 'i':
        return scan_integer(scan, directive, 0, true);
    case 'u':
        return scan_integer(scan, directive, 10, false);
    case 'b':
        return scan->reader.takes_binary ? scan_integer(scan, directive, 2, false) : give_up();
    case 'o':
        return scan_integer(scan, directive, 8, false);
    case 'x':
    case 'X':
        return scan_integer(scan, directive, 16, false);
    case 'e':
    case 'f':
    case 'g':
    case 'E':
    case 'F':
    case 'G':
        return scan_real(scan, directive);
    case 'c':
    case 's':
    case '[':
        return scan_text(scan, directive);
    case '%':
        return scan_literal(scan, '%');
    case 'n':
        if (!directive->is_suppressed)
            model_clear((uintptr_t)va_arg(*scan->list, void *), directive->size);
        return true;
    default:
        return give_up();
    }
}

static bool scan_directive(struct scan *scan)
{
    const struct directive directive = parse_directive(scan);
    const char conversion = directive.conversion;
    if (conversion != 'c' && conversion != '[' && conversion != 'n')
        reader_skip_spaces(&scan->reader);
    scan->reader.left = directive.width ? directive.width : conversion == 'c' ? 1 : UINT64_MAX;
    test_end(scan);
    return convert(scan, &directive);
}

/* False once the text no longer fits the format. */
static bool scan_step(struct scan *scan)
{
    const char byte = *scan->format++;
    if (byte == '%')
        return scan_directive(scan);
    if (!is_space(byte))
        return scan_literal(scan, byte);
    reader_skip_spaces(&scan->reader);
    return true;
}

/* Each step of the format has branches of its own. */
static void follow(uint32_t site, struct cursor cursor, const char *format, va_list *list,
                   int32_t assignments, bool real_takes_binary)
{
    text_give_up("scanf with a symbolic format", format, text_length(format, SIZE_MAX) + 1);
    struct scan scan = {
        {.cursor = cursor, .takes_binary = real_takes_binary}, format, list, assignments, false};
    for (bool fits = true; fits && *scan.format; fits = scan_step(&scan)) {
        scan.reader.site = path_site(site, (uint32_t)(scan.format - format));
        scan.reader.left = UINT64_MAX;
    }
    if (scan.assignments > 0)
        notices_lose("scanf of a field that has no model", 0);
}

static int scan_string(const struct call *call, __typeof__(vsscanf) *real, const char *text,
                       const char *format, va_list list)
{
    CONCRETISE_ADDRESS(*call, 0, text);
    va_list again;
    va_copy(again, list);
    const int result = real(text, format, list);
    const size_t size = runtime.tracing ? text_length(text, SIZE_MAX) + 1 : 0;
    checks_call(text, size, READING);
    if (!text_is_concrete(text, size))
        follow(call->site, cursor_in_string(text), format, &again, result, real == c23_vsscanf);
    va_end(again);
    return result;
}

static int scan_stream(const struct call *call, __typeof__(vfscanf) *real, FILE *stream,
                       const char *format, va_list list)
{
    const struct cursor cursor = stream_cursor(stream);
    va_list again;
    va_copy(again, list);
    const int result = real(stream, format, list);
    if (cursor_is_traced(&cursor))
        follow(call->site, cursor, format, &again, result, real == c23_vfscanf);
    va_end(again);
    return result;
}

/* A variadic function, and its form that takes a va_list. */
#define SCAN(name, list_name, parameters, scanner, real, input)       \
    MODEL(int, name, (UNPACK parameters, ...))                        \
    {                                                                 \
        const struct call call = ENTER(name);                         \
        va_list list;                                                 \
        va_start(list, format);                                       \
        const int result = scanner(&call, real, input, format, list); \
        va_end(list);                                                 \
        return result;                                                \
    }                                                                 \
    MODEL(int, list_name, (UNPACK parameters, va_list list))          \
    {                                                                 \
        const struct call call = ENTER(list_name);                    \
        return scanner(&call, real, input, format, list);             \
    }

/* glibc has a family for each C standard. They differ only in %a and %i. */
#define SCAN_FAMILY(prefix, from_string, from_stream)                                          \
    SCAN(prefix##sscanf, prefix##vsscanf, (const char *text, const char *format), scan_string, \
         from_string, text)                                                                    \
    SCAN(prefix##fscanf, prefix##vfscanf, (FILE * stream, const char *format), scan_stream,    \
         from_stream, stream)                                                                  \
    SCAN(prefix##scanf, prefix##vscanf, (const char *format), scan_stream, from_stream, stdin)

int c89_vsscanf(const char *text, const char *format, va_list list) __asm__("vsscanf");
int c89_vfscanf(FILE *stream, const char *format, va_list list) __asm__("vfscanf");
int c99_vsscanf(const char *text, const char *format, va_list list) __asm__("__isoc99_vsscanf");
int c99_vfscanf(FILE *stream, const char *format, va_list list) __asm__("__isoc99_vfscanf");

SCAN_FAMILY(, c89_vsscanf, c89_vfscanf)
SCAN_FAMILY(__isoc99_, c99_vsscanf, c99_vfscanf)
SCAN_FAMILY(__isoc23_, c23_vsscanf ? c23_vsscanf : c99_vsscanf,
            c23_vfscanf ? c23_vfscanf : c99_vfscanf)
