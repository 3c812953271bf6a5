/* Edits a sequence as a sequence. A call that is added brings the calls that make its objects. */
#include "sequence.h"

#include <math.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *one, size_t one_size, const uint8_t *other,
                                 size_t other_size, uint8_t *child, size_t room, unsigned seed);

enum { MOST_DEPTH = 3, MOST_EDITS = 3, LONGEST_DRAWN = 16, MOST_GROWTH = 32 };

#define COUNT(array) (sizeof(array) / sizeof *(array))

struct editor {
    struct unit_sequence sequence;
    uint64_t random;
    uint8_t store[8 * UNIT_MOST_BYTES]; /* For new fields. */
    size_t stored;
};

static struct editor editor;

static uint64_t below(uint64_t count)
{
    uint64_t mixed = editor.random += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return (mixed ^ mixed >> 31) % count;
}

static struct unit_field field_of(const void *bytes, size_t size)
{
    uint8_t *copy = memcpy(editor.store + editor.stored, bytes, size);
    editor.stored += size;
    return (struct unit_field){copy, size, false};
}

/* Fields */

static bool has_bytes(const struct unit_slot *slot)
{
    return slot->role == ROLE_string || slot->role == ROLE_buffer || slot->role == ROLE_strings ||
           slot->role == ROLE_path;
}

/* NULL if the call that is tried has none. */
static struct unit_field *some_bytes(struct unit_sequence *sequence)
{
    struct unit_call *call = sequence->count ? &sequence->calls[below(sequence->count)] : NULL;
    const struct unit_function *function = call ? unit_function_of(call->id) : NULL;
    struct unit_field *chosen = NULL;
    for (uint32_t i = 0, seen = 0; function && i < function->count; i++)
        if (has_bytes(&function->slots[i]) && below(++seen) == 0)
            chosen = &call->fields[i];
    return chosen;
}

static struct unit_field draw_number(const struct unit_slot *slot)
{
    static const double reals[] = {0, 1, -1, 0.5, 0.1, 42, 1e10, -1e10, 1e-7, 1e300, INFINITY, NAN};
    const uint64_t power = UINT64_C(1) << below(8 * (uint64_t)slot->size);
    const uint64_t numbers[] = {0,          1,          below(4), below(16),
                                below(256), UINT64_MAX, power,    power - 1};
    if (slot->form == FORM_REAL)
        return field_of(&reals[below(COUNT(reals))], sizeof *reals);
    if (slot->choice_count)
        return field_of(&slot->choices[below(slot->choice_count)], slot->size);
    return field_of(&numbers[below(COUNT(numbers))], slot->size);
}

/* A key is of most use if another call has it too. */
static struct unit_field draw_bytes(const struct unit_slot *slot)
{
    const struct unit_field *other = below(2) ? some_bytes(&editor.sequence) : NULL;
    uint8_t bytes[LONGEST_DRAWN * sizeof(double)];
    const size_t size = below(below(2) ? 3 : LONGEST_DRAWN) * (slot->size <= 8 ? slot->size : 1);
    const bool is_text = slot->size == 1 && below(4);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(is_text ? 'a' + below(3) : below(2) * below(256));
    return other ? (struct unit_field){other->bytes, other->size, false} : field_of(bytes, size);
}

static struct unit_field draw_field(const struct unit_slot *slot)
{
    enum { NULL_RARITY = 12 };
    const uint16_t room = (uint16_t)below(UINT64_C(4) << below(11));
    if (slot->is_nullable && below(NULL_RARITY) == 0)
        return (struct unit_field){.is_null = true};
    if (slot->role == ROLE_number)
        return draw_number(slot);
    if (slot->role == ROLE_room)
        return field_of(&room, sizeof room);
    if (slot->role == ROLE_object || (slot->role == ROLE_out && slot->form == FORM_INTEGER))
        return field_of(&(uint8_t){(uint8_t)(below(2) * below(4))}, 1);
    return has_bytes(slot) ? draw_bytes(slot) : (struct unit_field){0};
}

/* Calls */

static bool makes(const struct unit_function *function, uint32_t type)
{
    for (uint32_t i = 0; i <= function->count; i++) {
        const struct unit_slot *slot = &function->slots[i];
        if (slot->type == type &&
            (i == function->count || slot->role == ROLE_fresh || slot->role == ROLE_out))
            return true;
    }
    return false;
}

static bool takes(const struct unit_function *function, uint32_t type)
{
    for (uint32_t i = 0; i < function->count; i++)
        if (function->slots[i].role == ROLE_object && function->slots[i].type == type)
            return true;
    return false;
}

enum need { NEED_TARGET, NEED_MAKER, NEED_USER };

/* NULL if there is none. */
static const struct unit_function *draw_function(enum need need, uint32_t type)
{
    const struct unit_function *chosen = NULL;
    uint32_t seen = 0;
    for (const struct unit_function *each = unit_functions;
         each < unit_functions + unit_function_count; each++) {
        if (!each->is_chosen)
            continue;
        const bool fits = need == NEED_MAKER
                              ? makes(each, type) && !takes(each, type)
                              : each->is_target && (need == NEED_TARGET || takes(each, type));
        if (fits && below(++seen) == 0)
            chosen = each;
    }
    return chosen;
}

static size_t count_makers(uint32_t type, size_t end)
{
    size_t count = 0;
    for (size_t i = 0; i < end; i++)
        count += makes(unit_function_of(editor.sequence.calls[i].id), type);
    return count;
}

/* Gives the place after it. */
static size_t add_call(const struct unit_function *function, size_t at, uint32_t depth)
{
    enum { SPARE_RARITY = 8 };
    struct unit_call call = {.id = function->id};
    for (uint32_t i = 0, needed = 0; i < function->count; i++) {
        const struct unit_slot *slot = &function->slots[i];
        call.fields[i] = draw_field(slot);
        if (slot->role != ROLE_object || call.fields[i].is_null || depth == MOST_DEPTH)
            continue;
        needed = i && slot[-1].type == slot->type ? needed + 1 : 1;
        const bool lacks =
            count_makers(slot->type, at) < needed || slot->is_kept || below(SPARE_RARITY) == 0;
        const struct unit_function *maker = lacks ? draw_function(NEED_MAKER, slot->type) : NULL;
        at = maker ? add_call(maker, at, depth + 1) : at;
        if (needed > 1 && below(2)) /* They come in the order of their making. */
            call.fields[i - 1] = field_of(&(uint8_t){1}, 1);
    }
    return at + unit_sequence_insert(&editor.sequence, at, &call);
}

/* Edits. All but the first need a call. */

static void add_some_call(void)
{
    const size_t count = editor.sequence.count, at = below(2) ? count : below(count + 1);
    const struct unit_function *function = NULL;
    if (at && below(4)) {
        const struct unit_function *earlier = unit_function_of(editor.sequence.calls[below(at)].id);
        function = draw_function(NEED_USER, earlier->slots[below(earlier->count + 1)].type);
    }
    function = function ? function : draw_function(NEED_TARGET, 0);
    if (function)
        add_call(function, at, 0);
}

static struct unit_call *some_call(void)
{
    return &editor.sequence.calls[below(editor.sequence.count)];
}

static void remove_call(void)
{
    unit_sequence_remove(&editor.sequence, below(editor.sequence.count));
}

static void repeat_call(void)
{
    unit_sequence_insert(&editor.sequence, below(editor.sequence.count) + 1, some_call());
}

/* Functions that are declared side by side often take the same. */
static void change_function(void)
{
    enum { REACH = 4 };
    struct unit_call *call = some_call();
    const size_t index = (size_t)(unit_function_of(call->id) - unit_functions);
    const struct unit_function *other =
        &unit_functions[(index + REACH * (unit_function_count - 1) + below(2 * REACH + 1)) %
                        unit_function_count];
    call->id = other->is_chosen ? other->id : call->id;
}

static void redraw_field(void)
{
    struct unit_call *call = some_call();
    const struct unit_function *function = unit_function_of(call->id);
    const size_t index = below(function->count + !function->count);
    if (function->count)
        call->fields[index] = draw_field(&function->slots[index]);
}

static void edit_bytes(void)
{
    struct unit_field *field = some_bytes(&editor.sequence);
    if (!field || field->size > UNIT_MOST_BYTES)
        return;
    uint8_t *bytes = editor.store + editor.stored;
    if (field->size)
        memcpy(bytes, field->bytes, field->size);
    const size_t room = field->size + MOST_GROWTH;
    *field = (struct unit_field){bytes, LLVMFuzzerMutate(bytes, field->size, room), false};
    editor.stored += room;
}

static void begin(const uint8_t *data, size_t size, unsigned seed)
{
    editor.random = seed;
    editor.stored = 0;
    unit_sequence_read(&editor.sequence, data, size);
}

/* Fields may still point into `data`. */
static size_t finish(uint8_t *data, size_t room)
{
    static uint8_t written[UNIT_MOST_BYTES];
    const size_t size = unit_sequence_write(&editor.sequence, written,
                                            room < sizeof written ? room : sizeof written);
    memcpy(data, written, size);
    return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    static void (*const edits[])(void) = {
        add_some_call,   add_some_call, add_some_call, add_some_call, remove_call, repeat_call,
        change_function, redraw_field,  redraw_field,  redraw_field,  edit_bytes,  edit_bytes};
    begin(data, size, seed);
    for (uint64_t left = 1 + below(MOST_EDITS); left > 0; left--)
        edits[editor.sequence.count ? below(COUNT(edits)) : 0]();
    return finish(data, room);
}

/* It takes a field of bytes from the other, or a run of its calls. */
size_t LLVMFuzzerCustomCrossOver(const uint8_t *one, size_t one_size, const uint8_t *other,
                                 size_t other_size, uint8_t *child, size_t room, unsigned seed)
{
    static struct unit_sequence donor;
    begin(one, one_size, seed);
    unit_sequence_read(&donor, other, other_size);
    struct unit_field *mine = some_bytes(&editor.sequence), *theirs = some_bytes(&donor);
    if (mine && theirs && below(2)) {
        *mine = *theirs;
        return finish(child, room);
    }
    size_t at = below(editor.sequence.count + 1);
    const size_t first = below(2) * below(donor.count + 1);
    for (size_t i = first, end = first + 1 + below(donor.count + 1); i < end && i < donor.count;
         i++)
        at += unit_sequence_insert(&editor.sequence, at, &donor.calls[i]);
    return finish(child, room);
}
