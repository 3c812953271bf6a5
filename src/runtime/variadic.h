/* A va_list, as the x86-64 ABI has it. An argument's shadow is that of its place there. */
#pragma once

#include "runtime/runtime.h"

struct places {
    uint32_t integer_offset, float_offset;
    uint64_t stack, registers;
};

enum { WORD = 8, INTEGERS_END = 48, FLOATS_END = 176 };

/* Where va_arg will look for the next argument. It has `size` bytes. */
static inline uint64_t variadic_next_place(struct places *places, enum passing passing,
                                           uint64_t size)
{
    if (passing == PASSED_INTEGER && places->integer_offset < INTEGERS_END)
        return places->registers + (places->integer_offset += WORD) - WORD;
    if (passing == PASSED_FLOAT && places->float_offset < FLOATS_END)
        return places->registers + (places->float_offset += 2 * WORD) - 2 * WORD;
    const uint64_t place =
        passing == PASSED_LONG_DOUBLE ? (places->stack + 15) & ~UINT64_C(15) : places->stack;
    places->stack = place + (size + WORD - 1) / WORD * WORD;
    return place;
}
