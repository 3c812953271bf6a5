#include "objects.h"

#include "blocks.h"

int32_t unit_objects_add(struct unit_objects *objects, void *pointer, const struct unit_slot *slot,
                         uint32_t step)
{
    const struct unit_block *block = unit_block_at(pointer);
    bool is_whole = block && (block->start == pointer || block->born == step);
    for (uint32_t i = 0; i < objects->count; i++) {
        const struct unit_object *known = &objects->items[i];
        if (known->is_alive && known->pointer == pointer && known->type == slot->type)
            return (int32_t)i;
        is_whole &= !known->is_alive || unit_block_at(known->pointer) != block;
    }
    if (objects->count == UNIT_MOST_OBJECTS || (block && block->died))
        return UNIT_NONE;
    objects->items[objects->count] = (struct unit_object){
        pointer,
        slot->type,
        slot->destructor,
        block ? block->born : 0,
        .parent = UNIT_NONE,
        .is_alive = true,
        .is_const = slot->is_const,
        .is_ours = slot->role == ROLE_fresh,
        .is_whole = is_whole,
    };
    return (int32_t)objects->count++;
}

static uint32_t bury_dead(struct unit_objects *objects)
{
    uint32_t living = 0;
    for (struct unit_object *each = objects->items; each < objects->items + objects->count;
         each++) {
        const struct unit_block *block = unit_block_at(each->pointer);
        each->is_alive &= !each->born || (block && !block->died && block->born == each->born);
        each->reaches = 0;
        living += each->is_alive;
    }
    return living;
}

void unit_objects_survey(struct unit_objects *objects)
{
    objects->dangling = 0;
    unit_blocks_unmark();
    if (bury_dead(objects) < 2)
        return;
    for (uint32_t i = 0; i < objects->count; i++) {
        const struct unit_object *each = &objects->items[i];
        if (each->is_alive && each->type != UNIT_BLOCK && unit_blocks_mark(each->pointer, 1u << i))
            objects->dangling |= 1u << i;
    }
    for (uint32_t j = 0; j < objects->count; j++) {
        const struct unit_object *each = &objects->items[j];
        const struct unit_block *block = each->is_alive ? unit_block_at(each->pointer) : NULL;
        for (uint32_t i = 0; block && i < objects->count; i++)
            objects->items[i].reaches |= (i != j && block->reachers >> i & 1) ? 1u << j : 0;
    }
}

void unit_objects_freeze(struct unit_objects *objects, uint32_t more)
{
    objects->frozen |= more;
    for (uint32_t before = 0; before != objects->frozen;) {
        before = objects->frozen;
        for (uint32_t i = 0; i < objects->count; i++) {
            const uint32_t linked = objects->items[i].reaches | 1u << i;
            objects->frozen |= linked & before ? linked : 0;
        }
    }
}

static bool can_go(const struct unit_object *object)
{
    return object->is_alive && object->is_whole && object->destructor != UNIT_NONE;
}

/* One that will never be destroyed holds nothing up. */
bool unit_objects_is_held(const struct unit_objects *objects, uint32_t number)
{
    const struct unit_object *object = &objects->items[number];
    for (uint32_t i = 0; i < objects->count; i++) {
        const struct unit_object *other = &objects->items[i];
        const bool is_senior = other->was_held == object->was_held ? i < number : object->was_held;
        if (can_go(other) && other->reaches >> number & 1 &&
            (is_senior || !(object->reaches >> i & 1)))
            return true;
    }
    return false;
}

int32_t unit_objects_next_to_go(const struct unit_objects *objects)
{
    for (uint32_t i = objects->count; i-- > 0;)
        if (can_go(&objects->items[i]) && !unit_objects_is_held(objects, i))
            return (int32_t)i;
    return UNIT_NONE;
}
