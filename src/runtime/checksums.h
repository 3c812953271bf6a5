/* Sees the comparisons that verify a checksum, and lets the known ones pass. */
#pragma once

#include "runtime/runtime.h"

EXPORT extern uint8_t __pathsmith_checksums[CHECKSUM_FILTER_SIZE];

/* After each new order. */
__attribute__((visibility("hidden"))) void checksums_take_order(void);
