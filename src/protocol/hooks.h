/* What instrumented code calls and touches. The compiler emits the calls; the runtime defines them.
 *
 * Beside each value the program carries its shadow: the expression that it stands for, or 0. A hook
 * gets both. It drops a shadow that does not fit the value, so a stale one does no harm. A value
 * comes in 64 bits: of a wider one the lowest, and a narrower one may have anything above it.
 *
 * Most hooks are guarded: they are called only if a shadow is not 0, and through a gate that keeps
 * every register. The caller pushes the arguments, last first, calls __pathsmith_NAME_gate and pops
 * the result. */
#pragma once

#include "protocol/branch_map.h"
#include "protocol/expression.h"

#define HOOK_PREFIX "__pathsmith_"
#define UP_TO_NUL UINT64_MAX

struct global_record {
    uint64_t start, size;
    const char *name;
    uint32_t redzone, may_hold_pointers;
};

/* PLAIN(name, result, parameters, their types for the compiler: w for 32 bits, q for 64, v for
 * none) GUARDED(name, result, parameters, their roles: s for a shadow or a flag that the guard
 * tests, a for an address that it looks up in the filter, - for any other) */
// clang-format off
#define HOOKS(PLAIN, GUARDED)                                                                       \
    /* Before main: gives the module of this branch map its first branch number. */                 \
    PLAIN(enrol, uint32_t, (const struct map_header *map), "wq")                                    \
    /* And then, if the fast bodies are to run for an engine, points them at its counters. */       \
    PLAIN(place_counters, void,                                                                     \
          (const struct map_header *map, uint32_t first_branch, uint32_t **counters), "vqwq")       \
    /* On entry to main: what argc is in this run. */                                               \
    PLAIN(argument_count, uint32_t, (uint32_t given), "ww")                                         \
    /* Before a call of an enum fallible, with its handle, and its text or the product of its sizes: what to call. */ \
    PLAIN(choose_callee, uint64_t,                                                                  \
          (uint32_t function, uint64_t callee, uint64_t handle, uint64_t size), "qwqqq")            \
    /* Before a branch. `step` counts it; `branch` first records its condition. */                  \
    PLAIN(step, void, (uint32_t branch), "vw")                                                      \
    GUARDED(branch, void, (uint32_t branch, expr_id expr, uint64_t value), "-s-")                   \
    GUARDED(unary, expr_id, (uint32_t code, expr_id ea, uint64_t a, uint64_t result), "-s--")       \
    GUARDED(binary, expr_id,                                                                        \
            (uint32_t code, expr_id ea, expr_id eb, uint64_t a, uint64_t b, uint64_t result),       \
            "-ss---")                                                                               \
    /* condition ? yes : no. `shape` is the width times 2, plus the condition. */                   \
    GUARDED(select, expr_id,                                                                        \
            (expr_id econdition, expr_id eyes, expr_id eno, uint64_t yes, uint64_t no,              \
             uint32_t shape), "sss---")                                                             \
    /* Before a branch that is not the source's own. */                                             \
    GUARDED(check, void, (expr_id expr, uint64_t holds), "s-")                                      \
    /* Before a division. */                                                                        \
    GUARDED(divide, void, (uint32_t code, expr_id ea, expr_id eb, uint64_t a, uint64_t b), "-ss--") \
    /* An expression for an operand of over 64 bits, when it or `other` is symbolic. */             \
    GUARDED(widen, expr_id,                                                                         \
            (uint32_t width, expr_id expr, expr_id other, uint64_t low, uint64_t high), "-ss--")    \
    /* base + index * stride. `shape` has the index's width, and the array's length above bit 8. */ \
    GUARDED(element, expr_id,                                                                       \
            (expr_id ebase, expr_id eindex, uint64_t base, uint64_t index, uint64_t stride,         \
             uint32_t shape), "ss----")                                                             \
    /* `base` is the pointer that the address was derived from, or 0. A load's `shape` is its       \
     * width, plus 256 for each top byte that is masked off. */                                     \
    GUARDED(load, expr_id,                                                                          \
            (uint64_t address, expr_id eaddress, uint32_t shape, uint64_t value, uint64_t base),    \
            "as---")                                                                                \
    GUARDED(store, void,                                                                            \
            (uint64_t address, expr_id eaddress, expr_id expr, uint32_t width, uint64_t value,      \
             uint64_t base), "ass---")                                                              \
    PLAIN(copy, void,                                                                               \
          (uint64_t to, uint64_t from, uint64_t size, expr_id eto, expr_id efrom, expr_id esize),   \
          "vqqqwww")                                                                                \
    PLAIN(fill, void,                                                                               \
          (uint64_t to, uint64_t byte, uint64_t size, expr_id eto, expr_id ebyte, expr_id esize),   \
          "vqqqwww")                                                                                \
    /* A vector's shadow is a bundle. The operands and the result are in the call record. */        \
    GUARDED(vector, expr_id, (uint64_t code, expr_id ea, expr_id eb, expr_id ec), "-sss")           \
    PLAIN(load_vector, expr_id, (uint64_t address, expr_id eaddress, uint32_t size), "wqww")        \
    PLAIN(store_vector, void, (uint64_t address, expr_id eaddress, expr_id bundle, uint32_t size),  \
          "vqwww")                                                                                  \
    /* For `a == b`, where neither is a constant. The first is 1 if that is to go on as concrete.   \
     * The second, for a fast body, gives what to compare `a` with. */                              \
    GUARDED(equality, uint32_t,                                                                     \
            (uint32_t site, expr_id ea, expr_id eb, uint64_t a, uint64_t b, uint32_t width),        \
            "-ss---")                                                                               \
    PLAIN(verify, uint64_t, (uint32_t site, uint64_t a, uint64_t b), "qwqq")                        \
    /* Before a value is used as it is. */                                                          \
    GUARDED(concretise, void, (expr_id expr, uint32_t width, uint64_t value), "s--")                       \
    /* Before a call through a pointer, or a computed goto. */                                      \
    GUARDED(jump, void, (expr_id expr, uint64_t target), "s-")                                      \
    /* Before a comparator returns to uninstrumented code. */                                       \
    GUARDED(answer, void, (expr_id expr, uint64_t order), "s-")                                     \
    /* Before a value, or memory, is used in a way that cannot be followed. */                      \
    GUARDED(lose, void, (expr_id expr, const char *place, uint32_t line), "s--")                    \
    PLAIN(lose_memory, void, (uint64_t address, uint64_t size, const char *place, uint32_t line),   \
          "vqqqw")                                                                                  \
    /* On entry, with the address of a fresh va_list, or 0 if the caller is unknown. */             \
    PLAIN(variadic, void, (uint64_t list, uint32_t named), "vqw")                                   \
    /* After a call that nobody claimed from the call record, which so ran uninstrumented code.     \
     * `place` is "FUNCTION at FILE". `pointer` and `other` are arguments, or 0. `arguments` has a  \
     * bit for each that may be symbolic, and the flags CALLEE_IS_*. */                             \
    GUARDED(escaped, void,                                                                          \
            (uint32_t unclaimed, const char *place, uint32_t line, uint32_t arguments,              \
             uint64_t pointer, uint64_t other), "s-----")                                           \
    /* In a loop that has no decision and no effect. */                                             \
    PLAIN(spin, void, (void), "v")                                                                  \
    EXIT_HOOKS(PLAIN, GUARDED)                                                                      \
    OBJECT_HOOKS(PLAIN, GUARDED)                                                                    \
    COMPLETENESS_HOOKS(GUARDED)

/* Before bytes leave the process. The call record has the place of the call. */
#define EXIT_HOOKS(PLAIN, GUARDED)                                                                  \
    /* `data` and `size` are as `form` says. `position` is that of pwrite, or else negative. */     \
    PLAIN(written, void,                                                                            \
          (uint32_t form, uint64_t data, uint64_t size, uint64_t destination, int64_t position),    \
          "vwqqqq")                                                                                 \
    /* Before a number is printed, or becomes the exit status. */                                   \
    GUARDED(shows, void, (expr_id expr, uint32_t width, uint64_t value), "s--")                     \
    /* Another program is started, with this string, or with this list of them. */                  \
    PLAIN(starts_program, void, (void), "v")                                                        \
    PLAIN(passes_words, void, (const void *words, uint32_t is_list), "vqw")

#define OBJECT_HOOKS(PLAIN, GUARDED)                                                                \
    /* Before main. */                                                                              \
    PLAIN(globals, void, (const struct global_record *records, uint32_t count), "vqw")              \
    /* Whatever locals were below `top` have gone. It gives what `leave` needs on return. */        \
    PLAIN(enter, uint32_t, (uint64_t top), "wq")                                                    \
    PLAIN(local, void,                                                                              \
          (uint64_t start, uint64_t count, expr_id ecount, uint64_t each, uint32_t redzone,         \
           const char *name), "vqqwqwq")                                                            \
    PLAIN(leave, void, (uint32_t depth), "vw")                                                      \
    /* Before an access that leaves the variable or the member that the code names. */              \
    GUARDED(outside, void,                                                                          \
            (uint32_t is_outside, uint64_t address, uint64_t start, uint64_t size,                  \
             const char *name, uint32_t code), "s-----")                                            \
    /* After libc has written so many bytes, or UP_TO_NUL, to a member of a struct. */              \
    PLAIN(filled_member, void, (const char *member, uint64_t size, uint64_t written), "vqqq")       \
    /* Before libc prints so many. */                                                               \
    PLAIN(output, void, (const char *bytes, uint64_t size, expr_id esize), "vqqw")                  \
    /* On return, if the redzone after this local array has been written. */                        \
    PLAIN(overflowed, void, (const char *message), "vq")                                            \
    /* After `size` bytes of stack were taken for an array: how many more to take, at least 1. */   \
    PLAIN(stack_padding, uint64_t, (uint64_t size), "qq")

/* These act only in a run that is checked for completeness; `on` is the record's `is_checked`. */
#define COMPLETENESS_HOOKS(GUARDED)                                                                 \
    /* Before a step that the path does not describe, if `cause` is not 0. */                       \
    GUARDED(unfollowed, void, (uint32_t cause, const char *place, uint32_t line), "s--")            \
    /* Before libc is given an address; concrete text; a format; a string to print; a size. */      \
    GUARDED(pass_address, void, (expr_id expr, uint64_t address), "s-")                             \
    GUARDED(pass_text, void, (uint32_t on, const char *text, const char *place, uint32_t line),     \
            "s---")                                                                                 \
    GUARDED(pass_format, void, (uint32_t on, const char *text, const char *place, uint32_t line),   \
            "s---")                                                                                 \
    GUARDED(pass_string, void, (uint32_t on, uint64_t address), "s-")                               \
    GUARDED(pass_size, void, (expr_id expr, uint64_t size), "s-")                                   \
    /* After a file was opened. The result is a stream or a descriptor. */                          \
    GUARDED(opened, void,                                                                           \
            (uint32_t on, uint64_t result, uint32_t is_stream, const char *place, uint32_t line),   \
            "s----")
// clang-format on

enum hook {
#define X(name, result, parameters, types) HOOK_##name,
    HOOKS(X, X)
#undef X
        HOOK_COUNT
};

/* Operations that the runtime spells out with plain operators. They go on from enum op. */
enum compound {
    COMPOUND_BSWAP = OP_COUNT,
    COMPOUND_BITREVERSE,
    COMPOUND_ABS,
    COMPOUND_FNEG,
    COMPOUND_FABS,
    COMPOUND_SMIN,
    COMPOUND_SMAX,
    COMPOUND_UMIN,
    COMPOUND_UMAX,
    COMPOUND_UADD_SAT,
    COMPOUND_USUB_SAT,
    COMPOUND_ROTL,
    COMPOUND_ROTR,
    COMPOUND_SIGNED_OVERFLOW, /* Of the operator in `detail`. */
    COMPOUND_UNSIGNED_OVERFLOW,
};

/* The `code` of the unary and binary hooks. */
union operation {
    struct {
        uint8_t op;      /* An enum op or an enum compound. */
        uint8_t a_width; /* Of the first operand. */
        uint8_t width;   /* Of the result. */
        uint8_t detail;
    };
    uint32_t code;
};

enum { MAX_VECTOR_SIZE = 64, VECTOR_RESULT = 3, NO_LANE = 0x80 };

enum vector_form {
    VECTOR_UNARY, /* These three go lane by lane. */
    VECTOR_BINARY,
    VECTOR_SELECT,
    VECTOR_SHUFFLE, /* Byte n of the third operand numbers a lane of the first two, or is NO_LANE.
                     */
    VECTOR_SIGNS,   /* The highest bit of each lane. */
};

/* The `code` of the hook `vector`. A lane of one bit takes a byte in memory, and an operand that is
 * no vector is cut into lanes. */
union vector_operation {
    struct {
        union operation lane; /* Its widths are those of a lane. */
        uint8_t form;
        uint8_t lanes, result_lanes;
        uint8_t scalar_width; /* Of a result that is no vector; else 0. */
    };
    uint64_t code;
};

/* The `form` of the hook `written`. */
enum written_form {
    WRITTEN_BYTES,
    WRITTEN_TEXT,
    WRITTEN_LINE,      /* A text, and a newline. */
    WRITTEN_CHARACTER, /* The size is its shadow. */
    WRITTEN_VECTOR,
    WRITTEN_OPAQUE, /* By a format, or in another way that is not described. */
    WRITTEN_MESSAGE,
    WRITTEN_COPY,          /* The data is a descriptor, which the kernel reads. */
    WRITTEN_TO_STREAM = 8, /* A flag: the destination is a FILE, or null for stdout. */
};

/* The `code` of the hook `outside`. */
union array_access {
    struct {
        uint16_t size;
        bool is_write, is_member;
    };
    uint32_t code;
};

/* __pathsmith_filter has a byte for each granule of memory, modulo its size. Where that byte is 0,
 * no access of up to 8 bytes that starts in the granule meets a shadow, and no aligned one meets
 * poison. This is the test that is inlined. */
enum { FILTER_SIZE = 1 << 19, GRANULE_BITS = 3 };

enum { MAX_HOOK_PARAMETERS = 6, MAX_ARGUMENTS = 24 };
enum { CALLEE_IS_KNOWN = 1 << MAX_ARGUMENTS, CALLEE_IS_CXX = 2 << MAX_ARGUMENTS };

/* How an argument of a variadic call travels. One in memory has its size in bytes above these. */
enum passing { PASSED_INTEGER, PASSED_FLOAT, PASSED_LONG_DOUBLE, PASSED_MEMORY, PASSING_BITS = 2 };

/* __pathsmith_call carries shadows across calls, one for each thread. Each side names the function
 * that it means, since uninstrumented code may stand in between. All fields have 64 bits. */
struct call_record {
    uint64_t callee; /* An instrumented function sets this to 0 on entry. */
    uint64_t returner;
    uint64_t results[3];     /* One or two parts; or in the last, an integer of 128 bits. */
    const uint32_t *passing; /* For a variadic call: the number of arguments, then each one's. */
    uint64_t is_checked;     /* The run is checked for completeness, and has passed so far. */
    uint64_t ending;         /* The latest callee that is known not to come back. */
    uint64_t accessing;      /* Not 0 from before a read at a symbolic address until its hook. */
    const char *place;       /* Of the latest assumption or getenv, as for `escaped`. */
    uint64_t line;
    uint64_t foreign_result, lost_result; /* Of the latest call that escaped; that lost input. */
    uint64_t
        last_call; /* Tells apart the places of the latest call that left the program's code. */
    uint64_t arguments[MAX_ARGUMENTS]; /* A shadow, or the address of a struct passed in memory. */
    uint8_t vectors[VECTOR_RESULT + 1][MAX_VECTOR_SIZE];
};
