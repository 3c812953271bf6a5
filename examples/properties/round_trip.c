/* What is encoded must decode to the same. One number does not. */
#include <pathsmith.h>
#include <stdint.h>

static uint32_t encode(int32_t number)
{
    return number < 0 ? (0u - (uint32_t)number) << 1 | 1 : (uint32_t)number << 1;
}

static int32_t decode(uint32_t code)
{
    return code & 1 ? -(int32_t)(code >> 1) : (int32_t)(code >> 1);
}

int main(void)
{
    int32_t number;
    PATHSMITH_SYMBOLIC(number);
    PATHSMITH_CHECK_EQ(decode(encode(number)), number);
    return 0;
}
