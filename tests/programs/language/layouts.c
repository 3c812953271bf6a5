/* pathsmith: --stdin 72 */
/* Bit-fields, unions, and packed and unaligned access. */
#include "input.h"

struct fields {
    unsigned low : 3;
    int negative : 13;
    uint64_t across : 40;
    bool flag : 1;
};
struct __attribute__((packed)) packet {
    uint8_t tag;
    uint32_t length;
    uint64_t head : 7, body : 63;
};
struct __attribute__((packed)) run {
    int64_t a : 45, b : 45, c : 45, d : 45;
    bool last : 1;
};
union word {
    uint32_t whole;
    uint16_t halves[2];
    uint8_t bytes[4];
    float real;
};
typedef uint32_t __attribute__((aligned(1))) loose;

int main(void)
{
    struct fields fields, copy = {0};
    struct packet packet;
    struct run run;
    union word word;
    uint8_t bytes[8];
    READ(fields);
    READ(packet);
    READ(run);
    READ(word);
    READ(bytes);
    REQUIRE(fields.low == 5 && fields.negative == -1234 && fields.across == 0x123456789a &&
            fields.flag);
    REQUIRE(packet.length == 0xcafef00d && packet.body == 0x7123456789abcdef);
    packet.head += packet.tag;
    REQUIRE(packet.head == 99 && packet.tag == 200);
    run.c += 7;
    REQUIRE(run.b == -1234567890123 && run.c == 9876543210 && run.d == -2);
    const bool both = run.a == 3 && run.last;
    REQUIRE(both);
    word.bytes[1] ^= 0x55;
    REQUIRE(word.halves[0] == 0x1234 && word.whole >> 16 == 0x4049);
    copy.negative = *(loose *)(bytes + 1);
    copy.low = 2;
    REQUIRE(copy.negative == -4000 && *(loose *)(bytes + 3) == 0x0badf00d);
    abort();
}
