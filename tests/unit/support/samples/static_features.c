/* One decision a line, with its static features in the comment: see compiled_test.c. */
#include <stdlib.h>

int a, b, *p = &a;

static int own(void)
{
    return a;
}

static void loops(void)
{
    while (a < b) { /* in_loop +loop_true -loop_false */
        if (b < a)  /* in_loop */
            b++;
        a++;
    }
}

static void operands(int n)
{
    if (a == 7) /* integer_constant */
        b++;
    if (a == 'x') /* text_constant */
        b++;
    if (*p == b) /* pointer */
        b++;
    if (n == b) /* local_variable */
        b++;
    if (rand() == b) /* external_call */
        b++;
}

int main(void)
{
    if (own() == b) /* in_main */
        if (b < a)  /* in_main nested */
            loops();
    operands(a);
    switch (a) { /* in_main integer_constant +case_true -case_false */
    case 3:
        b++;
    }
    return 0;
}
