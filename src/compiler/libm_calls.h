/* Calls of libm, and of the intrinsics that stand for it, as operators of expressions. */
#pragma once

#include "compiler/shadows.h"

/* Emits the shadow of the result where the builder stands, after the call. NULL if it is no such
 * call. */
LLVMValueRef libm_calls_emit(struct shadows *shadows, LLVMValueRef call);
