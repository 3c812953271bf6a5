#include "triage/values.h"

#include "base/dump.h"

#include <dwarf.h>
#include <inttypes.h>

enum { MOST_ELEMENTS = 64 };

bool values_enter_type(Dwarf_Die *die)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), die) != NULL;
}

/* 0 if it has none. */
static uint64_t number_at(Dwarf_Die *die, unsigned int name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(die, name, &attribute), &number);
    return number;
}

static size_t size_of(Dwarf_Die *type)
{
    Dwarf_Word size = 0;
    dwarf_aggregate_size(type, &size);
    return size;
}

#define EACH_CHILD(child, die)                                                        \
    for (Dwarf_Die child, *more = dwarf_child(die, &(child)) ? NULL : &(child); more; \
         more = dwarf_siblingof(&(child), &(child)) ? NULL : &(child))

void values_put_type(FILE *out, Dwarf_Die type)
{
    const int tag = dwarf_tag(&type);
    const char *name = dwarf_diename(&type);
    const char *keyword = tag == DW_TAG_structure_type     ? "struct"
                          : tag == DW_TAG_union_type       ? "union"
                          : tag == DW_TAG_enumeration_type ? "enum"
                                                           : "";
    Dwarf_Die inner = type;
    if (name || *keyword)
        fprintf(out, "%s%s%s", keyword, name && *keyword ? " " : "", name ? name : "");
    else if (values_enter_type(&inner))
        values_put_type(out, inner);
    else
        fputs("void", out);
    fputs(tag == DW_TAG_pointer_type ? " *" : "", out);
    if (tag == DW_TAG_array_type)
        EACH_CHILD(range, &type)
    fprintf(out, "[%.0" PRIu64 "]", number_at(&range, DW_AT_count));
}

/* Numbers */

static int64_t bits_at(const uint8_t *bytes, size_t first, size_t count, bool is_signed)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++)
        bits |= (uint64_t)(bytes[(first + i) / 8] >> (first + i) % 8 & 1) << i;
    return is_signed && count ? (int64_t)(bits << (64 - count)) >> (64 - count) : (int64_t)bits;
}

/* `type` has been peeled. An enum has the encoding of the type below it. */
static uint64_t encoding_of(Dwarf_Die type)
{
    if (dwarf_tag(&type) == DW_TAG_enumeration_type && values_enter_type(&type))
        dwarf_peel_type(&type, &type);
    return number_at(&type, DW_AT_encoding);
}

static void put_integer(FILE *out, Dwarf_Die type, const uint8_t *bytes, size_t first, size_t count)
{
    const uint64_t encoding = encoding_of(type);
    const bool is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
    const int64_t value = bits_at(bytes, first, count, is_signed);
    EACH_CHILD(enumerator, &type)
    {
        if ((int64_t)number_at(&enumerator, DW_AT_const_value) == value) {
            fputs(dwarf_diename(&enumerator), out);
            return;
        }
    }
    if (encoding == DW_ATE_boolean && (uint64_t)value <= 1)
        fputs(value ? "true" : "false", out);
    else
        fprintf(out, is_signed ? "%" PRId64 : encoding ? "%" PRIu64 : "%#" PRIx64, value);
}

/* With the fewest digits that tell it from its neighbours. */
void values_put_real(FILE *out, const uint8_t *bytes, size_t size)
{
    enum { MOST_DIGITS = 21 };
    union {
        float single;
        double twice;
        long double extended;
    } raw = {0};
    memcpy(&raw, bytes, MIN(size, sizeof raw));
    const bool is_single = size == sizeof(float), is_double = size == sizeof(double);
    const long double value = is_single ? raw.single : is_double ? raw.twice : raw.extended;
    char text[48];
    for (int digits = 6; digits <= MOST_DIGITS; digits++) {
        snprintf(text, sizeof text, "%.*Lg", digits, value);
        if ((is_single   ? strtof(text, NULL)
             : is_double ? strtod(text, NULL)
                         : strtold(text, NULL)) == value)
            break;
    }
    fputs(text, out);
}

/* Aggregates. The last zeros of one are left out, as they may be in C. */

static size_t size_without_zeros(const uint8_t *bytes, size_t size)
{
    while (size && !bytes[size - 1])
        size--;
    return size;
}

static void put_text(FILE *out, const uint8_t *bytes, size_t size)
{
    const size_t length = size_without_zeros(bytes, size);
    char *text = dump_escaped(&(byte_array){(uint8_t *)bytes, MIN(length, MOST_ELEMENTS), 0});
    fprintf(out, "\"%s\"%s", text, length > MOST_ELEMENTS ? "..." : "");
    free(text);
}

/* `range` is the dimension that is listed, and the later ones are its siblings. */
static void put_rows(FILE *out, Dwarf_Die element, Dwarf_Die range, const uint8_t *bytes,
                     size_t size)
{
    Dwarf_Die inner;
    const bool has_rows = dwarf_siblingof(&range, &inner) == 0;
    const size_t step =
        MAX(has_rows ? size / MAX(number_at(&range, DW_AT_count), 1) : size_of(&element), 1);
    const size_t end = MAX(size_without_zeros(bytes, size), 1);
    if (!has_rows && dwarf_diename(&element) && strcmp(dwarf_diename(&element), "char") == 0) {
        put_text(out, bytes, size);
        return;
    }
    size_t at = 0;
    for (putc('{', out); at < end && at + step <= size && at < MOST_ELEMENTS * step; at += step) {
        fputs(at ? ", " : "", out);
        if (has_rows)
            put_rows(out, element, inner, bytes + at, step);
        else
            values_put(out, &element, bytes + at, step);
    }
    fputs(at < end ? ", ...}" : "}", out);
}

static void put_elements(FILE *out, Dwarf_Die array, const uint8_t *bytes, size_t size)
{
    Dwarf_Die element = array, range = array;
    values_enter_type(&element);
    dwarf_child(&array, &range);
    put_rows(out, element, range, bytes, size);
}

/* DWARF 4 may count a bit-field's place from the top of its word. */
static size_t first_bit_of(Dwarf_Die *member)
{
    const size_t first = 8 * number_at(member, DW_AT_data_member_location) +
                         number_at(member, DW_AT_data_bit_offset);
    return dwarf_hasattr(member, DW_AT_bit_offset)
               ? first + 8 * number_at(member, DW_AT_byte_size) -
                     number_at(member, DW_AT_bit_offset) - number_at(member, DW_AT_bit_size)
               : first;
}

static void put_members(FILE *out, Dwarf_Die record, const uint8_t *bytes, size_t size)
{
    const char *separator = "";
    putc('{', out);
    EACH_CHILD(member, &record)
    {
        Dwarf_Die type = member;
        if (dwarf_tag(&member) != DW_TAG_member || dwarf_hasattr(&member, DW_AT_declaration) ||
            !values_enter_type(&type) || dwarf_peel_type(&type, &type) != 0)
            continue;
        const size_t first = first_bit_of(&member), width = number_at(&member, DW_AT_bit_size);
        if (first > 8 * size || (width ? width : 8 * size_of(&type)) > 8 * size - first ||
            width > 64)
            continue;
        fputs(separator, out);
        separator = ", ";
        if (dwarf_diename(&member))
            fprintf(out, ".%s = ", dwarf_diename(&member));
        if (width)
            put_integer(out, type, bytes, first, width);
        else
            values_put(out, &type, bytes + first / 8, size_of(&type));
    }
    putc('}', out);
}

void values_put(FILE *out, const Dwarf_Die *type, const uint8_t *bytes, size_t size)
{
    Dwarf_Die peeled = type ? *type : (Dwarf_Die){0};
    const int tag = type && dwarf_peel_type(&peeled, &peeled) == 0 ? dwarf_tag(&peeled) : 0;
    if (tag == DW_TAG_array_type)
        put_elements(out, peeled, bytes, size);
    else if (tag == DW_TAG_structure_type || tag == DW_TAG_union_type || tag == DW_TAG_class_type)
        put_members(out, peeled, bytes, size);
    else if (tag && encoding_of(peeled) == DW_ATE_float)
        values_put_real(out, bytes, size);
    else if (size > sizeof(int64_t) || size & (size - 1))
        put_text(out, bytes, size);
    else if (tag)
        put_integer(out, peeled, bytes, 0, 8 * size);
    else
        fprintf(out, "%" PRId64, bits_at(bytes, 0, 8 * size, size > 1));
}
