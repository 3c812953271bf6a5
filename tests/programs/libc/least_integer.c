/* pathsmith: --stdin 32 */
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

int main(void)
{
    char text[33] = {0};
    if (read(0, text, 32) == 32 && strtol(text, NULL, 10) == LONG_MIN + 5)
        abort();
}
