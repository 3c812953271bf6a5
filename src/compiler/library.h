/* In C++ much of the standard library is compiled with the program, from its headers. Such a
 * function is instrumented, so that input is followed through it. But it is not the program's own:
 * its branches are hidden ones, and the branch map knows it as it would know one of libc. */
#pragma once

#include "compiler/ir.h"

/* Marks those of `functions` that come from an installed header, or that clang has made up. */
void library_mark(const value_array *functions);
bool library_has(LLVMValueRef function);
