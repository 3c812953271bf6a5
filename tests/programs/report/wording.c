/* After one execution on "a", each marked line has the outcomes named: those that were covered,
 * from left to right, or the labels that stand there. */
#include <stdio.h>

enum token { BT_COMMA = 35, BT_LEAD2, BT_LEAD3, BT_COLON, BT_NAME };

#define SPACE 32
#define LEAD_CASE(n) case BT_LEAD##n:
#define LEADS LEAD_CASE(2) LEAD_CASE(3)
#define REQUIRE(x) \
    if (!(x))      \
    return 1

static int classify(int token)
{
    switch (token) {
        LEADS /* BT_LEAD2 BT_LEAD3 */
            return 2;
#ifdef NAMESPACES
    case BT_COLON:
#endif
    case BT_COMMA: /* BT_COMMA */
    case SPACE:    /* SPACE */
        switch (token) {
        case '0' ... '1': /* 48 49 */
        case ':':         /* ':' */
            return 3;
        }
    }
    return 0;
}

int main(void)
{
    int yes = getchar() == 'a', no = !yes, count = 0;
    if (!yes) /* F */
        count++;
    if (!no && !!yes && !no) /* T T T */
        count++;
    if (!yes || no || !no) /* F F T */
        count++;
    if (yes && !(no || no)) /* T F F */
        count++;
    if (!(yes && no) || no) /* T F */
        count++;
    if ((!yes || !no) && !(count == 9)) /* F T T */
        count++;
    while (!no && !count) /* T F */
        count++;
    count += !no ? classify(count) : count; /* T */
    REQUIRE(yes);                           /* F */
    return count;
}
