/* pathsmith: --stdin 2 */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

int main(void)
{
    char line[21] = "-92233720368547758"; /* The least long long ends in 08. */
    if (read(0, line + 18, 2) != 2)
        return 0;
    errno = 0;
    if (strtoll(line, NULL, 10) < 0 && errno == ERANGE && line[18] == '0')
        abort();
}
