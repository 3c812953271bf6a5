/* pathsmith: --stdin 16 */
#include "input.h"

static bool is_magic(int32_t value)
{
    if (value < 0)
        return false;
    return value == 0x1234567;
}

static bool differ(bool a, bool b)
{
    return a != b;
}

int main(void)
{
    int32_t in[4];
    READ(in);
    REQUIRE(is_magic(in[0]));
    bool flags[2] = {in[1] - 987654, in[2] == 555555};
    REQUIRE(!flags[0] & flags[1]);
    REQUIRE(differ(in[3] ^ 0x7777777, true));
    int32_t set = 0; /* It is merged where the operands of && are. */
    const bool both = in[0] && (set = in[3]) > 0;
    REQUIRE(both && set);
    abort();
}
