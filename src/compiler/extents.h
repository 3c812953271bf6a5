/* Checks the accesses for which the code itself names the array: a local, a global, or a member of
 * a struct. These need no redzone, so they see a miss of any distance, and one inside a struct. */
#pragma once

#include "compiler/emitter.h"

/* Both emit where the builder stands: before a load or a store, and after a call. */
void extents_instrument_access(struct emitter *emitter, LLVMValueRef access);
void extents_instrument_call(struct emitter *emitter, LLVMValueRef call);
