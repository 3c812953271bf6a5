/* The functions outside the program that need no model, and what a call of one must satisfy for the
 * run to count as followed. A call of any other is a step into the unknown. */
#pragma once

#include "compiler/shadows.h"

enum external_kind {
    EXTERNAL_INERT,  /* Gives an address that never changes; or is of std::allocator, and does
                        nothing. */
    EXTERNAL_PURE,   /* Given concrete arguments, it does the same in every run. */
    EXTERNAL_OUTPUT, /* Only consumes its arguments, so nothing symbolic is lost in it. */
    EXTERNAL_ENDING, /* The same, and it may not come back. */
    EXTERNAL_OPEN,   /* Gives a descriptor or a stream, or fails; access gives 0. */
};

struct external {
    const char *names; /* Each with a space on either side. One that ends in * is a prefix. */
    enum external_kind kind;
    /* A letter for each argument; the last stands for any more.
     *   c  must be concrete                 t  so must the text that it points to
     *   v  a number or a string to print    b  bytes to print        n  how many of those
     *   l  a va_list to print               f  a format of printf
     *   0  must be null                     -  anything */
    const char *roles;
    const char *label; /* If set, the runtime has the function, and is told this and its place. */
};

/* True if `call` names one of these functions, which the module only declares. */
bool externals_is_among(LLVMValueRef call, const char *names);

/* NULL unless `call` names a function that the module only declares, and that is known. */
const struct external *externals_find(LLVMValueRef call);

/* For a value that the program's user sees. */
void externals_emit_shown(struct shadows *shadows, LLVMValueRef value);

/* What stands before and after a call. `external` may be NULL. */
void externals_instrument_before(struct shadows *shadows, LLVMValueRef call,
                                 const struct external *external);
void externals_instrument_after(struct shadows *shadows, LLVMValueRef call,
                                const struct external *external);
