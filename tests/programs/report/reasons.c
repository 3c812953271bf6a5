/* After one execution on "aaa...", each marked line has an uncovered branch for the reason named.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Compiled by gcc: the byte plus one. */
int opaque(const unsigned char *byte);

static int is_large(int value)
{
    return value > 1000 ? 1 : 0; /* lost */
}

static uint64_t scramble(uint64_t x, uint64_t y)
{
    x = (x ^ x >> 29) * (y | 1);
    y = (y ^ y >> 31) * x;
    x = (x ^ x >> 27) * y;
    return (x ^ x >> 33) * (x + y);
}

static char *get(size_t size)
{
    return malloc(size);
}

int main(int argc, char **argv)
{
    unsigned char in[4], other[1];
    uint64_t words[2];
    if (argc > 5) /* concrete */
        return 1;
    char *text = get(32);
    if (!text) /* fallible */
        return 1;
    int late = 0;
    if (late) /* concrete */
        return 1;
    fread(in, 1, sizeof in, stdin);
    fread(other, 1, sizeof other, stdin);
    fread(words, 1, sizeof words, stdin);
    int score = 0, hidden = opaque(other);
    late = hidden;
    free(text);
    if (in[0] == 'x')          /* within_reach */
        if (argv[0][0] == 'y') /* unreached */
            score++;
    if (in[1] > 50)     /* within_reach */
        if (in[1] < 40) /* unsatisfiable */
            score++;
    if (score > 5) /* indirect */
        score++;
    if (hidden == 7) /* lost */
        score++;
    if (in[2] == opaque(in + 2)) /* diverges */
        score++;
    if (scramble(words[0], words[1]) == 0x123456789abcdef1) /* gave_up */
        score++;
    return score + is_large(hidden);
}
