/* What the driver is told of a library. `pathsmith unit` writes calls.c and table.c for it.
 *
 * These files are copied into an output folder, so they include nothing else of Pathsmith's. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* X(name, what the file of rules says of it) */
#define UNIT_ROLES(X)                                                                    \
    X(null, "always a null pointer")                                                     \
    X(number, "any number, or one of LOW..HIGH")                                         \
    X(length, "how many elements the named parameter has")                               \
    X(end, "the end of the named parameter")                                             \
    X(string, "a string")                                                                \
    X(buffer, "elements to read; without a length, zeros follow them")                   \
    X(room, "room for elements to be written")                                           \
    X(strings, "an array of strings, which ends with a null pointer")                    \
    X(path, "the path of a file, whose content is chosen")                               \
    X(object, "what an earlier call has made; perhaps one `within` the named parameter") \
    X(fresh, "a struct of zeros, which the call initialises")                            \
    X(out, "where the call puts a pointer, or changes a small number")                   \
    X(callback, "a function that does nothing, unless it is to allocate or free")

enum unit_role {
#define X(name, help) ROLE_##name,
    UNIT_ROLES(X)
#undef X
        ROLE_COUNT
};

/* True of the roles that say how long another parameter is. */
static inline bool unit_is_measure(enum unit_role role)
{
    return role == ROLE_length || role == ROLE_end;
}

/* What a result, a member or the target of an `out` is. */
enum unit_form { FORM_NOTHING, FORM_INTEGER, FORM_REAL, FORM_TEXT, FORM_POINTER };

enum {
    UNIT_NONE = -1,
    UNIT_BLOCK = 0, /* The type of a string, or of other memory, that the library hands out. */
    UNIT_MOST_SLOTS = 24,
    UNIT_MOST_BLOCKS = 1 << 14,
    UNIT_PADDING = 256, /* The least elements of a buffer that has no length... */
    UNIT_ROOM = 1024,   /* ...and of such room. */
};

#define UNIT_FILE "unit_test.tmp" /* What a `path` names. */

/* A parameter, a result, or a member of a struct. */
struct unit_slot {
    enum unit_role role;
    enum unit_form form;
    uint32_t size;      /* Of a number, an element or a struct. */
    uint32_t offset;    /* Of a member. */
    uint32_t type;      /* Of an object. */
    uint32_t extent;    /* The elements that an array is declared with, or 0. */
    int32_t partner;    /* The parameter that it is the length or the end of, or within. */
    int32_t destructor; /* That of the object that it makes, or must be given. */
    bool is_signed, is_const, is_nullable, has_length;
    bool is_indirect; /* A length or an object is passed by its address. */
    bool is_kept;     /* Another argument holds it from now on. */
    bool is_shared;   /* The call's objects refer to it from now on. */
    bool has_range;
    int64_t low, high;
    const int64_t *choices; /* Of an enum. */
    uint32_t choice_count;
    void (*callback)(void);
};

union unit_value {
    int64_t integer;
    double real;
    void *pointer;
    void (*callback)(void);
};

struct unit_function {
    uint16_t id;
    const char *name;
    void (*call)(union unit_value *values); /* The arguments, and then room for the result. */
    const struct unit_slot *slots;          /* Likewise. */
    uint32_t count;                         /* Of parameters. */
    bool is_chosen;                         /* An input may name it... */
    bool is_target;                         /* ...and it is there for its own sake. */
    bool destroys, finishes, counts_references;
    bool fills; /* It only sets the members of a struct. */
};

struct unit_type {
    int32_t describer; /* A function that gives an object's state as text. */
    const struct unit_slot *members;
    uint32_t member_count;
    int32_t error; /* A member that is not 0 once the object has failed. */
    bool is_fed;   /* Its caller sets pointers to buffers in it. */
};

extern const struct unit_function unit_functions[];
extern const uint32_t unit_function_count;
extern const struct unit_type unit_types[];

/* The elements of a buffer for which the input has `count`. */
static inline size_t unit_buffer_length(size_t count, size_t extent, bool has_length)
{
    return extent ? extent : has_length ? count : count < UNIT_PADDING ? UNIT_PADDING : count + 1;
}

/* These are in calls.c, since Pathsmith instruments only that. The first keeps input symbolic, and
 * the second keeps blocks from looking leaked. */
void unit_copy(void *to, const void *from, size_t size);
extern void *unit_forgiven[UNIT_MOST_BLOCKS];

/* The chosen function whose id is the next from `id` on. So any bytes name one. */
static inline const struct unit_function *unit_function_of(uint16_t id)
{
    const struct unit_function *best = NULL;
    for (const struct unit_function *each = unit_functions;
         each < unit_functions + unit_function_count; each++)
        if (each->is_chosen && (!best || (uint16_t)(each->id - id) < (uint16_t)(best->id - id)))
            best = each;
    return best;
}
