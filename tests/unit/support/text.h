/* Inputs, written and checked as text. */
#pragma once

#include "input/input.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static inline void text_set(struct input *input, const struct source *source, const char *text)
{
    assert_true(input_set(input, source, (const uint8_t *)text, strlen(text)));
}

static inline bool text_starts_with(const struct input *input, const struct source *source,
                                    const char *text)
{
    return input_length(input, source) >= strlen(text) &&
           memcmp(input_bytes(input, source), text, strlen(text)) == 0;
}

static inline bool text_is(const struct input *input, const struct source *source, const char *text)
{
    return input_length(input, source) == strlen(text) && text_starts_with(input, source, text);
}

#define assert_text(input, source, text)                                         \
    do {                                                                         \
        if (!text_is(input, source, text))                                       \
            fail_msg("\"%.*s\" is not \"%s\"", (int)input_length(input, source), \
                     (const char *)input_bytes(input, source), text);            \
    } while (0)
