/* The objects that a run's calls have made, and who holds which.
 *
 * No rule says who owns an object. It lives until its block is freed, and is held while another
 * leads to it. So a run never passes what is freed, and at its end can destroy holders first, and
 * then whatever has outlived them. */
#pragma once

#include "table.h"

enum { UNIT_MOST_OBJECTS = 32 };

/* Sets of objects have a bit for each. */
struct unit_object {
    void *pointer;
    uint32_t type;
    int32_t destructor;
    uint32_t born;    /* The step of its block's birth; 0 if it is in none of this run's. */
    uint32_t reaches; /* Others. */
    int32_t parent;   /* The object that it was taken from or given to, or UNIT_NONE. */
    bool is_alive, is_const;
    bool is_ours;    /* The driver has allocated it. */
    bool is_whole;   /* It is not a part of another object's block. */
    bool was_blank;  /* It was all zeros once it had been initialised. */
    bool has_blocks; /* It is ours, and points into the heap. */
    bool was_held;   /* Of two that lead to each other, such a one is the child. */
};

struct unit_objects {
    struct unit_object items[UNIT_MOST_OBJECTS];
    uint32_t count;
    uint32_t
        frozen; /* Those that share parts, or are linked to one that does. They are only read. */
    uint32_t dangling; /* Those that point to what the last step has freed. */
};

/* Gives its number, which it may have had already; UNIT_NONE if there is no room. */
int32_t unit_objects_add(struct unit_objects *objects, void *pointer, const struct unit_slot *slot,
                         uint32_t step);
/* After each step. */
void unit_objects_survey(struct unit_objects *objects);

/* Adds these to the frozen ones, and all that are linked to any. */
void unit_objects_freeze(struct unit_objects *objects, uint32_t more);

bool unit_objects_is_held(const struct unit_objects *objects, uint32_t number);
/* The latest that can be destroyed now, or UNIT_NONE. */
int32_t unit_objects_next_to_go(const struct unit_objects *objects);

static inline uint32_t unit_bit(int32_t number)
{
    return number == UNIT_NONE ? 0 : UINT32_C(1) << number;
}
