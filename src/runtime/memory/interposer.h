/* What the runtime and interposer.c ask of each other. */
#pragma once

#include "runtime/runtime.h"

/* True if every free in the process comes by, and goes on to glibc. It is null in a program without
 * the interposer. */
EXPORT __attribute__((weak)) bool __pathsmith_interposes(void);
/* Hears of a block that is about to be freed or moved. False if it has been freed already. */
EXPORT bool __pathsmith_block_goes(void *block);
