/* pathsmith: --stdin 24 */
/* cc: -lbsd */
#include <bsd/string.h>
#include <stdlib.h>
#include <unistd.h>

int main(void)
{
    char folder[13] = {0}, name[13] = {0}, path[12];
    if (read(0, folder, 12) < 1 || read(0, name, 12) < 1)
        return 0;
    strlcpy(path, folder, 6);
    if (strlcat(path, name, sizeof path) >= sizeof path && strcmp(path, "/etc/passwd") == 0)
        abort();
}
