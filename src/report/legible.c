#include "report/legible.h"

#include "base/memory.h"

#include <unistr.h>

enum { REPLACEMENT = 0xfffd, CONTROL_PICTURES = 0x2400, MAX_CHARACTER_SIZE = 4 };

static uint32_t made_visible(uint32_t code)
{
    if (code < ' ')
        return code == '\t' || code == '\n' || code == '\r' ? code : CONTROL_PICTURES + code;
    const bool is_control = code >= 0x7f && code < 0xa0;
    const bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return is_control || reorders || (code | 1) == 0xffff ? REPLACEMENT : code;
}

char *legible_text(const void *bytes, size_t size)
{
    uint8_t *text = memory_new(3 * size + 1, 1), *to = text; /* A byte becomes three at most. */
    for (const uint8_t *from = bytes, *end = from + size; from < end;) {
        ucs4_t code;
        const int32_t length = u8_mbtoucr(&code, from, (size_t)(end - from));
        to += u8_uctomb(to, made_visible(length > 0 ? code : *from), MAX_CHARACTER_SIZE);
        from += MAX(length, 1);
    }
    return (char *)text;
}
