/* Shadows for computations: operators, casts and comparisons. */
#pragma once

#include "compiler/shadows.h"

/* Gives `instruction` its shadow, or reports the loss if it cannot be followed. */
void arithmetic_instrument(struct shadows *shadows, LLVMValueRef instruction);

/* Emits the shadow of `value`, which has just been built, without divisions, from `origin`, its
 * operands and values that have their shadows. */
LLVMValueRef arithmetic_follow(struct shadows *shadows, LLVMValueRef value, LLVMValueRef origin);

/* Emits the shadow of whichever operand a select takes. */
LLVMValueRef arithmetic_emit_chosen(struct shadows *shadows, LLVMValueRef select);

/* Emit the shadow of `result`, which `op` makes of the operands. */
LLVMValueRef arithmetic_emit_unary(struct shadows *shadows, uint32_t op, uint32_t detail,
                                   LLVMValueRef a, LLVMValueRef result);
LLVMValueRef arithmetic_emit_binary(struct shadows *shadows, uint32_t op, uint32_t detail,
                                    LLVMValueRef a, LLVMValueRef b, LLVMValueRef result);

/* Sets the operator and its detail, for an instruction of one or two operands. False if it has
 * none. LLVM's predicates on floats are masks of enum float_order. */
bool arithmetic_find(LLVMValueRef instruction, union operation *operation, bool *is_swapped);
