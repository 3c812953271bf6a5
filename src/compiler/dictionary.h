/* A module's dictionary: its string constants that could be keywords, names or operators of the
 * input. */
#pragma once

#include "base/file.h"
#include "compiler/ir.h"

/* Appends them to `strings`, each with a NUL, and returns how many there are. */
uint32_t dictionary_append(LLVMModuleRef module, byte_array *strings);
