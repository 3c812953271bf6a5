/* pathsmith: --stdin 40 */
#include "input.h"

#include <math.h>

int main(void)
{
    struct {
        float root;
        uint32_t area;
        double angle, x, y;
        uint8_t weight[4];
        int32_t turns;
    } in;
    READ(in);
    const uint32_t weight =
        (uint32_t)in.weight[0] << 24 | in.weight[1] << 16 | in.weight[2] << 8 | in.weight[3];
    REQUIRE(2.3f * in.root * in.root + 0.7f * in.root - 11.9f == 0);
    REQUIRE(sqrt(in.area) == 4321.0);
    REQUIRE(fabs(sin(in.angle) - 0.123456) < 1e-9);
    REQUIRE(fabs(hypot(in.x, in.y) - 97.5) < 1e-6 && in.y > 3);
    REQUIRE((int)(1000 * log10(weight)) == 5678);
    REQUIRE(pow(in.turns, 3) == -1879080904.0);
    abort();
}
