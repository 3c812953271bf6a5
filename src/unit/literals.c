#include "unit/literals.h"

#include <inttypes.h>
#include <math.h>

enum { PIECE_WIDTH = 72, ELEMENTS_A_LINE = 10 };

static bool is_printable(int64_t value)
{
    return value >= ' ' && value <= '~';
}

void literal_put_integer(FILE *out, int64_t value, const struct c_type *type)
{
    for (size_t i = 0; i < json_array_size(type->enumerators); i++) {
        const json_t *enumerator = json_array_get(type->enumerators, i);
        if (json_integer_value(json_object_get(enumerator, "value")) == value) {
            fputs(json_text_at(enumerator, "name"), out);
            return;
        }
    }
    if (type->is_char && is_printable(value))
        fprintf(out, "'%s%c'", value == '\'' || value == '\\' ? "\\" : "", (char)value);
    else if (value < 0 && !type->is_signed)
        fprintf(out, "%#" PRIx64 "u", value);
    else if (value == INT64_MIN)
        fprintf(out, "(%" PRId64 " - 1)", value + 1);
    else
        fprintf(out, "%" PRId64, value);
}

void literal_put_real(FILE *out, double value, const struct c_type *type)
{
    enum { LEAST_DIGITS = 6, MOST_DIGITS = 17 };
    const bool is_single = type->size == sizeof(float);
    char text[40];
    value = is_single ? (float)value : value;
    if (!isfinite(value)) {
        fputs(isnan(value) ? "NAN" : value > 0 ? "INFINITY" : "-INFINITY", out);
        return;
    }
    for (int digits = LEAST_DIGITS; digits <= MOST_DIGITS; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if ((is_single ? strtof(text, NULL) : strtod(text, NULL)) == value)
            break;
    }
    fprintf(out, "%s%s%s", text, strpbrk(text, ".e") ? "" : ".0", is_single ? "f" : "");
}

/* An octal escape takes up to three digits, and two question marks may begin a trigraph. */
static int put_character(FILE *out, const uint8_t *at, const uint8_t *end)
{
    static const char codes[] = "\"\\\n\t\r\b\f", letters[] = "\"\\ntrbf";
    const char *code = *at ? strchr(codes, *at) : NULL;
    const bool has_next = at + 1 < end;
    if (code)
        return fprintf(out, "\\%c", letters[code - codes]);
    if (*at == '?' && has_next && at[1] == '?')
        return fprintf(out, "?\\");
    if (is_printable(*at))
        return fprintf(out, "%c", *at);
    return fprintf(out, has_next && at[1] >= '0' && at[1] <= '7' ? "\\%03o" : "\\%o", *at);
}

void literal_put_string(FILE *out, const uint8_t *bytes, size_t size)
{
    int width = 0;
    putc('"', out);
    for (size_t i = 0; i < size; i++) {
        if (width >= PIECE_WIDTH && bytes[i] != '?') {
            fputs("\"\n        \"", out);
            width = 0;
        }
        width += put_character(out, bytes + i, bytes + size);
    }
    putc('"', out);
}

void literal_put_elements(FILE *out, const uint8_t *bytes, size_t size, const struct c_type *type)
{
    const uint32_t each = MAX(type->size, 1), spare = 64 - 8 * each;
    fputs(size < each ? "{0" : "{", out);
    for (size_t i = 0; i < size / each; i++) {
        union {
            uint64_t bits;
            float single;
            double real;
        } value = {0};
        memcpy(&value, bytes + i * each, each);
        fputs(!i ? "" : i % ELEMENTS_A_LINE ? ", " : ",\n        ", out);
        if (type->base == BASE_real)
            literal_put_real(out, each == sizeof(float) ? value.single : value.real, type);
        else
            literal_put_integer(out,
                                type->is_signed ? (int64_t)(value.bits << spare) >> spare
                                                : (int64_t)value.bits,
                                type);
    }
    putc('}', out);
}

/* The name of an array or of a pointer to a function would belong inside its type. */
void literal_put_declaration(FILE *out, const char *type, const char *name)
{
    if (strpbrk(type, "(["))
        fprintf(out, "__typeof__(%s) %s", type, name);
    else
        fprintf(out, "%s%s%s", type, type[strlen(type) - 1] == '*' ? "" : " ", name);
}
