/* Follows vector code, lane by lane. */
#pragma once

#include "compiler/shadows.h"

/* False if the instruction has no vector, or is one that only passes values on, such as a call. */
bool vectors_instrument(struct shadows *shadows, LLVMValueRef instruction);
