/* pathsmith: --stdin 64 */
/* cc: -mssse3 */
#include "input.h"

#include <tmmintrin.h>

typedef int32_t words __attribute__((vector_size(16)));

static __m128i folded(__m128i text)
{
    const __m128i is_upper =
        _mm_cmplt_epi8(_mm_add_epi8(text, _mm_set1_epi8(128 - 'A')), _mm_set1_epi8(-128 + 26));
    return _mm_or_si128(text, _mm_and_si128(is_upper, _mm_set1_epi8(0x20)));
}

int main(void)
{
    struct {
        char magic[16], name[16], swapped[16];
        words counts;
    } in;
    READ(in);
    const __m128i magic = _mm_loadu_si128((const void *)"\x07vector\xf3header\x01\x02");
    REQUIRE(_mm_movemask_epi8(_mm_cmpeq_epi8(_mm_loadu_si128((void *)in.magic), magic)) == 0xffff);

    char name[16];
    _mm_storeu_si128((void *)name, folded(_mm_loadu_si128((void *)in.name)));
    REQUIRE(memcmp(name, "content-type", 12) == 0 && in.name[0] == 'C');

    const __m128i order = _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, -1, -1, -1, -1, 15, 14, 13, 12);
    const __m128i swapped = _mm_shuffle_epi8(_mm_loadu_si128((void *)in.swapped), order);
    REQUIRE(_mm_cvtsi128_si32(_mm_srli_epi32(swapped, 4)) == 0x1234567);

    words sum = in.counts * 3 + 1;
    sum[1] = sum[3];
    REQUIRE(sum[0] == 3000001 && sum[1] == -29);
    abort();
}
