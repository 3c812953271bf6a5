/* Tells a traced run where its locals begin and end: those that hold an array, and those whose
 * address goes elsewhere.
 *
 * Our frames are not an ordinary build's, so an overflow that would crash that may hit nothing in
 * ours. Each local array is therefore followed by a redzone, which must be intact on return. A
 * large one is also padded, so that it overflows our larger stack if it would overflow the ordinary
 * one. */
#pragma once

#include "compiler/shadows.h"

/* Puts a redzone after each local array, and in a traced body after the other locals that are told
 * of. This comes before any other instrumentation. */
void objects_add_redzones(struct emitter *emitter, LLVMValueRef function);

/* The rest emit where the builder stands. These two are all that a fast body needs, on entry and
 * before a return. */
void objects_fill_redzones(struct emitter *emitter, LLVMValueRef function);
void objects_check_redzones(struct emitter *emitter, LLVMValueRef function);

/* For a traced body: on entry, and before a return. */
void objects_instrument_entry(struct shadows *shadows);
void objects_instrument_return(struct shadows *shadows);
/* Where the stack may just have become shorter, as after setjmp. */
void objects_emit_unwinding(struct emitter *emitter);

/* For an array of variable length. */
void objects_instrument_alloca(struct shadows *shadows, LLVMValueRef alloca);

/* Of a local of fixed size, without its redzone; 0 for any other value. */
uint64_t objects_size(const struct emitter *emitter, LLVMValueRef slot);
/* Its name in the source. */
LLVMValueRef objects_name(struct emitter *emitter, LLVMValueRef slot);
