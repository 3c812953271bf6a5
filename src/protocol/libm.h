/* The functions of libm that an expression can call. The solver calls the real ones. */
#pragma once

#include "protocol/node.h"

/* X(name, operands). Each has a form for floats, doubles and long doubles. */
// clang-format off
#define LIBM_FUNCTIONS(X)                                                                          \
    X(sqrt, 1)  X(cbrt, 1)  X(exp, 1)   X(exp2, 1)  X(expm1, 1) X(log, 1)   X(log2, 1)             \
    X(log10, 1) X(log1p, 1) X(sin, 1)   X(cos, 1)   X(tan, 1)   X(asin, 1)  X(acos, 1)             \
    X(atan, 1)  X(sinh, 1)  X(cosh, 1)  X(tanh, 1)  X(asinh, 1) X(acosh, 1) X(atanh, 1)            \
    X(erf, 1)   X(erfc, 1)  X(tgamma, 1)                                                           \
    X(pow, 2)   X(atan2, 2) X(hypot, 2) X(fmod, 2)  X(fdim, 2)  X(remainder, 2)                    \
    /* Of floats and doubles, the compiler spells these out. */                                    \
    X(fabs, 1)  X(floor, 1) X(ceil, 1)  X(round, 1) X(trunc, 1) X(rint, 1)                         \
    X(fmin, 2)  X(fmax, 2)  X(copysign, 2)
// clang-format on

enum libm_function {
#define X(name, operands) LIBM_##name,
    LIBM_FUNCTIONS(X)
#undef X
        LIBM_COUNT
};

/* The operands are exact values of a type of `width` bits, and so is the result. */
long double libm_evaluate(enum libm_function function, uint32_t width, long double x,
                          long double y);
