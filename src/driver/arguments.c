#include "arguments.h"

#include "blocks.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_ROOM = 4096 };

struct making {
    struct unit_arguments *arguments;
    const struct unit_request *request;
    const struct unit_objects *objects;
    struct unit_loans *loans;
    uint32_t index; /* Of the parameter, whose these are. */
    const struct unit_slot *slot;
    const struct unit_field *field;
};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static uint64_t number_in(const struct unit_field *field)
{
    uint64_t number = 0;
    for (size_t i = 0; i < least(field->size, sizeof number); i++)
        number |= (uint64_t)field->bytes[i] << 8 * i;
    return number;
}

static void turn_to(struct making *making, uint32_t index)
{
    making->index = index;
    making->slot = &making->request->function->slots[index];
    making->field = &making->request->fields[index];
}

static bool is_null(const struct making *making)
{
    return making->slot->role == ROLE_null || (making->field->is_null && making->slot->is_nullable);
}

/* Objects */

/* Few functions allow for arguments that are parts of each other, unless that is their point. */
static bool goes_with(const struct making *making, uint32_t number, uint32_t earlier)
{
    const struct unit_slot *slot = making->slot, *slots = making->request->function->slots;
    const int32_t other = making->arguments->objects[earlier];
    const struct unit_object *objects = making->objects->items;
    if (other == UNIT_NONE)
        return true;
    const bool is_part = objects[other].reaches >> number & 1;
    if (slot->partner == (int32_t)earlier)
        return is_part && (objects[number].parent == other || slot->type != slots[earlier].type);
    if ((slot->is_const && slots[earlier].is_const) ||
        (slot->type != slots[earlier].type && !slot->is_kept))
        return true;
    return other != (int32_t)number && !is_part && !(objects[number].reaches & unit_bit(other));
}

static bool is_fit(const struct making *making, uint32_t number)
{
    const struct unit_object *object = &making->objects->items[number];
    const struct unit_slot *slot = making->slot;
    const bool is_const = object->is_const || making->objects->frozen >> number & 1;
    bool fits = object->is_alive && object->type == slot->type && (slot->is_const || !is_const) &&
                (slot->destructor == UNIT_NONE || slot->destructor == object->destructor) &&
                !(slot->is_kept && unit_objects_is_held(making->objects, number));
    for (uint32_t i = 0; fits && i < making->index; i++)
        fits = goes_with(making, number, i);
    return fits;
}

/* A field of zeros chooses the latest. Only the end of a run destroys any. */
static int32_t choose_object(const struct making *making)
{
    int32_t fit[UNIT_MOST_OBJECTS];
    size_t count = 0;
    if (making->request->object != UNIT_NONE || making->request->function->destroys)
        return making->request->object;
    for (uint32_t number = making->objects->count; number-- > 0;)
        if (is_fit(making, number))
            fit[count++] = (int32_t)number;
    return count ? fit[number_in(making->field) % count] : UNIT_NONE;
}

/* Memory */

/* Its size is exact, so that a step past its end is seen. */
static void *lend(const struct making *making, size_t size, size_t copied, bool is_output)
{
    uint8_t *bytes = calloc(size, 1); // NOLINT(clang-analyzer-optin.portability.UnixAPI)
    if (copied)
        unit_copy(bytes, making->field->bytes, copied);
    making->loans->items[making->loans->count++] = (struct unit_loan){
        bytes, size, making->request->call, making->index, .is_output = is_output};
    making->arguments->values[making->index].pointer = bytes;
    return bytes;
}

static struct unit_datum bytes_of(const struct making *making, size_t size)
{
    return (struct unit_datum){TAG_BYTES, {.pointer = (void *)making->field->bytes}, size};
}

static struct unit_datum make_string(const struct making *making)
{
    const struct unit_field *field = making->field;
    const size_t length = field->size ? strnlen((const char *)field->bytes, field->size) : 0;
    lend(making, length + 1, length, !making->slot->is_const);
    return bytes_of(making, length);
}

static struct unit_datum make_buffer(const struct making *making)
{
    const struct unit_slot *slot = making->slot;
    const size_t count = making->arguments->lengths[making->index] =
        least(making->field->size / slot->size, slot->extent ? slot->extent : SIZE_MAX);
    lend(making, slot->size * unit_buffer_length(count, slot->extent, slot->has_length),
         slot->size * count, !slot->is_const);
    return bytes_of(making, slot->size * count);
}

static struct unit_datum make_room(const struct making *making)
{
    const struct unit_slot *slot = making->slot;
    const size_t count = making->arguments->lengths[making->index] =
        slot->extent       ? slot->extent
        : slot->has_length ? number_in(making->field) % (MOST_ROOM + 1)
                           : UNIT_ROOM;
    lend(making, slot->size * count, 0, true);
    return (struct unit_datum){TAG_INTEGER, {(int64_t)count}, 0};
}

/* One block has the strings, and then the array. */
static struct unit_datum make_strings(const struct making *making)
{
    const size_t size = making->field->size, start = (size / sizeof(char *) + 1) * sizeof(char *);
    char *text = lend(making, start + (size + 1) * sizeof(char *), size, false);
    char **list = making->arguments->values[making->index].pointer = text + start;
    for (const char *end = text + size; text < end; text += strlen(text) + 1)
        list[making->arguments->lengths[making->index]++] = text;
    return bytes_of(making, size);
}

static struct unit_datum make_path(const struct making *making)
{
    const int fd = open(UNIT_FILE, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    (void)!write(fd, making->field->bytes, making->field->size);
    close(fd);
    making->loans->has_file = true;
    making->arguments->values[making->index].pointer = (void *)UNIT_FILE;
    return bytes_of(making, making->field->size);
}

/* Numbers */

static int64_t keep_in_bounds(const struct unit_slot *slot, int64_t number)
{
    const uint64_t span = (uint64_t)slot->high - (uint64_t)slot->low + 1;
    if (slot->has_range)
        return span ? (int64_t)((uint64_t)slot->low +
                                ((uint64_t)number - (uint64_t)slot->low) % span)
                    : number;
    for (uint32_t i = 0; i < slot->choice_count; i++)
        if (slot->choices[i] == number)
            return number;
    return slot->choice_count ? slot->choices[(uint64_t)number % slot->choice_count] : number;
}

/* A byte that this leaves as it was stays symbolic. */
static struct unit_datum make_number(const struct making *making)
{
    const struct unit_slot *slot = making->slot;
    union unit_value *value = &making->arguments->values[making->index];
    if (making->field->size)
        unit_copy(
            value, making->field->bytes,
            least(making->field->size, slot->form == FORM_REAL ? sizeof(double) : slot->size));
    if (slot->form == FORM_REAL)
        return (struct unit_datum){TAG_REAL, *value, 0};
    value->integer = keep_in_bounds(slot, unit_datum_at(value, slot).value.integer);
    return unit_datum_at(value, slot);
}

static struct unit_datum make_length(const struct making *making)
{
    const struct unit_slot *slot = making->slot;
    const uint64_t greatest = UINT64_MAX >> (64 - 8 * slot->size + slot->is_signed);
    const int64_t length = (int64_t)least(making->arguments->lengths[slot->partner], greatest);
    if (slot->is_indirect)
        memcpy(lend(making, slot->size, 0, false), &length, slot->size);
    else
        making->arguments->values[making->index].integer = length;
    return (struct unit_datum){TAG_INTEGER, {length}, 0};
}

static struct unit_datum make_end(const struct making *making)
{
    const int32_t partner = making->slot->partner;
    const size_t length = making->arguments->lengths[partner];
    uint8_t *start = making->arguments->values[partner].pointer;
    making->arguments->values[making->index].pointer =
        start ? start + length * making->slot->size : NULL;
    return (struct unit_datum){start ? TAG_INTEGER : TAG_NULL, {(int64_t)length}, 0};
}

/* The call may read the number too. It is small, since it may say how much room there is. */
static struct unit_datum make_out(const struct making *making)
{
    const struct unit_slot *slot = making->slot;
    uint8_t *cell = lend(making, slot->size, 0, false);
    if (slot->form != FORM_INTEGER || !making->field->size || slot->choice_count)
        return (struct unit_datum){.tag = TAG_POINTER};
    unit_copy(cell, making->field->bytes, 1);
    return unit_datum_at(cell, slot);
}

static struct unit_datum make_argument(const struct making *making)
{
    const struct unit_slot *slot = making->slot;
    union unit_value *value = &making->arguments->values[making->index];
    const int32_t object = making->arguments->objects[making->index];
    switch (is_null(making) ? ROLE_null : slot->role) {
    case ROLE_number:
        return make_number(making);
    case ROLE_length:
        return make_length(making);
    case ROLE_end:
        return make_end(making);
    case ROLE_string:
        return make_string(making);
    case ROLE_buffer:
        return make_buffer(making);
    case ROLE_room:
        return make_room(making);
    case ROLE_strings:
        return make_strings(making);
    case ROLE_path:
        return make_path(making);
    case ROLE_object:
        if (slot->is_indirect)
            *(void **)lend(making, sizeof(void *), 0, false) =
                making->objects->items[object].pointer;
        else
            value->pointer = making->objects->items[object].pointer;
        return (struct unit_datum){TAG_OBJECT, {object}, 0};
    case ROLE_out:
        return make_out(making);
    case ROLE_fresh:
        lend(making, slot->size, 0, false);
        return (struct unit_datum){.tag = TAG_POINTER};
    case ROLE_callback:
        value->callback = slot->callback;
        return (struct unit_datum){.tag = TAG_POINTER};
    default:
        return (struct unit_datum){.tag = TAG_NULL};
    }
}

bool unit_arguments_make(struct unit_arguments *arguments, const struct unit_request *request,
                         const struct unit_objects *objects, struct unit_loans *loans)
{
    static const union unit_value zeros[UNIT_MOST_SLOTS + 1];
    struct making making = {arguments, request, objects, .loans = loans};
    const uint32_t count = request->function->count;
    for (uint32_t i = 0; i < count; i++) {
        turn_to(&making, i);
        const bool needs_object = making.slot->role == ROLE_object && !is_null(&making);
        arguments->lengths[i] = 0;
        arguments->objects[i] = needs_object ? choose_object(&making) : UNIT_NONE;
        if (needs_object && arguments->objects[i] == UNIT_NONE)
            return false;
    }
    if (loans->count + count >= sizeof loans->items / sizeof *loans->items)
        return false;
    unit_copy(arguments->values, zeros, (count + 1) * sizeof *zeros);
    for (uint32_t are_lengths = 0; are_lengths < 2; are_lengths++) {
        for (uint32_t i = 0; i < count; i++) {
            turn_to(&making, i);
            if (unit_is_measure(making.slot->role) == are_lengths)
                arguments->data[i] = make_argument(&making);
        }
    }
    turn_to(&making, count);
    if (making.slot->role == ROLE_fresh)
        lend(&making, making.slot->size, 0, false);
    return true;
}

bool unit_loans_end(struct unit_loans *loans)
{
    bool are_back = true;
    while (loans->count) {
        uint8_t *bytes = loans->items[--loans->count].bytes;
        const struct unit_block *block = unit_block_at(bytes);
        if (block && !block->died)
            free(bytes);
        else
            are_back = false;
    }
    if (loans->has_file)
        unlink(UNIT_FILE);
    return are_back;
}
