/* The calls by which input may leave the process and come back: into a pipe or a file, or into
 * another program. */
#pragma once

#include "compiler/shadows.h"

/* Tells the runtime of such a call, before it is made. */
void exits_instrument_call(struct shadows *shadows, LLVMValueRef call);
