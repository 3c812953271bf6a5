/* pathsmith-cc: a C compiler whose programs Pathsmith can test. It takes clang's arguments. Under
 * the name pathsmith-c++ it takes those of clang++. */
#include "base/process.h"
#include "compiler/arguments.h"
#include "compiler/driver.h"

int main(int argc, char **argv)
{
    static char cxx_mode[] = CXX_MODE;
    process_reset_inheritance();
    if (argc == 0)
        return 2;
    if (!strstr(basename(argv[0]), "++"))
        return driver_run(argv + 1);
    argv[0] = cxx_mode;
    return driver_run(argv);
}
