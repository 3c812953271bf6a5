/* Makes the calls of an input, then describes and destroys what they have made.
 *
 * A run that proves to be misuse is given up, and not kept. Neither is one that leaves blocks
 * behind for what may be our own fault. If they can only be the library's, it has leaked.
 *
 * Once a call of libc has been made to fail, a run only tidies up, as a caller would on an error.
 */
#include "run.h"

#include "blocks.h"
#include "failures.h"
#include "observation.h"
#include "preconditions.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_REFERENCES = 4 };

struct run {
    struct unit_objects objects;
    struct unit_loans loans;
    uint32_t calls;
    bool is_misuse;
    bool may_leak; /* By our own fault. */
};

struct step {
    const struct unit_function *function;
    struct unit_arguments arguments;
    struct unit_objects before;
    uint32_t number;
    uint32_t passed; /* Objects. */
    int32_t made[UNIT_MOST_SLOTS + 1];
};

static bool is_zeros(const uint8_t *bytes, size_t size)
{
    while (size && !bytes[size - 1])
        size--;
    return !size;
}

static bool points_to_block(const void *start, size_t size)
{
    for (void *const *word = start; size >= sizeof *word; word++, size -= sizeof *word)
        if (unit_block_at(*word))
            return true;
    return false;
}

/* Results */

/* A plain block is the caller's only if this call has allocated it. */
static int32_t adopt(struct run *run, const struct step *step, void *pointer,
                     const struct unit_slot *slot)
{
    const struct unit_block *block = unit_block_at(pointer);
    const bool is_new = block && block->start == pointer && block->born == step->number;
    if (!pointer || (slot->type == UNIT_BLOCK && (!is_new || slot->is_const)))
        return UNIT_NONE;
    const int32_t number = unit_objects_add(&run->objects, pointer, slot, step->number);
    run->may_leak |= number == UNIT_NONE;
    return number;
}

/* A struct that is not the first parameter may not be there to be filled in. After a failure,
 * nothing says whether one has been. */
static int32_t adopt_struct(struct run *run, const struct step *step, uint32_t index)
{
    const struct unit_slot *slot = &step->function->slots[index];
    void *pointer = step->arguments.values[index].pointer;
    const bool is_blank = pointer && is_zeros(pointer, slot->size);
    if (unit_failures_have_struck()) {
        run->may_leak |= !is_blank;
        return UNIT_NONE;
    }
    const int32_t number = is_blank && index && index < step->function->count
                               ? UNIT_NONE
                               : adopt(run, step, pointer, slot);
    if (number != UNIT_NONE) {
        run->objects.items[number].was_blank = is_blank;
        run->objects.items[number].has_blocks = points_to_block(pointer, slot->size);
    }
    return number;
}

/* `index` is that of a parameter, or their count. */
static int32_t take_result(struct run *run, const struct step *step, uint32_t index)
{
    const struct unit_slot *slot = &step->function->slots[index];
    const union unit_value *value = &step->arguments.values[index];
    const bool is_result = index == step->function->count;
    const void *address = is_result ? value : value->pointer;
    if (slot->role == ROLE_fresh)
        return adopt_struct(run, step, index);
    if (!address ||
        !(is_result || slot->role == ROLE_out || (slot->role == ROLE_length && slot->is_indirect)))
        return UNIT_NONE;
    unit_transcribe(EVENT_gives, index, 0, unit_datum_at(address, slot));
    return slot->form >= FORM_TEXT ? adopt(run, step, *(void *const *)address, slot) : UNIT_NONE;
}

static void introduce(struct run *run, const struct step *step, uint32_t index)
{
    struct unit_objects *objects = &run->objects;
    const int32_t number = step->made[index];
    unit_transcribe(EVENT_makes, index, 0, (struct unit_datum){TAG_OBJECT, {number}, 0});
    if ((uint32_t)number < step->before.count)
        return;
    for (uint32_t i = 0; i < step->before.count; i++)
        objects->items[number].was_held |= objects->items[i].reaches >> number & 1;
    if (step->function->count && objects->items[number].was_held)
        objects->items[number].parent = step->arguments.objects[0];
    if (!step->function->fills &&
        (index || !step->function->count || !objects->items[number].is_ours))
        unit_observe_members(objects, number);
}

/* Relations */

/* An object that has a holder must not get a second, nor be given to its own child. A struct whose
 * blocks another argument has taken over is spent. */
static void check_argument(struct run *run, const struct step *step, uint32_t index)
{
    const int32_t number = step->arguments.objects[index];
    struct unit_object *object = &run->objects.items[number];
    for (uint32_t i = 0; i < index; i++) {
        const int32_t holder = step->arguments.objects[i];
        if (holder == UNIT_NONE || holder == number)
            continue;
        const uint32_t gained =
            run->objects.items[holder].reaches & ~step->before.items[holder].reaches;
        run->may_leak |= object->is_ours && !step->function->slots[index].is_const;
        if (gained & unit_bit(number)) {
            run->is_misuse |=
                !object->is_ours && (unit_objects_is_held(&step->before, (uint32_t)number) ||
                                     step->before.items[number].reaches & unit_bit(holder));
            object->was_held = true;
            object->parent = holder;
            unit_transcribe(EVENT_keeps, index, 0, (struct unit_datum){0});
        } else if (object->is_ours &&
                   (run->objects.dangling & unit_bit(number) ||
                    unit_blocks_are_shared(unit_bit(number) | unit_bit(holder)))) {
            object->is_alive = false;
        }
    }
}

/* A struct that a call on another object has wiped, or has left without its blocks, is destroyed.
 * An object that has failed, or is finished, is only read. */
static void check_state(struct run *run, const struct step *step, uint32_t index)
{
    struct unit_object *object = &run->objects.items[step->arguments.objects[index]];
    const struct unit_type *type = &unit_types[object->type];
    const struct unit_block *block = object->is_alive ? unit_block_at(object->pointer) : NULL;
    if (!block || step->function->fills)
        return;
    const bool had_blocks = object->has_blocks;
    object->has_blocks = object->is_ours && points_to_block(block->start, block->size);
    if (index && object->is_ours &&
        (had_blocks ? !object->has_blocks
                    : !object->was_blank && is_zeros(block->start, block->size)))
        object->is_alive = false;
    const struct unit_slot *error = type->error == UNIT_NONE ? NULL : &type->members[type->error];
    object->is_const |=
        (step->function->finishes && !index) ||
        (error && !is_zeros((uint8_t *)object->pointer + error->offset, error->size));
}

/* The library could not have known of such an object, and so has left it with what is freed. */
static bool is_stranger_left_dangling(const struct run *run, const struct step *step)
{
    uint32_t related = step->passed;
    for (uint32_t i = 0; i < run->objects.count; i++) {
        const uint32_t reaches = run->objects.items[i].reaches;
        related |= step->passed >> i & 1 ? reaches : 0;
        related |= i >= step->before.count || reaches & step->passed ? 1u << i : 0;
    }
    return run->objects.dangling & ~related;
}

static uint32_t shared_by(const struct step *step)
{
    for (uint32_t i = 0; i < step->function->count; i++)
        if (step->function->slots[i].is_shared)
            return step->passed | unit_bit(step->made[step->function->count]);
    return 0;
}

/* A test must not touch a file of its user's, whatever a string happens to name. */
static bool names_file(const struct step *step)
{
    struct stat status;
    for (uint32_t i = 0; unit_transcript_is_on() && i < step->function->count; i++) {
        const char *text = step->arguments.values[i].pointer;
        const struct unit_block *block =
            step->function->slots[i].role == ROLE_string ? unit_block_at(text) : NULL;
        if (block && !block->died && stat(text, &status) == 0 && S_ISREG(status.st_mode))
            return true;
    }
    return false;
}

/* Calls */

static void take_stock(struct run *run, struct step *step)
{
    const struct unit_function *function = step->function;
    for (uint32_t i = 0; i <= function->count; i++)
        step->made[i] = take_result(run, step, i);
    unit_objects_survey(&run->objects);
    for (uint32_t i = 0; i <= function->count; i++)
        if (step->made[i] != UNIT_NONE)
            introduce(run, step, i);
    for (uint32_t i = 0; i < function->count; i++) {
        const int32_t number = step->arguments.objects[i];
        if (number == UNIT_NONE)
            continue;
        step->passed |= unit_bit(number);
        check_argument(run, step, i);
        check_state(run, step, i);
        if (unit_types[function->slots[i].type].is_fed && !function->fills && !function->destroys)
            unit_observe_members(&run->objects, number);
    }
    unit_objects_freeze(&run->objects, shared_by(step));
    unit_observe_loans(&run->loans, true);
    run->is_misuse |= unit_blocks_are_lost() || names_file(step) ||
                      (!function->destroys && is_stranger_left_dangling(run, step));
}

/* `position` is the call's in the input, from 1. */
static void perform(struct run *run, struct unit_request request, size_t position)
{
    static struct step step;
    step.function = request.function;
    step.passed = 0;
    request.call = run->calls;
    if (run->is_misuse ||
        !unit_arguments_make(&step.arguments, &request, &run->objects, &run->loans))
        return;
    run->calls++;
    step.before = run->objects;
    unit_transcribe(EVENT_call, (size_t)(step.function - unit_functions), position,
                    (struct unit_datum){0});
    for (uint32_t i = 0; i < step.function->count; i++)
        unit_transcribe(EVENT_takes, i, 0, step.arguments.data[i]);
    unit_observe_loans(&run->loans, false);
    unit_transcript_flush();
    unit_failures_begin_call();
    step.number = unit_blocks_step();
    run->is_misuse =
        names_file(&step) || !unit_call_if_allowed(step.function, step.arguments.values);
    if (!run->is_misuse)
        take_stock(run, &step);
}

static void apply(struct run *run, int32_t function, int32_t object)
{
    static const struct unit_call plain;
    perform(run, (struct unit_request){&unit_functions[function], plain.fields, .object = object},
            0);
}

static void describe_all(struct run *run)
{
    for (uint32_t i = 0, count = run->objects.count; i < count && !unit_failures_have_struck();
         i++) {
        const struct unit_object *object = &run->objects.items[i];
        const int32_t describer = unit_types[object->type].describer;
        if (describer != UNIT_NONE && object->is_alive && !object->is_const &&
            !unit_objects_is_held(&run->objects, i))
            apply(run, describer, (int32_t)i);
    }
}

static void destroy_all(struct run *run)
{
    struct unit_objects *objects = &run->objects;
    for (int32_t next; !run->is_misuse && (next = unit_objects_next_to_go(objects)) != UNIT_NONE;) {
        struct unit_object *object = &objects->items[next];
        const struct unit_function *destructor = &unit_functions[object->destructor];
        const uint32_t tries =
            destructor->counts_references && !object->is_ours ? MOST_REFERENCES : 1;
        for (uint32_t i = 0; i < tries && object->is_alive; i++)
            apply(run, object->destructor, next);
        run->may_leak |= (object->is_alive && !object->is_ours) ||
                         (object->type != UNIT_BLOCK && destructor->slots->type == UNIT_BLOCK);
        object->is_alive = false;
    }
    for (uint32_t i = 0; i < objects->count; i++)
        run->may_leak |= objects->items[i].is_alive && objects->items[i].born;
}

int unit_run(const uint8_t *data, size_t size)
{
    static struct run run;
    static struct unit_sequence sequence;
    unit_transcript_begin();
    run.objects.count = run.objects.frozen = run.calls = 0;
    run.loans.count = 0;
    run.is_misuse = run.may_leak = run.loans.has_file = false;
    unit_sequence_read(&sequence, data, size);
    unit_blocks_begin();
    unit_failures_begin_run();
    for (size_t i = 0; i < sequence.count && !unit_failures_have_struck(); i++) {
        const struct unit_call *call = &sequence.calls[i];
        perform(
            &run,
            (struct unit_request){unit_function_of(call->id), call->fields, .object = UNIT_NONE},
            i + 1);
    }
    describe_all(&run);
    destroy_all(&run);
    run.is_misuse |= !unit_loans_end(&run.loans);
    const size_t left = unit_blocks_end(run.is_misuse || run.may_leak);
    if (!run.is_misuse)
        unit_transcribe(EVENT_ends, left, 0, (struct unit_datum){0});
    unit_transcript_flush();
    return run.is_misuse || (left && run.may_leak) ? -1 : 0;
}

char *unit_stream_dump(FILE *stream)
{
    char *text = calloc(UNIT_ROOM, 1);
    fflush(stream);
    rewind(stream);
    (void)!fread(text, 1, UNIT_ROOM - 1, stream);
    return text;
}

FILE *unit_stream_of(const void *bytes, size_t size)
{
    const int fd = (int)syscall(SYS_memfd_create, "unit", 0);
    (void)!pwrite(fd, bytes, size, 0);
    return fd < 0 ? NULL : fdopen(fd, "r+");
}
