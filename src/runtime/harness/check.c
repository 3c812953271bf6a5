/* What the checks of pathsmith.h call when they fail. */
#include "runtime/fault.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

EXPORT __attribute__((weak, format(printf, 4, 5))) _Noreturn void
__pathsmith_fail(const char *file, int line, const char *check, const char *format, ...);

void __pathsmith_fail(const char *file, int line, const char *check, const char *format, ...)
{
    char values[256], message[1024];
    va_list arguments;
    __pathsmith_call.callee = 0;
    va_start(arguments, format);
    vsnprintf(values, sizeof values, format, arguments);
    va_end(arguments);
    snprintf(message, sizeof message, "Check `%.160s' failed%s", check, values);
    fprintf(stderr, "%s:%d: %s\n", file, line, message);
    fault_note_check(message);
    abort();
}
