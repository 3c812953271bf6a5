/* Tells a traced run where the module's globals begin and end. */
#pragma once

#include "compiler/emitter.h"

/* The size of a variable that the module defines; 0 if another definition may well be longer, and
 * for any other value. */
uint64_t globals_size(const struct emitter *emitter, LLVMValueRef global);
/* Its name in the source. */
LLVMValueRef globals_name(struct emitter *emitter, LLVMValueRef global);

/* The program's own variables, before any instrumentation. With `may_be_dropped`, none that would
 * keep other things in the program by being mentioned. */
value_array globals_list(LLVMModuleRef module, bool may_be_dropped);
/* After all other instrumentation, since a redzone changes a variable's type. */
void globals_register(struct emitter *emitter, const value_array *globals, bool adds_redzones);
