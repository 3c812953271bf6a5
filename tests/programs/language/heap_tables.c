/* pathsmith: --stdin 2 */
/* A table on the heap between freed blocks, in which malloc keeps a random key. By its type, the
 * index could reach them. */
#include "input.h"

enum { COUNT = 8 };

int main(void)
{
    void *volatile before = malloc(40);
    uint64_t *squares = malloc(COUNT * sizeof *squares);
    void *volatile after = malloc(40);
    free(before);
    free(after);
    for (uint64_t i = 0; i < COUNT; i++)
        squares[i] = i * i;
    int8_t in[2];
    READ(in);
    REQUIRE(in[0] >= 0 && in[0] < COUNT && squares[in[0]] == 49);
    const uint64_t *middle = squares + COUNT / 2;
    REQUIRE(in[1] >= -COUNT / 2 && in[1] < COUNT / 2 && middle[in[1]] == 1);
    abort();
}
