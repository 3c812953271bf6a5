/* Sees the accesses that leave their object, or meet one that has been freed.
 *
 * The run goes on after a violation, as the program would, and only lists its suspicion. So one
 * that every input meets hides neither the code behind it nor another violation. */
#pragma once

#include "runtime/filter.h"
#include "runtime/memory/objects.h"

enum direction { READING, WRITING };

/* Where the program makes an access. */
struct place {
    uint32_t site;
    bool is_instruction; /* Of the program's own, and not a call of libc. */
    uint8_t arguments;   /* How many were pushed for the gate... */
    /* ...whose frame this is. NULL unless it is a guarded hook that checks. */
    const uint64_t *gate;
};

enum {
#define PLAIN(name, result, parameters, types)
#define GUARDED(name, result, parameters, roles) ARGUMENTS_OF_##name = sizeof(roles) - 1,
    HOOKS(PLAIN, GUARDED)
#undef PLAIN
#undef GUARDED
};

#define GATE_PLACE(hook)                                    \
    ((struct place){GATE_SITE(), true, ARGUMENTS_OF_##hook, \
                    *(uint64_t **)__builtin_frame_address(0)})

#pragma GCC visibility push(hidden)

/* `object` need not be a registered one. */
void checks_note(struct place place, enum violation_kind kind, const struct object *object,
                 uint64_t address, uint64_t size, enum direction direction);

void checks_look_up(struct place place, uint64_t address, uint64_t size, enum direction direction);
/* For an access at a symbolic distance from `base`, which may have jumped over a redzone. */
void checks_reach(struct place place, uint64_t base, uint64_t address, uint64_t size,
                  enum direction direction);
/* Before a block is freed. False if it must not be. */
bool checks_free(uint32_t site, const void *block);

#pragma GCC visibility pop

static inline void checks_access(struct place place, uint64_t address, uint64_t size,
                                 enum direction direction)
{
    if (size > 4 * FILTER_LINE || filter_may_be_poisoned(address, size))
        checks_look_up(place, address, size, direction);
}

/* What libc does for the call that the program made last. */
static inline void checks_call(const void *address, uint64_t size, enum direction direction)
{
    checks_access((struct place){.site = (uint32_t)__pathsmith_call.last_call}, (uintptr_t)address,
                  size, direction);
}
