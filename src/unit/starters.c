#include "unit/starters.h"

enum { STARTERS_A_FUNCTION = 4, MOST_DEPTH = 2 };

struct composer {
    const struct api *api;
    struct unit_sequence sequence;
    struct random random;
};

/* NULL if there is none. */
static const struct api_function *draw_maker(struct composer *self, uint32_t record)
{
    const struct api_function *chosen = NULL;
    uint64_t seen = 0;
    ARRAY_EACH(function, self->api->functions) {
        bool makes = false, takes = false;
        for (size_t i = 0; i <= function->parameters.count; i++) {
            const struct parameter *slot = api_slot(function, i);
            makes |= api_made_by(function, i) == record;
            takes |= slot->rule.role == ROLE_object && slot->type.record == record;
        }
        if (function->is_chosen && makes && !takes && random_below(&self->random, ++seen) == 0)
            chosen = function;
    }
    return chosen;
}

struct unit_call starters_call(const struct api_function *function)
{
    static const uint8_t one[sizeof(int64_t)] = {1}, text[] = "abcdefgh";
    static const double half = 0.5;
    struct unit_call call = {.id = function->id};
    for (size_t i = 0; i < function->parameters.count; i++) {
        const struct parameter *parameter = &function->parameters.items[i];
        const enum unit_role role = parameter->rule.role;
        if (role == ROLE_number && parameter->type.base == BASE_real)
            call.fields[i] = (struct unit_field){(const uint8_t *)&half, sizeof half, false};
        else if (role == ROLE_number)
            call.fields[i] = (struct unit_field){one, sizeof one, false};
        else if (role >= ROLE_string && role <= ROLE_path)
            call.fields[i] = (struct unit_field){text, sizeof text - 1, false};
    }
    return call;
}

static void add_call(struct composer *self, const struct api_function *function, uint32_t depth)
{
    const struct unit_call call = starters_call(function);
    ARRAY_EACH(parameter, function->parameters) {
        const struct api_function *maker = parameter->rule.role == ROLE_object && depth < MOST_DEPTH
                                               ? draw_maker(self, parameter->type.record)
                                               : NULL;
        if (maker)
            add_call(self, maker, depth + 1);
    }
    unit_sequence_insert(&self->sequence, self->sequence.count, &call);
}

void starters_make(sequence_array *starters, const struct api *api)
{
    struct composer *self = memory_new(1, sizeof *self);
    self->api = api;
    ARRAY_EACH(function, api->functions) {
        for (size_t i = 0; function->is_chosen && i < STARTERS_A_FUNCTION; i++) {
            self->sequence.count = 0;
            add_call(self, function, 0);
            sequences_add(starters, &self->sequence);
            if (self->sequence.count == 1)
                break;
        }
    }
    free(self);
}
