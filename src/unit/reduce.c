/* What is plain already is left so. Zeros and empty strings would be smaller still, but a test of
 * them tells fewer mistakes apart. */
#include "unit/reduce.h"

enum { MOST_ATTEMPTS = 400, PLAIN_SIZE = 4, PLAIN_NUMBER = 300 };

struct reducer {
    struct rig *rig;
    enum rig_manner manner;
    byte_array *bytes;
    run_property *holds;
    const void *context;
    struct unit_sequence sequence; /* Points into `bytes`. */
    byte_array candidate, field;
    uint32_t attempts;
};

/* Keeps the sequence as it has been edited, or else puts it back. */
static bool attempt(struct reducer *self)
{
    bool holds = self->attempts++ < MOST_ATTEMPTS && rig_has_time(self->rig);
    if (holds) {
        sequence_encode(&self->sequence, &self->candidate);
        rig_run(self->rig, &self->candidate, self->manner);
        holds = self->holds(self->rig, self->context);
    }
    if (holds)
        SWAP(*self->bytes, self->candidate);
    unit_sequence_read(&self->sequence, self->bytes->items, self->bytes->count);
    return holds;
}

static void drop_calls(struct reducer *self)
{
    for (size_t i = self->sequence.count; i-- > 0;) {
        if (i >= self->sequence.count)
            continue;
        unit_sequence_remove(&self->sequence, i);
        attempt(self);
    }
}

static bool try_field(struct reducer *self, struct unit_field *field, const void *bytes,
                      size_t size)
{
    *field = (struct unit_field){bytes, size, false};
    return attempt(self);
}

/* Puts `with`, if it is not 0, in place of `count` bytes. */
static bool try_edit(struct reducer *self, struct unit_field *field, size_t at, size_t count,
                     uint8_t with)
{
    byte_array *edited = &self->field;
    const size_t kept = at + (with != 0);
    ARRAY_ASSIGN(*edited, field->bytes, field->size);
    edited->items[at] = with;
    memmove(edited->items + kept, field->bytes + at + count, field->size - at - count);
    return try_field(self, field, edited->items, field->size - count + (with != 0));
}

static void reduce_bytes(struct reducer *self, struct unit_field *field, size_t element)
{
    for (size_t chunk = (field->size / element + 1) / 2; chunk > 0; chunk /= 2)
        for (size_t end = field->size, size = chunk * element;
             end >= size && end <= field->size && field->size > PLAIN_SIZE * element; end -= size)
            try_edit(self, field, end - size, size, 0);
    for (size_t at = 0; element == 1 && at < field->size; at++)
        if (field->bytes[at] < ' ' || field->bytes[at] > '~')
            try_edit(self, field, at, 1, 'x');
}

static void reduce_number(struct reducer *self, struct unit_field *field, const struct fact *fact)
{
    static const int64_t integers[] = {2, 1, 0, -1, 10, 100, 256};
    static const double reals[] = {2, 0.5, 0, -2, 1e10, -1e10};
    const bool is_real = fact->tag == TAG_REAL;
    if (!is_real && fact->integer >= -1 && fact->integer <= PLAIN_NUMBER)
        return;
    for (size_t i = 0; i < (is_real ? LENGTH(reals) : LENGTH(integers)); i++)
        if (try_field(self, field, is_real ? (const void *)&reals[i] : &integers[i], sizeof *reals))
            return;
}

static void reduce_call(struct reducer *self, const struct script_call *call)
{
    for (size_t i = 0; i < call->function->parameters.count; i++) {
        const struct parameter *parameter = &call->function->parameters.items[i];
        const struct fact *fact = script_argument(call, i);
        const enum unit_role role = parameter->rule.role;
        struct unit_field *field = &self->sequence.calls[call->position - 1].fields[i];
        if (fact->tag == TAG_NULL && role != ROLE_null)
            try_field(self, field, "a", role != ROLE_object);
        else if (fact->tag == TAG_BYTES)
            reduce_bytes(self, field, role == ROLE_buffer ? MAX(parameter->type.size, 1) : 1);
        else if (role == ROLE_out && fact->integer)
            try_field(self, field, NULL, 0);
        else if (role == ROLE_number || role == ROLE_room)
            reduce_number(self, field, fact);
    }
}

/* How much a reader must take in. */
static size_t count_fuss(const struct api_function *function)
{
    size_t fuss = 0;
    ARRAY_EACH(parameter, function->parameters)
        fuss += parameter->rule.role == ROLE_object ? UNIT_MOST_SLOTS : 1;
    return fuss;
}

/* Tries the plainest function that gives such an object. */
static void simplify_maker(struct reducer *self, const struct script_call *call)
{
    const struct api_function *old = call->function, *best = old;
    const uint32_t record = api_made_by(old, old->parameters.count);
    ARRAY_EACH(each, self->rig->api->functions)
        if (record && each->is_chosen && api_made_by(each, each->parameters.count) == record &&
            count_fuss(each) < MIN(count_fuss(best), UNIT_MOST_SLOTS))
            best = each;
    if (best == old)
        return;
    self->sequence.calls[call->position - 1].id = best->id;
    attempt(self);
}

typedef void call_reducer(struct reducer *self, const struct script_call *call);

static void on_each_call(struct reducer *self, call_reducer *apply)
{
    struct script script = {0};
    if (rig_has_time(self->rig)) {
        rig_run(self->rig, self->bytes, self->manner);
        SWAP(script, self->rig->script);
    }
    ARRAY_EACH(call, script.calls)
        if (call->position && call->position <= self->sequence.count)
            apply(self, call);
    script_free(&script);
    self->attempts = 0;
    drop_calls(self);
}

void reduce(struct rig *rig, enum rig_manner manner, byte_array *bytes, run_property *holds,
            const void *context)
{
    struct reducer *self = memory_new(1, sizeof *self);
    *self = (struct reducer){rig, manner, bytes, holds, .context = context};
    unit_sequence_read(&self->sequence, bytes->items, bytes->count);
    drop_calls(self);
    on_each_call(self, simplify_maker);
    on_each_call(self, reduce_call);
    ARRAY_FREE(self->candidate);
    ARRAY_FREE(self->field);
    free(self);
}
