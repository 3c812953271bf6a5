/* What the hooks for computations make of terms. `result` is what the program got. */
#pragma once

#include "runtime/term.h"

#pragma GCC visibility push(hidden)

struct term operations_unary(union operation operation, struct term a, uint64_t result);
struct term operations_binary(union operation operation, struct term a, struct term b,
                              uint64_t result);

#pragma GCC visibility pop
