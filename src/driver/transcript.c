#include "transcript.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_TEXT = 600, LONGEST_PIECE = 128 };

int __asan_address_is_poisoned(const volatile void *address);

static char pending[4096]; /* stdio would allocate. */
static size_t pending_size;

bool unit_transcript_is_on(void)
{
    static int is_on = -1;
    if (is_on < 0)
        is_on = getenv("PATHSMITH_OBSERVE") != NULL;
    return is_on;
}

/* The buffer that stdio would allocate for a library that prints would look leaked. */
void unit_transcript_begin(void)
{
    static char buffer[BUFSIZ];
    static bool has_begun;
    if (!has_begun)
        setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    has_begun = true;
}

void unit_transcript_flush(void)
{
    if (pending_size)
        (void)!write(STDOUT_FILENO, pending, pending_size);
    pending_size = 0;
}

__attribute__((format(printf, 1, 2))) static void put(const char *format, ...)
{
    if (pending_size + LONGEST_PIECE > sizeof pending)
        unit_transcript_flush();
    va_list arguments;
    va_start(arguments, format);
    pending_size += (size_t)vsnprintf(pending + pending_size, LONGEST_PIECE, format, arguments);
    va_end(arguments);
}

void unit_transcribe(enum unit_event event, size_t first, size_t second, struct unit_datum datum)
{
#define X(word) #word,
    static const char *const words[] = {UNIT_EVENTS(X)};
#undef X
    if (!unit_transcript_is_on())
        return;
    put(UNIT_PREFIX "%s %zu %zu %c", words[event], first, second,
        datum.tag ? (char)datum.tag : TAG_NOTHING);
    if (datum.tag == TAG_INTEGER || datum.tag == TAG_OBJECT)
        put("%" PRId64, datum.value.integer);
    if (datum.tag == TAG_REAL)
        put("%a", datum.value.real);
    for (size_t i = 0; datum.tag == TAG_BYTES && i < datum.size; i++)
        put("%02x", ((const uint8_t *)datum.value.pointer)[i]);
    put("\n");
}

/* It may lack its end, or be what an earlier run has freed. */
static struct unit_datum text_at(char *text)
{
    enum { FIRST_PAGE = 4096 };
    for (size_t size = 0; (uintptr_t)text >= FIRST_PAGE && size <= MOST_TEXT &&
                          !__asan_address_is_poisoned(text + size);
         size++)
        if (!text[size])
            return (struct unit_datum){TAG_BYTES, {.pointer = text}, size};
    return (struct unit_datum){.tag = TAG_POINTER};
}

struct unit_datum unit_datum_at(const void *address, const struct unit_slot *slot)
{
    union unit_value value = {0};
    float single;
    const uint32_t spare = 64 - 8 * slot->size;
    if (slot->form == FORM_NOTHING)
        return (struct unit_datum){.tag = TAG_NOTHING};
    memcpy(&value, address, slot->form >= FORM_TEXT ? sizeof(void *) : slot->size);
    if (slot->form == FORM_INTEGER && slot->is_signed)
        value.integer = (int64_t)((uint64_t)value.integer << spare) >> spare;
    if (slot->form == FORM_REAL && slot->size == sizeof single) {
        memcpy(&single, address, sizeof single);
        value.real = single;
    }
    if (slot->form < FORM_TEXT)
        return (struct unit_datum){slot->form == FORM_REAL ? TAG_REAL : TAG_INTEGER, value, 0};
    if (value.pointer && slot->form == FORM_TEXT && unit_transcript_is_on())
        return text_at(value.pointer);
    return (struct unit_datum){.tag = value.pointer ? TAG_POINTER : TAG_NULL};
}
