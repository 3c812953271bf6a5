/* A program in which every feature is true somewhere. Ten of its functions have branches, so each
 * of the four largest falls in a class of its own. */
#include <stdio.h>

static int total, limit = 3;

#define TEST(c, n) total += (c) == (n) ? 1 : 2;
#define TESTS(c, n) TEST(c, n) TEST(c, (n) + 1) TEST(c, (n) + 2)

/* Each is called when the next character is `letter`, and has a decision for each test. */
#define HANDLER(name, letter, tests) \
    static void name(int c)          \
    {                                \
        tests                        \
    }                                \
    static void try_##name(int c)    \
    {                                \
        if (c == (letter))           \
            name(getchar());         \
    }

HANDLER(largest, 'a', TESTS(c, 0) TESTS(c, 3) TESTS(c, 6) TESTS(c, 9) TESTS(c, 12))
HANDLER(second, 'b', TESTS(c, 0) TESTS(c, 3) TESTS(c, 6) TESTS(c, 9))
HANDLER(third, 'c', TESTS(c, 0) TESTS(c, 3) TESTS(c, 6))
HANDLER(fourth, 'd', TESTS(c, 0) TESTS(c, 3) TEST(c, 6))

static void pair(const char *text)
{
    if (*text > 'm')
        if (text[1] < limit)
            total++;
}

int main(void)
{
    for (int c = getchar(); c > ' '; c = getchar()) {
        switch (c) {
        case '+':
            pair((char[]){(char)getchar(), (char)getchar()});
            break;
        case '-':
            total--;
        }
        total += c > '0' ? 1 : 2;
        total += c > '(' ? 1 : 2; /* Often implied, so that negating it fails. */
        try_largest(c);
        try_second(c);
        try_third(c);
        try_fourth(c);
    }
    return getchar() == '!' ? 1 : 0;
}
