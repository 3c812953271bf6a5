/* The process's environment, and its end. */
#include "runtime/libc/text.h"

#include <stdlib.h>
#include <unistd.h>

static size_t name_length(const char *entry)
{
    size_t length = 0;
    while (entry[length] && entry[length] != '=')
        length++;
    return length + 1;
}

/* The program is given few of the user's variables. The engine knows which of the rest are set. */
static char *looked_up(const char *name, char *value)
{
    if (!runtime.tracing)
        return value;
    for (char **entry = environ; notices_all_followed() && entry && *entry; entry++)
        model_expect_concrete(*entry, name_length(*entry));
    const size_t size = text_length(name, SIZE_MAX) + 1;
    if (!text_is_concrete(name, size))
        notices_lose(__pathsmith_call.place ? __pathsmith_call.place : "getenv",
                     (uint32_t)__pathsmith_call.line);
    else if (!value)
        notices_add(NOTICE_withheld, name, 0);
    return value;
}

#define LOOK_UP(function)                       \
    MODEL(char *, function, (const char *name)) \
    {                                           \
        ENTER(function);                        \
        return looked_up(name, function(name)); \
    }

LOOK_UP(getenv)
LOOK_UP(secure_getenv)

/* These run no destructor. */
#define EXIT(function)                            \
    MODEL(void, function, (int status))           \
    {                                             \
        const struct call call = ENTER(function); \
        ARGUMENT(call, 0, status);                \
        completeness_note_exit();                 \
        function(status);                         \
    }

EXIT(_exit)
EXIT(_Exit)
