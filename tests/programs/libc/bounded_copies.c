/* pathsmith: --stdin 24 */
/* cc: /usr/lib/x86_64-linux-gnu/libbsd.so.0 -Wl,--allow-shlib-undefined */
/* A clang from conda-forge looks for neither that library nor its header. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

size_t strlcpy(char *, const char *, size_t), strlcat(char *, const char *, size_t);

int main(void)
{
    char folder[13] = {0}, name[13] = {0}, path[12];
    if (read(0, folder, 12) < 1 || read(0, name, 12) < 1)
        return 0;
    strlcpy(path, folder, 6);
    if (strlcat(path, name, sizeof path) >= sizeof path && strcmp(path, "/etc/passwd") == 0)
        abort();
}
