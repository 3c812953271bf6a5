/* A program need not be linked with libm, and the runtime has no use for it: a call's result comes
 * with its hook. */
#include "protocol/libm.h"

long double libm_evaluate(enum libm_function function, uint32_t width, long double x, long double y)
{
    (void)function, (void)width, (void)x, (void)y;
    __builtin_trap();
}
