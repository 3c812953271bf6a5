/* Builtins that have no operator, spelled out in plain instructions.
 *
 * An expansion is built beside the call and computes the same value. The program goes on with the
 * call's result, and with the shadow that instrumenting the expansion gives. */
#pragma once

#include "compiler/emitter.h"

/* Builds the expansion of `call` at the builder's position. */
typedef LLVMValueRef expander(struct emitter *emitter, LLVMValueRef call);

/* These take a float or a double. Where the call gives an integer, so do those that round. */
expander expand_copysign, expand_fmin, expand_fmax, expand_is_fpclass;
expander expand_trunc, expand_floor, expand_ceil, expand_round, expand_rint;

/* Whether `a op b` overflows, for integers of over 64 bits. NULL if that cannot be spelled out. */
LLVMValueRef expand_overflow(struct emitter *emitter, LLVMValueRef call, enum op op,
                             bool is_signed);
