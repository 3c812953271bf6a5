/* Loops that decide nothing and do nothing, as `for (;;);` does. */
#pragma once

#include "compiler/emitter.h"

/* Has each of them call the hook `spin`. */
void spins_instrument(struct emitter *emitter, LLVMValueRef function);
