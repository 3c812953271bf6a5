/* What the runtime and interposer.c ask of each other. */
#pragma once

#include "runtime/runtime.h"

/* True if every block is from glibc, and every free in the process comes by on its way there. It is
 * null in a program without the interposer, as the next is. */
EXPORT __attribute__((weak)) bool __pathsmith_interposes(void);
/* True if operator new is that of the C++ library, which takes its blocks from malloc. */
EXPORT __attribute__((weak)) bool __pathsmith_has_library_new(void);
/* Hears of a block that is about to be freed or moved. False if it has been freed already. */
EXPORT bool __pathsmith_block_goes(void *block);
