#include "report/markup.h"

#include "base/memory.h"
#include "report/legible.h"

#include <assert.h>
#include <stdarg.h>
#include <stdint.h>

static void put_escaped(FILE *out, const char *raw)
{
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    char *text = legible_text(raw, strlen(raw));
    for (const char *rest = text; *rest;) {
        rest += fwrite(rest, 1, strcspn(rest, special), out);
        if (*rest)
            fputs(entities[strchr(special, *rest++) - special], out);
    }
    free(text);
}

/* Prints the conversion at `spec`, and gives its length. */
static size_t convert(FILE *out, const char *spec, va_list *arguments)
{
    const char *text;
    switch (*spec) {
    case 's':
        text = va_arg(*arguments, const char *);
        put_escaped(out, text ? text : "");
        return 1;
    case 'u':
        fprintf(out, "%u", va_arg(*arguments, uint32_t));
        return 1;
    case 'z':
        fprintf(out, "%zu", va_arg(*arguments, size_t));
        return 2;
    case '.':
        fprintf(out, "%.*f", spec[1] - '0', va_arg(*arguments, double));
        return 3;
    default:
        assert(*spec == '%');
        fputc('%', out);
        return 1;
    }
}

void markup_printf(FILE *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    while (*format) {
        const size_t plain = strcspn(format, "%");
        fwrite(format, 1, plain, out);
        format += plain;
        if (*format)
            format += 1 + convert(out, format + 1, &arguments);
    }
    va_end(arguments);
}
