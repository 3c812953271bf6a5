/* pathsmith: --stdin 40 */
#include <regex.h>
#include <stdlib.h>
#include <unistd.h>

int main(void)
{
    char request[25] = {0}, key[17] = {0};
    regex_t extended, basic;
    regmatch_t parts[2];
    if (read(0, request, 24) < 1 || read(0, key, 16) < 1 ||
        regcomp(&extended, "^(get|put) id=[[:digit:]]{4};(ok|no)+$", REG_EXTENDED | REG_ICASE) ||
        regcomp(&basic, "key-\\([^ -@]\\{3\\}\\)\\.", 0))
        return 0;
    if (regexec(&extended, request, 0, NULL, 0) == 0 && atoi(request + 7) == 4471 &&
        regexec(&basic, key, 2, parts, 0) == 0 && key[parts[1].rm_so] == 'Z')
        abort();
}
