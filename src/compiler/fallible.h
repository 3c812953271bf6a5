/* Lets --fail make the calls of input and output fail: the runtime says what each is to call. */
#pragma once

#include "compiler/emitter.h"

/* It follows the instrumenting of both bodies, which knows a call by its callee. */
void fallible_instrument(struct emitter *emitter);
