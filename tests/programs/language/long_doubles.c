/* pathsmith: --stdin 16 */
#include "input.h"

#include <math.h>

static long double in_units(long double cents)
{
    return cents / 100;
}

int main(void)
{
    struct {
        int32_t cents, count;
        double rate;
    } in;
    READ(in);
    long double amounts[2] = {in_units(in.cents), -(long double)in.count};
    REQUIRE(amounts[0] > 12345.665L && amounts[0] < 12345.675L);
    REQUIRE((long)(amounts[1] * 3) == 2331);
    REQUIRE(fabsl(sqrtl(in.rate) - 7.25L) < 1e-6L);
    abort();
}
