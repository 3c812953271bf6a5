/* crestc and run_crest. The build says which, as FRONT_END. */
#include "base/process.h"
#include "cli/terminal.h"
#include "crest/crestc.h"
#include "crest/request.h"
#include "crest/run_crest.h"

#define JOIN(a, b) a##b
#define HELP_OF(name) JOIN(name, _help)

int main(int argc, char **argv)
{
    struct error err = {0};
    enum status status = STATUS_DONE;
    process_reset_inheritance();
    if (argc == 2 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0))
        HELP_OF(FRONT_END)(&help_plain);
    else if (argc == 2 && strcmp(argv[1], "--version") == 0)
        puts("pathsmith " PATHSMITH_VERSION);
    else
        status = FRONT_END((const char *const *)argv + (argc > 0), &err);
    if (status == STATUS_ERROR && *err.message)
        terminal_note("%s", err.message);
    return (int)status;
}
