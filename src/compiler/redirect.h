/* Sends calls of libc to the runtime's models. */
#pragma once

#include "compiler/ir.h"

/* With a function's name in libc after it, the symbol that compiled code calls in its place. */
#define REDIRECT_PREFIX "__pathsmith_model_"

void redirect_to_models(LLVMModuleRef module);
/* If so, it gives the number of the function's named parameters. */
bool redirect_has_model(const char *name, uint32_t *parameters);
