#include "protocol/libm.h"

#include <math.h>

#define CALL_1(function, type) function((type)x)
#define CALL_2(function, type) function((type)x, (type)y)

long double libm_evaluate(enum libm_function function, uint32_t width, long double x, long double y)
{
    switch (function) {
#define X(name, operands)                                      \
    case LIBM_##name:                                          \
        return width == 32   ? CALL_##operands(name##f, float) \
               : width == 64 ? CALL_##operands(name, double)   \
                             : CALL_##operands(name##l, long double);
        LIBM_FUNCTIONS(X)
#undef X
    default:
        return 0;
    }
}
